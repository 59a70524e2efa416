import { mergeCommits } from "./plans.ts";
import type { RunCache } from "./run-cache.ts";

/** The tip with a person's new commits taken in. One that conflicts with what has landed is left for that person. */
export async function joinUpstream(
  runCache: RunCache,
  tip: string,
  upstream: string[],
): Promise<{ commit: string; takenIn: string[] }> {
  const { repo, spec } = runCache;
  const takenIn: string[] = [];
  let commit = tip;
  for (const head of upstream) {
    if (await repo.isAncestor(commit, head)) commit = head;
    else if (!(await repo.isAncestor(head, commit))) {
      const { tree, conflicts } = await mergeCommits(runCache, commit, head);
      if (conflicts.length > 0) continue;
      commit = await runCache.commit(
        tree,
        [commit, head],
        `Take in new commits from ${spec.branch}\n\nLoopyard-Run: ${runCache.runId}\n`,
      );
    }
    takenIn.push(head);
  }
  return { commit, takenIn };
}
