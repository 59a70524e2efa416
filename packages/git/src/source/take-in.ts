// Brings a branch of the user's into a yard repo, with all that a checkout of it needs.
import type { Repo } from "../repo/repo.ts";
import { branchRef, refName } from "../run/arguments.ts";
import { exclusively } from "../run/exclusively.ts";
import { takeInTags } from "./tags.ts";
import { openUpstream } from "./upstream.ts";

/** Where a yard repo keeps the tips that its run builds on. */
const UPSTREAM = "refs/upstream/";

/** For each ref, the user's tip and tags when it was last taken in. Most calls find them the same, and end there. */
const lastSeen = new WeakMap<Repo, Map<string, string>>();

/** Fetches only that branch, to `ref`. Gives its commit, or nothing if there is no such branch. */
export function takeIn(repo: Repo, location: string, branch: string, ref: string): Promise<string | undefined> {
  return exclusively(`take in ${repo.dir}`, async () => {
    const theirs = branchRef(branch);
    const upstream = await openUpstream(location, [theirs]);
    const tip = upstream.heads.get(theirs);
    const seen = lastSeen.get(repo) ?? new Map<string, string>();
    const state = [tip, ...upstream.tags].join(" ");
    if (!tip || seen.get(ref) === state) return tip;

    seen.delete(ref);
    if (tip !== (await repo.resolve(refName(ref)))) {
      await upstream.copyTo(repo, [tip]);
      await repo.updateRefs([{ ref, to: tip }]);
    }
    await takeInTags(repo, upstream, [tip, ...(await repo.listRefs(UPSTREAM)).values()]);
    lastSeen.set(repo, seen.set(ref, state));
    return tip;
  });
}
