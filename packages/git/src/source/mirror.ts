// Loopyard's own refs in a local repository.
import { isAncestor, listRefs, type RefUpdate, updateRefs } from "../repo/refs.ts";
import type { Repo } from "../repo/repo.ts";
import { refName } from "../run/arguments.ts";
import { IDENTITY } from "../run/environment.ts";
import { runForLine } from "../run/run.ts";
import { checkouts } from "./checkouts.ts";
import { handOutLfs } from "./lfs/hand-out.ts";
import { changeLocal, type LocalRepo } from "./local.ts";
import { handOut } from "./transfer.ts";

/** Passes over a ref that `repo` lacks, and a branch that is checked out or has the user's commits. */
export async function mirrorRefs(repo: Repo, location: string, refs: string[]): Promise<void> {
  const ours = await repo.listRefs("refs/");
  const wanted = new Map<string, string>();
  for (const ref of refs) {
    const commit = ours.get(refName(ref));
    if (commit) wanted.set(ref, commit);
  }
  if (wanted.size === 0) return;
  await changeLocal(location, async (local, written) => {
    await handOutLfs(repo, { local, written }, [...wanted.values()]);
    await handOut(repo, local.place, [...wanted.values()]);
    await moveOwnRefs(local, wanted);
  });
}

export async function deleteSourceRefs(location: string, refs: string[]): Promise<void> {
  await changeLocal(location, (local) => moveOwnRefs(local, new Map(refs.map((ref) => [refName(ref), null]))));
}

/** Gives the refs that it left alone because the user has taken them over. */
export async function moveOwnRefs(local: LocalRepo, wanted: Map<string, string | null>): Promise<string[]> {
  const [present, inUse] = await Promise.all([listRefs(local.place, "refs/"), checkouts(local)]);
  const updates: RefUpdate[] = [];
  const left: string[] = [];
  for (const [ref, to] of wanted) {
    const from = present.get(ref) ?? null;
    if (from === to) continue;
    const isBranch = ref.startsWith("refs/heads/");
    if (inUse.has(ref) || (isBranch && from && (await wouldLoseUsersCommits(local, from, to)))) left.push(ref);
    else updates.push({ ref, from, to });
  }
  await updateRefs(local.place, updates);
  return left;
}

async function wouldLoseUsersCommits({ place }: LocalRepo, from: string, to: string | null): Promise<boolean> {
  if (to && (await isAncestor(place, from, to))) return false;
  const elsewhere = [...(to ? [to] : []), "--exclude=loopyard/*", "--branches"];
  const committers = await runForLine(place, [
    "rev-list",
    "--no-commit-header",
    "--format=<%ce>",
    from,
    "--not",
    ...elsewhere,
    "--",
  ]);
  return committers.split("\n").some((email) => email !== "" && email !== `<${IDENTITY.email}>`);
}
