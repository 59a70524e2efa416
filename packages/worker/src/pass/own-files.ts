// A loop that lands each task finds its own new tests on its next base, where they would be protected as the user's.
import type { BaselineOrder, PassOrder } from "@loopyard/core";
import type { Protection } from "@loopyard/runners";
import type { Job } from "../job.ts";

/** What protects the base, less the files in conflict and those that the loop made and nobody else has changed. */
export async function protectionOf(
  { runCache, order }: Job<BaselineOrder | PassOrder>,
  base: string,
  conflicts: string[] = [],
): Promise<Protection> {
  const { specName, landed = [] } = order;
  const own = new Set<string>();
  for (const [index, span] of landed.entries()) {
    for (const { path, status } of await runCache.changes(span.base, span.head)) if (status === "added") own.add(path);
    for (const { path } of await runCache.changes(span.head, landed[index + 1]?.base ?? base)) own.delete(path);
  }
  return runCache.protection(specName, base, conflicts, [...own]);
}
