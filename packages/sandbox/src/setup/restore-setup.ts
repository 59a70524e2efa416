import { existsSync } from "node:fs";
import { chmod, lstat, mkdir, readdir, rm, rmdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { SHAREABLE } from "../channel/protocol.ts";
import { copyInto } from "../files/copy.ts";
import { look, removeAll } from "../files/paths.ts";
import { readRecord, writeRecord } from "../files/records.ts";
import { keyOf } from "../keys.ts";

interface Outputs {
  image: string;
  outputs: string[];
  /** The outputs that an overlay fills. */
  shared?: string[];
  /** The folder that holds the outputs. */
  original(): Promise<string>;
}

/** Records what a worktree was given. The record is kept outside the worktree, where the agent cannot edit it. */
interface Receipt {
  dir: string;
  /** Tells this folder from an earlier folder at the same path. */
  identity: string;
  /** Absent while the copy is under way. */
  image?: string;
  /** The outputs that `restoreSetup` created, and so may remove. */
  placed: Placed[];
}

interface Placed {
  path: string;
  kind: string;
  at: number;
}

/**
 * Copies a setup's outputs into a worktree in which nothing runs. A file that this function did not put there may be
 * the commit's own, so it is never overwritten, unless it is in a shared folder.
 */
export async function restoreSetup(
  stateDir: string,
  dir: string,
  { image, outputs, shared = [], original }: Outputs,
): Promise<void> {
  const file = join(stateDir, "furnished", `${keyOf(resolve(dir))}.json`);
  const { ino, birthtimeMs } = await stat(dir);
  const identity = `${ino}:${birthtimeMs}`;
  const found = await readRecord<Receipt>(file);
  const receipt = found?.identity === identity ? found : undefined;
  if (!receipt && outputs.length === 0) return;

  for (const path of SHAREABLE) if (isWhiteout(look(dir, path))) await rm(join(dir, path));
  const isCurrent = receipt?.image === image;
  // A folder that an agent has made there may hide the shared folder, and no file shows whether it does. So the caller
  // checks the commit out again after a change of setup.
  if (!isCurrent) for (const path of shared) await removeAll(join(dir, path));
  const wanted = new Set(outputs);
  const intact: Placed[] = [];
  for (const placed of receipt?.placed ?? []) {
    const { path, kind, at } = placed;
    const now = kindAt(dir, path);
    if (now === "absent" || now === "blocked") continue;
    if (isCurrent && now === kind) intact.push(placed);
    else if (wanted.has(path) && (now !== "file" || kind !== "file")) await removeAll(join(dir, path));
    else await removeUnchanged(join(dir, path), at);
  }
  const absent = outputs.filter((path) => look(dir, path) === "absent");
  if (isCurrent && absent.length === 0) return;

  const record = (at: number, finished?: string): Promise<void> => {
    const placed = [...intact, ...absent.map((path) => ({ path, kind: kindAt(dir, path), at }))];
    return writeRecord(file, { dir, identity, image: finished, placed } satisfies Receipt);
  };
  await record(Number.MAX_SAFE_INTEGER);
  if (outputs.length > 0) await copyInto(await original(), dir, isCurrent ? absent : outputs);
  await record(Date.now() + 1, image);
}

/** Keeps files written after `since`, which a checkout may have brought, such as a lockfile that is now committed. */
async function removeUnchanged(path: string, since: number): Promise<void> {
  const stats = await lstat(path);
  if (!stats.isDirectory()) return stats.ctimeMs <= since || isWhiteout(stats) ? rm(path) : undefined;
  await chmod(path, stats.mode | 0o700);
  for (const name of await readdir(path)) await removeUnchanged(join(path, name), since);
  if ((await readdir(path)).length === 0) await rmdir(path);
}

/** An overlay marks what an agent has deleted from a shared folder with a device file. */
function isWhiteout(found: ReturnType<typeof look>): boolean {
  return typeof found !== "string" && found.isCharacterDevice();
}

export async function forgetRemovedWorktrees(stateDir: string): Promise<void> {
  const folder = join(stateDir, "furnished");
  await mkdir(folder, { recursive: true });
  for (const name of (await readdir(folder)).filter((each) => each.endsWith(".json"))) {
    const receipt = await readRecord<Receipt>(join(folder, name));
    if (!receipt || !existsSync(receipt.dir)) await rm(join(folder, name), { force: true });
  }
}

function kindAt(dir: string, path: string): string {
  const found = look(dir, path);
  if (typeof found === "string") return found;
  if (found.isDirectory()) return "folder";
  return found.isFile() ? "file" : "link";
}
