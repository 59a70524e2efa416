// Tells what setup added to the workspace from the source that it was given.
import { chmodSync, type Dirent, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { join, posix } from "node:path";
import { removeAll } from "../files/paths.ts";
import { WORKSPACE } from "../layout.ts";
import { kill } from "./exec.ts";

const EVERY_OTHER_PROCESS = -1;

/** Whether each path of the source is a folder. */
const source = new Map<string, boolean>();

export function noteSource(mounts: string[], folder = ""): void {
  for (const [path, entry] of entriesOf(folder, mounts)) {
    source.set(path, entry.isDirectory());
    if (entry.isDirectory()) noteSource(mounts, path);
  }
}

/** Removes the source, edited or not, and returns the topmost paths of what is left. */
export function stripSource(mounts: string[]): Promise<string[]> {
  kill(EVERY_OTHER_PROCESS, "SIGKILL");
  return strip("", mounts);
}

async function strip(folder: string, mounts: string[]): Promise<string[]> {
  const outputs: string[][] = [];
  chmodSync(join(WORKSPACE, folder), 0o755);
  for (const [path, entry] of entriesOf(folder, mounts)) {
    const file = join(WORKSPACE, path);
    if (!source.has(path) && entry.name !== ".git") {
      outputs.push([path]);
    } else if (!entry.isDirectory()) {
      unlinkSync(file);
    } else if (source.get(path)) {
      outputs.push(await strip(path, mounts));
      if (readdirSync(file).length === 0) rmdirSync(file);
    } else {
      await removeAll(file);
    }
  }
  return outputs.flat().sort();
}

function entriesOf(folder: string, mounts: string[]): [string, Dirent][] {
  return readdirSync(join(WORKSPACE, folder), { withFileTypes: true })
    .map((entry): [string, Dirent] => [posix.join(folder, entry.name), entry])
    .filter(([path]) => !mounts.includes(path));
}
