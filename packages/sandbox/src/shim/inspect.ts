import { type BigIntStats, type Dirent, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { setTimeout } from "node:timers/promises";
import picomatch from "picomatch";
import { hasCode } from "../errors.ts";
import { isWithin } from "../files/paths.ts";
import { WORKSPACE } from "../layout.ts";
import { Refusal } from "./refusal.ts";

/** File times move in steps of up to this. */
export const CLOCK_TICK_MS = 10;

interface Match {
  path: string;
  regular: boolean;
}

export function removeFiles(glob: string, mounts: string[]): void {
  for (const path of find(glob, mounts)) refusing(path, () => rmSync(join(WORKSPACE, path), { force: true }));
}

export function readFiles(glob: string, maxBytes: number, mounts: string[]): { path: string; text: string }[] {
  let size = 0;
  return find(glob, mounts).map((path) => {
    const file = join(WORKSPACE, path);
    size += refusing(path, () => lstatSync(file).size);
    if (size > maxBytes) throw new Refusal(`The files that match ${glob} are over the limit of ${maxBytes} bytes.`);
    return { path, text: refusing(path, () => readFileSync(file, "utf8")) };
  });
}

/** No unprivileged process can set a change time, so writing the old bytes back does not hide an edit. */
export async function fingerprint(paths: string[]): Promise<string[]> {
  const found = paths.map(statsOf);
  const thisTick = Date.now() - 2 * CLOCK_TICK_MS;
  if (found.some((stats) => stats && stats.ctimeMs >= thisTick)) await setTimeout(CLOCK_TICK_MS);
  return found.map((stats) => (stats ? [stats.ino, stats.mode, stats.size, stats.ctimeNs].join(":") : "absent"));
}

function statsOf(path: string): BigIntStats | undefined {
  try {
    return lstatSync(join(WORKSPACE, path), { bigint: true });
  } catch {
    return undefined;
  }
}

/** The regular files that match. */
function find(glob: string, mounts: string[]): string[] {
  return search(glob, mounts)
    .flatMap(({ path, regular }) => (regular ? path : []))
    .sort();
}

/** All that matches and is no folder, reached through no link. A mounted file is not a check's output. */
export function search(glob: string, mounts: string[]): Match[] {
  const pattern = posix.relative(WORKSPACE, posix.resolve(WORKSPACE, glob));
  const matches = picomatch(pattern, { dot: true });
  const { base } = picomatch.scan(pattern, { unescape: true });
  const maxDepth = /\*\*|[{(]/.test(pattern) ? Number.POSITIVE_INFINITY : pattern.split("/").length;
  const walk = (folder: string, depth: number): Match[] =>
    entriesOf(folder).flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (entry.name === "node_modules" || mounts.includes(path)) return [];
      if (!entry.isDirectory()) return matches(path) ? [{ path, regular: entry.isFile() }] : [];
      const mayHoldOne = depth < maxDepth && (base === "" || isWithin(path, base) || isWithin(base, path));
      return mayHoldOne ? walk(path, depth + 1) : [];
    });
  return walk("", 1);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(join(WORKSPACE, folder), { withFileTypes: true });
  } catch (error) {
    if (hasCode(error, "EACCES", "ENOENT", "ENAMETOOLONG")) return [];
    throw error;
  }
}

function refusing<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!hasCode(error, "EACCES", "EPERM", "ENOENT")) throw error;
    throw new Refusal(`${path} is out of reach: ${(error as Error).message}`);
  }
}
