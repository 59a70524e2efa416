// A loop that lands each task finds its own new tests on its next base, where they would be protected as the user's.
import type { PassOrder } from "@loopyard/core";
import type { Protection } from "@loopyard/runners";
import type { Job } from "../job.ts";

/** What protects the pass's base, less the files in conflict and those that the loop made and nobody else has changed. */
export async function protectionOf({ runCache, order }: Job<PassOrder>): Promise<Protection> {
  const { specName, head, landed = [] } = order;
  const conflicts = head.merging?.conflicts ?? [];
  const protection = await runCache.protection(specName, head.base, conflicts);
  const own = new Set<string>();
  for (const [index, span] of landed.entries()) {
    for (const { path, status } of await runCache.changes(span.base, span.head)) if (status === "added") own.add(path);
    for (const { path } of await runCache.changes(span.head, landed[index + 1]?.base ?? head.base)) own.delete(path);
  }
  const freed = protection.files.filter((path) => own.has(path));
  return freed.length > 0 ? runCache.protection(specName, head.base, [...conflicts, ...freed]) : protection;
}
