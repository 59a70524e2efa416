import { createReadStream, existsSync } from "node:fs";
import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { look, parentsOf, removeAll } from "../files/paths.ts";
import { unpack } from "../files/unpack.ts";
import { keyOf } from "../keys.ts";
import { newOwner } from "../user.ts";
import { type Result, readRecord, writeRecord } from "./results.ts";

/** What a worktree was given. It is kept outside, where the agent cannot edit it. */
interface Receipt {
  dir: string;
  /** Tells the folder from an earlier one at the same path. */
  identity: string;
  /** Absent while the copy is under way. */
  image?: string;
  /** The outputs that are wholly ours, and so ours to remove, with the kind of each. */
  placed: [path: string, kind: string][];
}

/**
 * Copies a setup's outputs into a worktree in which nothing runs. What is there and was not put there by this may be
 * the commit's own, so it is never overwritten.
 */
export async function furnish(
  stateDir: string,
  dir: string,
  { image, outputs }: Result,
  archive: string,
): Promise<void> {
  const file = join(stateDir, "furnished", `${keyOf(resolve(dir))}.json`);
  const { ino, birthtimeMs } = await stat(dir);
  const identity = `${ino}:${birthtimeMs}`;
  const found = await readRecord<Receipt>(file);
  const receipt = found?.identity === identity ? found : undefined;
  if (!receipt && outputs.length === 0) return;

  const isCurrent = receipt?.image === image;
  const intact: Receipt["placed"] = [];
  for (const [path, kind] of receipt?.placed ?? []) {
    if (isCurrent && kindAt(dir, path) === kind) intact.push([path, kind]);
    else if (typeof look(dir, path) !== "string") await removeAll(join(dir, path));
  }
  const absent = outputs.filter((path) => look(dir, path) === "absent");
  if (isCurrent && absent.length === 0) return;

  const placed = (): Receipt["placed"] => [
    ...intact,
    ...absent.map((path): [string, string] => [path, kindAt(dir, path)]),
  ];
  await writeRecord(file, { dir, identity, placed: placed() } satisfies Receipt);
  await copy(archive, dir, new Set(isCurrent ? absent : outputs));
  await writeRecord(file, { dir, identity, image, placed: placed() } satisfies Receipt);
}

export async function forgetRemovedWorktrees(stateDir: string): Promise<void> {
  const folder = join(stateDir, "furnished");
  await mkdir(folder, { recursive: true });
  for (const name of (await readdir(folder)).filter((each) => each.endsWith(".json"))) {
    const receipt = await readRecord<Receipt>(join(folder, name));
    if (!receipt || !existsSync(receipt.dir)) await rm(join(folder, name), { force: true });
  }
}

async function copy(archive: string, dir: string, paths: Set<string>): Promise<void> {
  if (paths.size === 0) return;
  const source = createReadStream(archive);
  const wants = (path: string): boolean => paths.has(path) || parentsOf(path).some((parent) => paths.has(parent));
  try {
    await unpack(source, dir, { wants, inTheWay: "keep", keepTimes: true, owner: newOwner });
  } finally {
    source.destroy();
  }
}

function kindAt(dir: string, path: string): string {
  const found = look(dir, path);
  if (typeof found === "string") return found;
  if (found.isDirectory()) return "folder";
  return found.isFile() ? "file" : "link";
}
