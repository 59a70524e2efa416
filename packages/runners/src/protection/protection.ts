import { foldersAbove, isRegular, oneLine, type TreeEntry } from "@loopyard/core";
import { DEFAULT_TESTS } from "./built-in.ts";
import { type RunLoops, type Scope, scopeFor } from "./scope.ts";
import { type FindViolations, violationFinder } from "./violations.ts";

export interface Protection {
  /** Folders and regular files of the base to mount read-only. */
  mounts: string[];
  /** Regular files of the base that may not change at all. */
  files: string[];
  describe(): string[];
  violations: FindViolations;
}

const MOUNTED_FILES = 64;

function mountsFor(scope: Scope, files: string[], baseFiles: TreeEntry[]): string[] {
  const open = new Set(
    [...baseFiles.map(({ path }) => path).filter((path) => !scope.isFrozen(path)), ...scope.freed].flatMap(
      foldersAbove,
    ),
  );
  // A glob in `unprotect` may free a file that is yet to be written anywhere below its fixed part.
  const mayHoldFreed = (folder: string): boolean =>
    scope.freed.some((entry) => /[*?{[]/.test(entry) && folder.startsWith(entry.replace(/\/?[^/]*[*?{[].*/, "")));
  const folders = new Set<string>();
  const singles: string[] = [];
  for (const path of files) {
    const folder = foldersAbove(path).findLast(
      (each) =>
        each !== "" && !open.has(each) && !mayHoldFreed(each) && !each.includes("node_modules") && scope.isSealed(each),
    );
    if (folder) folders.add(folder);
    else singles.push(path);
  }
  return [...folders, ...singles.slice(0, MOUNTED_FILES)];
}

function describe({ rules, freed }: Scope): string[] {
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [oneLine(`${title}: ${items.join(", ")}`, 400)] : [];
  const kept = rules
    .filter((rule) => rule.allowNew)
    .map(({ path }) => (DEFAULT_TESTS.includes(path) ? "test files" : path));
  return [
    ...list(
      "Nothing may be added, changed or deleted in",
      rules.filter((rule) => !rule.allowNew).map(({ path }) => path),
    ),
    ...list("Existing files may not change, but new ones are allowed", [...new Set(kept)]),
    "Always protected: the manifest, git hooks, CI workflows and agents' settings",
    ...(rules.length > 0
      ? [
          "Around protected tests: the runner's config, and existing scripts, install scripts and overrides in package.json",
        ]
      : []),
    ...list("Not protected", freed),
  ];
}

/** What a loop may not touch. It walks the whole base, so keep the result. */
export function protectionFor(
  spec: RunLoops,
  loopName: string,
  baseFiles: TreeEntry[],
  options: { exempt?: string[] } = {},
): Protection {
  const scope = scopeFor(spec, loopName, baseFiles, options.exempt ?? []);
  const files = baseFiles.filter((entry) => isRegular(entry) && scope.isFrozen(entry.path)).map(({ path }) => path);
  return {
    files,
    mounts: mountsFor(scope, files, baseFiles),
    describe: () => describe(scope),
    violations: violationFinder(scope, baseFiles),
  };
}
