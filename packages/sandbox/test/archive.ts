import { Readable } from "node:stream";
import { type Header, pack } from "tar-stream";

/** A tar archive. A string is a file's text. */
export function archiveOf(entries: Record<string, string | Partial<Header>>) {
  const archive = pack();
  for (const [name, entry] of Object.entries(entries)) {
    if (typeof entry === "string") archive.entry({ name }, entry);
    else archive.entry({ name, ...entry }, "");
  }
  archive.finalize();
  return Readable.from(archive, { objectMode: false });
}

export const link = (linkname: string) => ({ type: "symlink" as const, linkname });
