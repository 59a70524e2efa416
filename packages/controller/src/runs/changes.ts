import type { LoopChanges, LoopFacts } from "@loopyard/core";
import { diffstat, type Repo } from "@loopyard/git";
import { loopChanges } from "@loopyard/runners";

const MANIFEST_BYTES = 2 ** 20;

/** A head's base moves on whenever the target branch is merged in, so what lies between the two is the loop's own. */
export async function changesOf(repo: Repo, { head, spec }: LoopFacts): Promise<LoopChanges> {
  const files = head && head.commit !== head.base ? await diffstat(repo, head.base, head.commit) : [];
  return loopChanges(files, spec.protect ?? [], async (side, path) => {
    const commit = side === "base" ? head?.base : head?.commit;
    return commit && (await repo.readFile(commit, path, MANIFEST_BYTES))?.toString("utf8");
  });
}
