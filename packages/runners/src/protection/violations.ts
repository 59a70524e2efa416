import {
  type Change,
  fieldsOf,
  folderOf,
  foldersAbove,
  isRegular,
  nameOf,
  parseJson,
  pathMatcher,
  type TreeEntry,
} from "@loopyard/core";
import {
  ALWAYS,
  ENTRY_POINTS,
  isShared,
  JS_CONFIG,
  namedSetupFiles,
  SHARED_CONFIG,
  withoutExtension,
} from "./built-in.ts";
import { forbiddenKeys, LOCKFILES, redirectedInLockfile } from "./packages.ts";
import { pytestEdit, pytestLines } from "./pytest-config.ts";
import { type Scope, steersFile } from "./scope.ts";

type ReadSide = (side: "base" | "before" | "after", path: string) => Promise<string | undefined>;
export type FindViolations = (changes: Change[], read: ReadSide) => Promise<{ path: string; why: string }[]>;

const hasMarkers = (text = ""): boolean => /^<{7} .*^={7}\r?$.*^>{7} /ms.test(text);

/** Judges a file of which only a part is protected. */
async function forbiddenEdit(scope: Scope, change: Change, read: ReadSide): Promise<string | undefined> {
  const { path } = change;
  const name = nameOf(path);
  if (!isShared(path) || !steersFile(scope, path)) return undefined;
  if (change.status !== "deleted" && !isRegular(change)) return "the runner's config may not be a link";
  const [base, start, after] = await Promise.all([read("base", path), read("before", path), read("after", path)]);
  // Markers keep the file from landing. It is judged against the base in the pass that removes them.
  if (scope.inConflict(path) && hasMarkers(after)) return undefined;
  const before = scope.inConflict(path) ? base : start;
  if (SHARED_CONFIG.has(name)) return pytestEdit(name, [base, before], after);
  const manifest = `${path.slice(0, -name.length)}package.json`;
  const isFree = (key: string): boolean =>
    scope.freed.some((entry) => `${manifest}#${key}.`.startsWith(`${entry}.`)) || scope.isFree(`${manifest}#${key}`);
  if (LOCKFILES.has(name)) {
    const declared = await read("base", manifest);
    const inherited = new Set(redirectedInLockfile(name, before ?? "", after ?? "", declared));
    const names = redirectedInLockfile(name, base ?? "", after ?? "", declared).filter(
      (each) =>
        (inherited.has(each) || !before?.includes(each)) &&
        !isFree(`dependencies.${each}`) &&
        !isFree(`devDependencies.${each}`),
    );
    return names.length > 0 ? `${names[0]} may not be pointed at a path, URL or alias` : undefined;
  }
  // What an earlier loop was allowed to change is not this pass's doing.
  const inherited = new Set(forbiddenKeys(base, before));
  const changedNow = new Set(forbiddenKeys(before, after));
  const keys = forbiddenKeys(base, after).filter((key) => !isFree(key) && (!inherited.has(key) || changedNow.has(key)));
  return keys.length > 0 ? `protected in this file: ${keys.join(", ")}` : undefined;
}

async function addsPlugin(change: Change, read: ReadSide): Promise<boolean> {
  const [base, after] = await Promise.all([read("base", change.path), read("after", change.path)]);
  return !isRegular(change) || pytestLines(base) !== pytestLines(after);
}

export function violationFinder(scope: Scope, baseFiles: TreeEntry[]): FindViolations {
  const base = new Map(baseFiles.map((entry) => [entry.path, entry]));
  const paths = [...base.keys()];
  const parents = new Set([
    ...paths.filter(scope.isFrozen).flatMap(foldersAbove),
    ...ALWAYS.flatMap(foldersAbove),
    ...scope.rules.filter((rule) => !rule.allowNew).flatMap((rule) => foldersAbove(rule.path)),
  ]);
  const aboveUntracked = new Set(scope.untracked.flatMap(foldersAbove));
  const isUntracked = pathMatcher(scope.untracked);
  const configs = paths.filter(
    (path) => (JS_CONFIG.test(nameOf(path)) || nameOf(path) === "package.json") && steersFile(scope, path),
  );
  return async (changes, read) => {
    const setupFiles = new Set<string>();
    for (const config of configs) {
      const text = await read("base", config);
      // In package.json, "require" is also a condition of `exports`.
      const runner = nameOf(config) === "package.json" ? runnerKeys(text) : text;
      for (const file of namedSetupFiles(folderOf(config), runner)) setupFiles.add(file);
    }
    const whyNot = async (change: Change): Promise<string | undefined> => {
      const { path, status } = change;
      const original = base.get(path);
      const restored = status !== "deleted" && original?.oid === change.oid && original.mode === change.mode;
      if (status !== "deleted" && (aboveUntracked.has(path) || isUntracked(path)))
        return "it takes the place of one of the manifest's `files`";
      if (restored || scope.isFree(path)) return undefined;
      if (scope.isFrozen(path) || scope.isSealed(path)) return `a protected path was ${status}`;
      if (status !== "deleted" && parents.has(path)) return "it takes the place of a protected folder";
      if (status === "added" && !isRegular(change) && scope.isSealed(`${path}/settings.json`))
        return "it links a protected folder";
      if (setupFiles.has(withoutExtension(path))) return "the runner's config names it as a setup file";
      if (status !== "deleted" && ENTRY_POINTS.test(path) && scope.steersTests("") && (await addsPlugin(change, read)))
        return "it adds a plugin to pytest";
      return forbiddenEdit(scope, change, read);
    };
    const found: { path: string; why: string }[] = [];
    for (const change of changes) {
      const why = await whyNot(change);
      if (why) found.push({ path: change.path, why });
    }
    return found;
  };
}

function runnerKeys(text: string | undefined): string {
  const { jest, mocha } = fieldsOf(parseJson(text));
  return JSON.stringify({ jest, mocha }, null, 1);
}
