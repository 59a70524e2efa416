// Moving changes from one history to another, which need have nothing in common with it.
import type { Merged } from "./merge.ts";
import type { Repo } from "./repo.ts";

export interface Changes {
  base: string;
  head: string;
}

/** The tree of `onto` with only what changed from `base` to `head`. Conflicted files hold markers, as after a merge. */
export async function replant(repo: Repo, { base, head }: Changes, onto: string, union: string[]): Promise<Merged> {
  // Before git 2.40, merge-tree cannot be told its base. So it gets three stand-ins that have no other history.
  const standIn = async (commit: string, parents: string[]): Promise<string> =>
    repo.commit({ tree: await repo.treeOf(commit), parents, message: `Stand-in for ${commit}` });
  const root = await standIn(base, []);
  return repo.merge(await standIn(head, [root]), await standIn(onto, [root]), { union });
}
