import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";

/**
 * Removes the locks on a repository's refs that `isStale` picks by their time, and says whether there were any.
 * Git leaves them when it is killed. The repository must be Loopyard's own: a lock in the user's is theirs to judge.
 */
export async function removeStaleLocks(gitDir: string, isStale: (takenAt: number) => boolean): Promise<boolean> {
  const refs = (await readdir(join(gitDir, "refs"), { recursive: true })).map((name) => join("refs", name));
  const locks = [...refs.filter((name) => name.endsWith(".lock")), "HEAD.lock", "packed-refs.lock", "packed-refs.new"];
  let removed = false;
  for (const lock of locks.map((name) => join(gitDir, name))) {
    const held = await stat(lock).catch(() => undefined);
    if (!held || !isStale(held.mtimeMs)) continue;
    await rm(lock, { force: true, recursive: true });
    removed = true;
  }
  return removed;
}
