// Which loops' `protect` rules apply to a loop, and which rule wins where they overlap.
import { type LoopSpec, type ProtectRule, pathMatcher, tidyPath } from "@loopyard/core";
import picomatch from "picomatch";
import { DEFAULT_TESTS } from "./built-in.ts";

/** An entry of `unprotect` that ends in this also lets the tests in its files be removed. */
export const REMOVALS = "#removals";

export const withoutRemovals = (entry: string): string =>
  entry.endsWith(REMOVALS) ? entry.slice(0, -REMOVALS.length) : entry;

export function removalsAllowedBy(loops: LoopSpec[]): (path: string) => boolean {
  return pathMatcher(
    loops.flatMap(({ unprotect }) => unprotect.filter((entry) => entry.endsWith(REMOVALS))).map(withoutRemovals),
  );
}

const rulesOf = (loop: Pick<LoopSpec, "protect">): ProtectRule[] =>
  loop.protect ?? DEFAULT_TESTS.map((path) => ({ path, allowNew: true }));

/** The loops whose rules bind `own`: all but those that come after it, since its job may be to write their tests. */
function bindingLoops(loops: LoopSpec[], own: LoopSpec): LoopSpec[] {
  const later = new Set([own.name]);
  for (const name of later) for (const loop of loops) if (loop.after.includes(name)) later.add(loop.name);
  return loops.filter((loop) => loop === own || !later.has(loop.name));
}

const distinct = <T>(items: T[]): T[] => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];

export function rulesFor(loops: LoopSpec[], own: LoopSpec): ProtectRule[] {
  return distinct(bindingLoops(loops, own).flatMap(rulesOf));
}

/** Within one list, the rule that names the deepest folder or file wins. At equal depth the stricter rule wins. */
function ruleFinder(rules: ProtectRule[]): (path: string) => ProtectRule | undefined {
  const ranked = rules
    .map((rule) => ({
      rule,
      depth: picomatch.scan(tidyPath(rule.path)).base.split("/").filter(Boolean).length,
      matches: pathMatcher([rule.path]),
    }))
    .sort((a, b) => b.depth - a.depth || Number(a.rule.allowEdits ?? false) - Number(b.rule.allowEdits ?? false));
  return (path) => ranked.find(({ matches }) => matches(path))?.rule;
}

/**
 * Finds the rule that lets this loop edit a path. There is none if any loop's own list makes the path read-only.
 * Another loop's default protection does not count, since nobody asked for it.
 */
export function editRuleFinder(loops: LoopSpec[], own: LoopSpec): (path: string) => ProtectRule | undefined {
  const lists = distinct([rulesOf(own), ...bindingLoops(loops, own).map(({ protect = [] }) => protect)]);
  if (!lists.flat().some(({ allowEdits }) => allowEdits)) return () => undefined;
  const finders = lists.map(ruleFinder);
  return (path) => {
    const rules = finders.flatMap((find) => find(path) ?? []);
    return rules.every(({ allowEdits }) => allowEdits) ? rules[0] : undefined;
  };
}

/** Finds the paths that some loop may edit under `allowEdits`, and that no loop may rewrite unchecked. */
export function editedOnlyUnderGuard(loops: LoopSpec[]): (path: string) => boolean {
  const mayEdit = pathMatcher(loops.flatMap(rulesOf).flatMap(({ path, allowEdits }) => (allowEdits ? path : [])));
  const isFree = pathMatcher(
    loops.flatMap(({ unprotect, plan }) => [...unprotect.map(withoutRemovals), ...(plan ? [plan.file] : [])]),
  );
  const guards = distinct(loops.map((loop) => rulesFor(loops, loop).map(({ path }) => path))).map(pathMatcher);
  return (path) => mayEdit(path) && !isFree(path) && guards.every((isGuarded) => isGuarded(path));
}
