import { posix } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { extract, pack } from "tar-stream";

/**
 * The archive of a folder, less the entries of that folder that `without` names, and less the links that climb out
 * of it. The engine refuses to unpack such a link, and pnpm's store has one to each project.
 */
export function restorable(archive: Readable, without: string[]): Readable {
  const [entries, kept] = [extract(), pack()];
  const unwanted = new Set(without);
  const copy = async (): Promise<void> => {
    for await (const entry of entries) {
      const { name, type, linkname } = entry.header;
      const target = linkname ?? "";
      const isLeftOut = (path: string): boolean => unwanted.has(path.split("/")[1] ?? "");
      const climbsOut = type === "symlink" && posix.join(posix.dirname(name), target).split("/")[0] === "..";
      if (climbsOut || isLeftOut(name) || (type === "link" && isLeftOut(target))) entry.resume();
      else await pipeline(entry, kept.entry(entry.header));
    }
    kept.finalize();
  };
  archive.on("error", (error) => entries.destroy(error)).pipe(entries);
  copy().catch((error) => kept.destroy(error));
  return Readable.from(kept, { objectMode: false }).on("close", () => archive.destroy());
}
