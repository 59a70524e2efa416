import type { LoopSpec, ProtectRule, RunSpec } from "@loopyard/core";
import { folderOf, foldersAbove, InputError, nameOf, pathMatcher, type TreeEntry, tidyPath } from "@loopyard/core";
import picomatch from "picomatch";
import { ALWAYS, DEFAULT_TESTS, isShared, PROJECT_FILES, steeredFolder } from "./built-in.ts";

/** Which paths one loop is held to. */
export interface Scope {
  rules: ProtectRule[];
  /** Paths and keys that are exempt from everything. */
  freed: string[];
  /** Where the manifest's untracked `files` go, in any loop. */
  untracked: string[];
  isFree(path: string): boolean;
  inConflict(path: string): boolean;
  /** Nothing may be added, changed or deleted here. */
  isSealed(path: string): boolean;
  /** A file of the base that may not change. */
  isFrozen(path: string): boolean;
  /** Whether config in this folder steers protected tests. */
  steersTests(folder: string): boolean;
}

export type RunLoops = Pick<RunSpec, "loops" | "manifestPath">;

/** The rules of every loop but those that come after this one, whose tests it may be there to write. */
function rulesFor(loops: LoopSpec[], own: LoopSpec): ProtectRule[] {
  const later = new Set([own.name]);
  for (const name of later) for (const loop of loops) if (loop.after.includes(name)) later.add(loop.name);
  const rules = loops
    .filter((loop) => loop === own || !later.has(loop.name))
    .flatMap((loop) => loop.protect ?? DEFAULT_TESTS.map((path) => ({ path, allowNew: true })));
  return [...new Map(rules.map((rule) => [`${rule.allowNew} ${rule.path}`, rule])).values()];
}

export function scopeFor(spec: RunLoops, loopName: string, baseFiles: TreeEntry[], exempt: string[]): Scope {
  const loop = spec.loops.find(({ name }) => name === loopName);
  if (!loop) throw new InputError(`The run has no loop named ${loopName}.`);
  const rules = rulesFor(spec.loops, loop);
  // A conflict frees a file so that it can be resolved, but not the protected part of a shared one.
  const whole = exempt.filter((path) => !isShared(path));
  const exact = new Set(loop.plan ? [...whole, tidyPath(loop.plan.file)] : whole);
  const unprotected = pathMatcher(loop.unprotect);
  const isFree = (path: string): boolean => exact.has(path) || unprotected(path);
  const closed = rules.filter((rule) => !rule.allowNew).map((rule) => rule.path);
  const sealed = pathMatcher([...closed, ...ALWAYS]);
  const isTest = pathMatcher(rules.map((rule) => rule.path));

  const base = new Set(baseFiles.map(({ path }) => path));
  const baseFolders = new Set([...base].flatMap(foldersAbove));
  const tests = [...base].filter(isTest);
  const aboveTests = new Set(tests.flatMap(foldersAbove));
  // Tests that another loop is yet to write need their runner guarded too, unless the project is still to be made.
  if ([...base].some((path) => PROJECT_FILES.has(nameOf(path)))) {
    for (const glob of closed)
      for (const folder of foldersAbove(`${picomatch.scan(tidyPath(glob)).base}/x`)) aboveTests.add(folder);
  }
  const insideTests = (folder: string): boolean =>
    [folder, ...foldersAbove(folder)].some((each) => each !== "" && aboveTests.has(each) && isTest(each));
  const steersTests = (folder: string): boolean =>
    (baseFolders.has(folder) && aboveTests.has(folder)) || insideTests(folder);
  const isSealed = (path: string): boolean => {
    if (isFree(path)) return false;
    const steered = steeredFolder(path);
    return path === spec.manifestPath || sealed(path) || (steered !== undefined && steersTests(steered));
  };
  const frozen = new Set([...tests.filter((path) => !isFree(path)), ...[...base].filter(isSealed)]);
  return {
    rules,
    freed: [...loop.unprotect.map(tidyPath), ...exact],
    untracked: spec.loops.flatMap(({ environment }) => environment.files?.map(({ at }) => at) ?? []),
    isFree,
    inConflict: (path) => exempt.includes(path),
    isSealed,
    isFrozen: (path) => frozen.has(path),
    steersTests,
  };
}

export const steersFile = (scope: Scope, path: string): boolean => scope.steersTests(folderOf(path));
