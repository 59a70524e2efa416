import { execFile } from "node:child_process";
import { lstat, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { promisify } from "node:util";

/** `rm -rf` that copes with unreadable folders and very long paths, and follows no link. */
export async function removeTree(dir: string): Promise<void> {
  const path = resolve(dir);
  try {
    await rm(path, { recursive: true, force: true });
  } catch (error) {
    if (!(await lstat(path)).isDirectory()) throw error;
    // If this fails on something that matters, rm says so.
    await promisify(execFile)("chmod", ["-R", "u+rwx", path]).catch(() => {});
    await promisify(execFile)("rm", ["-rf", path]);
  }
}
