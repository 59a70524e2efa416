import { InputError, LIMITS } from "@loopyard/core";
import type { Protection } from "@loopyard/runners";
import type { RunCache } from "../run-cache/run-cache.ts";

/** The changes from `before` to `after` that no agent may make. */
export async function violationsOf(
  runCache: RunCache,
  protection: Protection,
  trees: { base: string; before: string; after: string },
): Promise<{ path: string; why: string }[]> {
  const changes = await runCache.changes(trees.before, trees.after);
  const violations = await protection.violations(changes, async (side, path) => {
    // A config file too large to read counts as unreadable, which protection refuses.
    const bytes = await runCache.repo.readFile(trees[side], path, LIMITS.reportBytes).catch(tooLarge);
    return bytes?.toString("utf8");
  });
  const written = changes.filter(({ status }) => status !== "deleted");
  for (const path of await runCache.checkouts.danglingPointers(trees.after, written))
    violations.push({ path, why: "it is an LFS pointer whose content is not here; write the content itself" });
  return violations;
}

function tooLarge(error: unknown): Buffer {
  if (!(error instanceof InputError)) throw error;
  return Buffer.from("\0");
}
