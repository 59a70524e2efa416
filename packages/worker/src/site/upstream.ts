import type { Site } from "./site.ts";

/** The tip with a person's new commits taken in. One that conflicts with what has landed is left for that person. */
export async function joinUpstream(
  site: Site,
  tip: string,
  upstream: string[],
): Promise<{ commit: string; takenIn: string[] }> {
  const { repo, spec } = site;
  const takenIn: string[] = [];
  let commit = tip;
  for (const head of upstream) {
    if (await repo.isAncestor(commit, head)) commit = head;
    else if (!(await repo.isAncestor(head, commit))) {
      const { tree, conflicts } = await repo.merge(commit, head, { union: spec.merge.union });
      if (conflicts.length > 0) continue;
      commit = await site.commit(
        tree,
        [commit, head],
        `Take in new commits from ${spec.branch}\n\nLoopyard-Run: ${site.runId}\n`,
      );
    }
    takenIn.push(head);
  }
  return { commit, takenIn };
}
