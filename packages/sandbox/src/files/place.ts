import { join } from "node:path";
import type { Readable } from "node:stream";
import { newOwner } from "../user.ts";
import { look, removeAll } from "./paths.ts";
import { unpack } from "./unpack.ts";

/** Puts an archive's file or folder at `path` in a worktree in which nothing runs, in place of whatever is there. */
export async function placeInWorktree(dir: string, path: string, archive: Readable): Promise<void> {
  if (typeof look(dir, path) !== "string") await removeAll(join(dir, path));
  await unpack(archive, dir, { wants: () => true, owner: newOwner });
}
