// Finds the tools' caches in a container, and makes each safe to use with other sources.
import * as fs from "node:fs";
import { join } from "node:path";
import type { CachePlace, FoundCache } from "../channel/protocol.ts";

/** Cargo's intermediate files. The programs beside them are left out, since a fresh clone would not have them. */
const CARGO_PARTS = ["deps", "build", ".fingerprint", "incremental"];
const TARGET_DEPTH = 3;
const LONG_AGO = new Date("2000-01-01");

export function surveyCaches(places: CachePlace[]): FoundCache[] {
  return places.flatMap(({ path, kind }) => {
    if (kind === "cargo-target") {
      // Cargo goes by dates. Older than any source, the project's own crates are built again; dependencies are not.
      return cargoParts(path, 0).flatMap((part) => measure(part, (file) => fs.lutimesSync(file, LONG_AGO, LONG_AGO)));
    }
    const found = measure(path);
    // As `go clean -testcache` does. Go's record of a passing test does not cover the programs that the test ran.
    if (kind === "go-build" && found.length > 0)
      fs.writeFileSync(join(path, "testexpire.txt"), `${Date.now()}000000\n`);
    return found;
  });
}

export function makeFolders(paths: string[]): void {
  for (const path of paths) fs.mkdirSync(path, { recursive: true });
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.lstatSync(folder).isDirectory() ? fs.readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    // A cache that is absent or out of reach is no cache.
    return [];
  }
}

function measure(path: string, visit?: (file: string) => void): FoundCache[] {
  const found = { path, files: 0, bytes: 0 };
  const walk = (folder: string): void => {
    for (const entry of entriesOf(folder)) {
      const file = join(folder, entry.name);
      if (entry.isDirectory()) walk(file);
      else {
        found.files += 1;
        found.bytes += fs.lstatSync(file).size;
      }
      visit?.(file);
    }
  };
  walk(path);
  return found.files > 0 ? [found] : [];
}

/** A profile's folder is `target/debug`, or `target/TRIPLE/debug`. */
function cargoParts(folder: string, depth: number, inTarget = false): string[] {
  const entries = entriesOf(folder);
  const has = (name: string): boolean => entries.some((entry) => entry.name === name);
  if (inTarget && has(".fingerprint")) return CARGO_PARTS.map((part) => join(folder, part));
  const isTarget = has(".rustc_info.json");
  if (!isTarget && depth >= TARGET_DEPTH) return [];
  return entries
    .filter((entry) => entry.isDirectory() && entry.name !== "node_modules" && !entry.name.startsWith("."))
    .flatMap(({ name }) => cargoParts(join(folder, name), isTarget ? 1 : depth + 1, inTarget || isTarget));
}
