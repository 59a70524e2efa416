// What a person has taken off a branch.
import { commitsIn, isAncestor, resolve } from "../repo/refs.ts";
import { branchRef } from "../run/arguments.ts";
import type { Place } from "../run/environment.ts";
import { runForLine } from "../run/run.ts";
import { openLocal } from "./local.ts";

/** Whether `commit` is in the history of `tip`. The repository need not have `commit`: a dropped one may be purged. */
export async function hasInHistory(place: Place, tip: string, commit: string): Promise<boolean> {
  return tip === commit || ((await resolve(place, commit)) !== undefined && (await isAncestor(place, commit, tip)));
}

/** The commits that a local branch once had, going by its reflog, and that none of `branches` has now. */
export async function droppedFrom(location: string, branch: string, branches = [branch]): Promise<Set<string>> {
  const { place } = await openLocal(location);
  const args = ["rev-list", "--ignore-missing", "--walk-reflogs", "--max-count=1000", branchRef(branch), "--"];
  const former = await runForLine(place, args);
  return new Set(await commitsIn(place, former.split("\n").filter(Boolean), branches.map(branchRef)));
}
