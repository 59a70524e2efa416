// Finds the tools' caches in a container, and makes each safe to use with other sources.
import * as fs from "node:fs";
import { extname, join } from "node:path";
import type { CachePlace, FoundCache } from "../channel/protocol.ts";
import { WORKSPACE } from "../layout.ts";

export interface SurveyedCache extends FoundCache {
  /** Entries of the folder that must not be kept. They are not counted. */
  without: string[];
}

const TARGET_DEPTH = 3;
const LONG_AGO = new Date("2000-01-01");
/** The start of a `.d` file that rustc wrote for a crate from a registry or a git host. */
const DOWNLOADED_SOURCE = /^.*?: \/\S*\/(registry\/src|git\/checkouts)\/[^/]+-[0-9a-f]{16}\//;
/** Cargo names what it builds `NAME-HASH`, with or without an extension. */
const CARGO_NAME = /^(.+)-([0-9a-f]{16})(\.|$)/;
/** Go source that uses cgo, and assembly that includes a file from another folder. */
const INCLUDES: Record<string, RegExp> = { ".go": /^\s*(import[\s(]*)?"C"/m, ".s": /#\s*include\s*"[^"]*\// };

export function surveyCaches(places: CachePlace[], workspace = WORKSPACE): SurveyedCache[] {
  return places.flatMap(({ path, kind }) => {
    if (kind === "cargo-target") return cargoProfiles(path, 0).flatMap(surveyCargo);
    return kind === "go-build" ? surveyGo(path, workspace) : measure(path);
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

function measure(path: string, without: string[] = [], visit?: (file: string) => void): SurveyedCache[] {
  const found = { path, files: 0, bytes: 0, without };
  const walk = (folder: string, skipped?: Set<string>): void => {
    for (const entry of entriesOf(folder)) {
      if (skipped?.has(entry.name)) continue;
      const file = join(folder, entry.name);
      if (entry.isDirectory()) walk(file);
      else {
        found.files += 1;
        found.bytes += fs.lstatSync(file).size;
      }
      visit?.(file);
    }
  };
  walk(path, new Set(without));
  return found.files > 0 ? [found] : [];
}

function mayHoldSources(entry: fs.Dirent): boolean {
  return entry.isDirectory() && entry.name !== "node_modules" && !entry.name.startsWith(".");
}

function surveyGo(cache: string, workspace: string): SurveyedCache[] {
  const found = measure(cache);
  // Go does not notice a change to a header outside the package, and would link the old object.
  if (found.length === 0 || mayIncludeHeaders(workspace)) return [];
  // As `go clean -testcache` does. Go's record of a passing test does not cover the programs that the test ran.
  fs.writeFileSync(join(cache, "testexpire.txt"), `${Date.now()}000000\n`);
  return found;
}

function mayIncludeHeaders(folder: string): boolean {
  return entriesOf(folder).some((entry) => {
    const path = join(folder, entry.name);
    if (mayHoldSources(entry)) return mayIncludeHeaders(path);
    return entry.isFile() && INCLUDES[extname(path)]?.test(fs.readFileSync(path, "utf8"));
  });
}

/** A profile's folder is `target/debug`, or `target/TRIPLE/debug`. */
function cargoProfiles(folder: string, depth: number, inTarget = false): string[] {
  const entries = entriesOf(folder);
  const has = (name: string): boolean => entries.some((entry) => entry.name === name);
  if (inTarget && has(".fingerprint")) return [folder];
  const isTarget = has(".rustc_info.json");
  if (!isTarget && depth >= TARGET_DEPTH) return [];
  return entries
    .filter(mayHoldSources)
    .flatMap(({ name }) => cargoProfiles(join(folder, name), isTarget ? 1 : depth + 1, inTarget || isTarget));
}

/**
 * What Cargo built from downloaded crates, and rustc's incremental state, which rustc checks against the source. The
 * project's own crates are left out: Cargo never empties a build script's folder, so a file that the script has
 * ceased to write would still be found there.
 */
function surveyCargo(profile: string): SurveyedCache[] {
  const isDownloaded = downloadedIn(profile);
  // Cargo goes by dates, so a dependency's build script that watches a file of the project runs again.
  const backdate = (file: string): void => fs.lutimesSync(file, LONG_AGO, LONG_AGO);
  const parts = ["deps", "build", ".fingerprint"].flatMap((part) => {
    const others = namesIn(join(profile, part)).filter((name) => !isDownloaded(name));
    return measure(join(profile, part), others, backdate);
  });
  return [...parts, ...measure(join(profile, "incremental"))];
}

/** Returns a test of whether an entry of `deps`, `build` or `.fingerprint` belongs to a downloaded crate. */
function downloadedIn(profile: string): (entry: string) => boolean {
  const build = join(profile, "build");
  const byHash = new Map<string | undefined, boolean>();
  for (const folder of [join(profile, "deps"), ...namesIn(build).map((name) => join(build, name))]) {
    for (const name of namesIn(folder).filter((each) => each.endsWith(".d"))) {
      const hash = CARGO_NAME.exec(name)?.[2];
      if (hash) byHash.set(hash, DOWNLOADED_SOURCE.test(fs.readFileSync(join(folder, name), "utf8")));
    }
  }
  // The run of a build script has no `.d` file, so it goes by the compiled scripts of the same package name.
  const byPackage = new Map<string | undefined, boolean>();
  for (const entry of namesIn(build)) {
    const [, name, hash] = CARGO_NAME.exec(entry) ?? [];
    if (byHash.has(hash)) byPackage.set(name, byPackage.get(name) !== false && byHash.get(hash) === true);
  }
  return (entry) => {
    const [, name, hash] = CARGO_NAME.exec(entry) ?? [];
    return byHash.get(hash) ?? byPackage.get(name) ?? false;
  };
}

function namesIn(folder: string): string[] {
  return entriesOf(folder).map(({ name }) => name);
}
