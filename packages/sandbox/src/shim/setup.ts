// Tells what setup did with the source that it was given: what it read, what it wrote and what it added.
import { createHash } from "node:crypto";
import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, posix } from "node:path";
import type { Footprint } from "@loopyard/core";
import { SHAREABLE } from "../channel/protocol.ts";
import { look } from "../files/paths.ts";
import { WORKSPACE } from "../layout.ts";
import { kill } from "./exec.ts";
import { Refusal } from "./refusal.ts";
import { historyWasRead, watchHistory } from "./repository.ts";
import { leavesTrace, READS, watch } from "./watch.ts";
import { laid } from "./workspace.ts";

const EVERY_OTHER_PROCESS = -1;
/** Smaller outputs cost less to copy than to mount for every container. */
const LARGE = { entries: 1_000, bytes: 16 * 1024 ** 2 };

let watching: { traced: boolean; uses: ReturnType<typeof watch> } | undefined;

export function watchSetup(): void {
  watchHistory();
  watching = { traced: leavesTrace(Object.values(READS)), uses: watch(["", ...laid.keys()]) };
}

/** Kills whatever setup left running, and returns what setup read and wrote. */
export function footprintOfSetup(): Footprint {
  if (!watching) throw new Error("No setup was watched.");
  kill(EVERY_OTHER_PROCESS, "SIGKILL");
  // This comes first, since the rest of the function reads files and lists folders too.
  const uses = [...watching.uses()];
  const files = uses.filter(([path]) => laid.get(path) === "file");
  const folders = uses.filter(([path]) => laid.get(path) !== "file");
  const used = (among: typeof uses): string[] => among.filter(([, use]) => use !== "none").map(([path]) => path);
  try {
    return {
      traced: watching.traced,
      readHistory: historyWasRead(),
      usedFiles: used(files),
      listedFolders: used(folders),
      folders: folders.map(([path]) => path),
      written: files.filter(([, use]) => use === "written").map(([path]) => ({ path, oid: blobIdOf(path) })),
      outputs: outputsIn(""),
    };
  } catch (error) {
    throw new Refusal(`Setup left files that cannot be read: ${(error as Error).message}`);
  }
}

/** Whether setup's outputs are large, and which of them are folders that sandboxes may share. */
export function sizeUpOutputs(): { isLarge: boolean; shareable: string[] } {
  const outputs = outputsIn("");
  const shareable = SHAREABLE.filter(
    (name) => outputs.includes(name) && lstatSync(join(WORKSPACE, name)).isDirectory(),
  );
  return { isLarge: areLarge(outputs.map((path) => join(WORKSPACE, path))), shareable };
}

function areLarge(paths: string[]): boolean {
  let bytes = 0;
  for (const path of paths) {
    try {
      const stats = lstatSync(path);
      if (stats.isDirectory()) for (const name of readdirSync(path)) paths.push(join(path, name));
      else bytes += stats.size;
    } catch {
      // A folder that is locked, or a name that is not UTF-8, is not counted.
    }
    if (paths.length > LARGE.entries || bytes > LARGE.bytes) return true;
  }
  return false;
}

/** The content's git blob id. Null if no file or link is there. */
function blobIdOf(path: string): string | null {
  const found = look(WORKSPACE, path);
  if (typeof found === "string" || !(found.isFile() || found.isSymbolicLink())) return null;
  const file = join(WORKSPACE, path);
  const content = found.isFile() ? readFileSync(file) : readlinkSync(file, "buffer");
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

function outputsIn(folder: string): string[] {
  const outputsAt = (entry: Dirent): string[] => {
    const path = posix.join(folder, entry.name);
    if (entry.name === ".git") return [];
    if (!laid.has(path)) return [path];
    return entry.isDirectory() && laid.get(path) === "folder" ? outputsIn(path) : [];
  };
  return readdirSync(join(WORKSPACE, folder), { withFileTypes: true }).flatMap(outputsAt).sort();
}
