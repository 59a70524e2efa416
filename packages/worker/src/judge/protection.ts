import { InputError, LIMITS } from "@loopyard/core";
import type { Protection, Violation } from "@loopyard/runners";
import { tasksAt } from "../run-cache/plans.ts";
import type { RunCache } from "../run-cache/run-cache.ts";

/** The changes from `before` to `after` that no agent may make. */
export async function violationsOf(
  runCache: RunCache,
  protection: Protection,
  trees: { base: string; before: string; after: string },
): Promise<Violation[]> {
  const { repo } = runCache;
  const changes = await runCache.changes(trees.before, trees.after);
  const read = async (side: keyof typeof trees, path: string): Promise<string | undefined> => {
    // A config file too large to read counts as unreadable, which protection refuses.
    const bytes = await repo.readFile(trees[side], path, LIMITS.reportBytes).catch(tooLarge);
    return bytes?.toString("utf8");
  };
  const violations = await protection.violations(changes, read, {
    sinceBase: await runCache.changes(await repo.treeOf(trees.base), trees.after),
    taskChecks: () => taskChecksIn(runCache, [trees.base, trees.before]),
    filesMatching: (pattern) => repo.filesMatching(trees.base, pattern),
  });
  const written = changes.filter(({ status }) => status !== "deleted");
  const why = "it is an LFS pointer whose content is not here; write the content itself";
  for (const path of await runCache.checkouts.danglingPointers(trees.after, written))
    violations.push({ path, why, unprotect: [] });
  return violations;
}

async function taskChecksIn(runCache: RunCache, trees: string[]): Promise<string[]> {
  const checks: string[] = [];
  for (const file of new Set(runCache.spec.loops.flatMap(({ plan }) => plan?.file ?? []))) {
    // No check of a plan that cannot be read is ever run.
    for (const tree of trees) checks.push(...(await tasksAt(runCache, tree, file)).flatMap(({ check }) => check ?? []));
  }
  return checks;
}

function tooLarge(error: unknown): Buffer {
  if (!(error instanceof InputError)) throw error;
  return Buffer.from("\0");
}
