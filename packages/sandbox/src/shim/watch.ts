// Learns which files a command used, from their access times: each is set far back, and a read brings it forward.
import * as fs from "node:fs";
import { join } from "node:path";
import { hasCode } from "../errors.ts";
import { WORKSPACE } from "../layout.ts";

/** "read" is a listing, for a folder. "written" is any change to a file, or its removal. */
export type Use = "none" | "read" | "written";

/** The ways to read. A `noatime` mount records none of them, and a file system that clones files may not record a copy. */
export const READS = {
  open: (folder: string): string => {
    fs.readFileSync(join(folder, "file"));
    return join(folder, "file");
  },
  copy: (folder: string): string => {
    fs.copyFileSync(join(folder, "file"), join(folder, "copy"), fs.constants.COPYFILE_FICLONE);
    return join(folder, "file");
  },
  list: (folder: string): string => {
    fs.readdirSync(folder);
    return folder;
  },
};

function statsOf(file: string): fs.BigIntStats | undefined {
  try {
    return fs.lstatSync(file, { bigint: true });
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "ELOOP")) return undefined;
    throw error;
  }
}

function backdate(file: string): fs.BigIntStats | undefined {
  const before = statsOf(file);
  if (before) fs.lutimesSync(file, 0, Number(before.mtimeMs) / 1000);
  return statsOf(file);
}

/** Proves on a probe file that the workspace's file system records these ways to read. */
export function leavesTrace(reads: (typeof READS)[keyof typeof READS][]): boolean {
  const folder = fs.mkdtempSync(join(WORKSPACE, ".loopyard-probe-"));
  try {
    fs.writeFileSync(join(folder, "file"), "probe");
    return reads.every((read) => {
      for (const path of [join(folder, "file"), folder]) backdate(path);
      return statsOf(read(folder))?.atimeNs !== 0n;
    });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** Returns a function that says how each path has been used since. Paths are relative to the workspace. */
export function watch(paths: Iterable<string>): () => Map<string, Use> {
  const watched = [...paths].map((path) => ({ path, before: backdate(join(WORKSPACE, path)) }));
  return () => new Map(watched.map(({ path, before }) => [path, useOf(before, statsOf(join(WORKSPACE, path)))]));
}

function useOf(before: fs.BigIntStats | undefined, now: fs.BigIntStats | undefined): Use {
  if (!before || !now || before.ino !== now.ino) return "written";
  // No unprivileged process can set a change time, so setting the access time back again does not hide a read.
  // A folder's change time also moves when an entry is added, which tells the command nothing of the others.
  if (!now.isDirectory() && (before.ctimeNs !== now.ctimeNs || before.size !== now.size)) return "written";
  return now.atimeNs === before.atimeNs ? "none" : "read";
}
