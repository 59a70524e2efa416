// What a person has done to the branches that a run builds on, and the events that follow from it.

import { type BranchHeads, type RunEvent, type RunFacts, resultBranch, upstreamOf } from "@loopyard/core";
import { droppedFrom, type Repo, replant, shellLine } from "@loopyard/git";
import { type Landed, landingsOf, tickFinder } from "./landings.ts";
import { sourceName } from "./source-name.ts";

/** How many of a rewrite's new commits are searched for the changes of a landing. */
const COMMITS_SEARCHED = 100;

type Troubled = Extract<RunEvent, { type: "troubled" }>;
type Rewritten = Required<Extract<RunEvent, { type: "branch-rewritten" }>>;

export type BranchChange =
  | { kind: "none" }
  | { kind: "deleted"; trouble: Troubled }
  /** `former`: commits that were on the user's branches. Some of their history has since been removed. */
  | { kind: "rewritten"; branch: string; former: string[] };

function commitsOf({ branch, into }: BranchHeads): string[] {
  return [...new Set([into, branch])].filter((commit) => commit !== undefined);
}

async function isInAny(repo: Repo, commit: string, tips: string[]): Promise<boolean> {
  for (const tip of tips) if (tip === commit || (await repo.isAncestor(commit, tip))) return true;
  return false;
}

/**
 * For a run from a release that did not store the branches' heads: infers the heads from what the yard repo last
 * fetched, or what the run last published.
 */
export async function inferHeads(repo: Repo, facts: RunFacts): Promise<BranchHeads> {
  const { branch, merge, source } = facts.spec;
  const same = merge.into === branch;
  const fetched = await repo.resolve("refs/upstream/branch");
  const own = same ? fetched : await repo.resolve("refs/upstream/into");
  // The server's copy also holds results that the user has not pulled.
  let into = source.kind === "pushed" ? undefined : own;
  const seen = landingsOf(facts).flatMap(({ commit, seen }) => (seen ? commit : []));
  for (const commit of same ? [facts.base, ...seen] : seen) {
    if (!into || !(await repo.isAncestor(commit, into))) into = commit;
  }
  return { branch: same ? into : fetched, into };
}

/** The heads once the target branch has been seen to hold `commit`. */
export async function headsHolding(
  repo: Repo,
  { branches = {}, spec }: RunFacts,
  commit: string,
): Promise<BranchHeads> {
  const into = branches.into && (await repo.isAncestor(commit, branches.into)) ? branches.into : commit;
  return { branch: spec.merge.into === spec.branch ? into : branches.branch, into };
}

/** Compares the branches as they are `now` with where they were last seen. */
export async function branchChange(repo: Repo, facts: RunFacts, now: BranchHeads): Promise<BranchChange> {
  const { branch, merge } = facts.spec;
  const source = upstreamOf(facts.spec);
  const before = facts.branches ?? {};
  let rewritten: string | undefined;
  for (const [key, name] of [
    ["branch", branch],
    ["into", merge.into],
  ] as const) {
    const [was, is] = [before[key], now[key]];
    if (was && !is) return { kind: "deleted", trouble: deletion(facts, name, was) };
    if (was && is && !(await isInAny(repo, was, [is]))) rewritten ??= name;
  }
  // A landing can be added and removed between two reads, or while the controller is down. Only the reflog shows that.
  const unseen = landingsOf(facts).flatMap(({ commit, seen }) => (seen ? [] : commit));
  const dropped = source.kind === "local" && unseen.length > 0 && (await droppedFrom(source.path, merge.into));
  const missed = dropped ? unseen.filter((commit) => dropped.has(commit)) : [];
  if (!rewritten && missed.length === 0) return { kind: "none" };
  return { kind: "rewritten", branch: rewritten ?? merge.into, former: [...commitsOf(before), ...missed] };
}

function deletion({ spec }: RunFacts, branch: string, commit: string): Troubled {
  const where = sourceName(spec);
  const restore =
    upstreamOf(spec).kind === "url"
      ? `${shellLine(["git", "fetch", where, commit])} && ${shellLine(["git", "push", where, `${commit}:refs/heads/${branch}`])}`
      : shellLine(["git", "-C", where, "branch", branch, commit]);
  const message =
    `The branch ${branch} has been deleted from ${where}, and Loopyard does not make it again. ` +
    `It was at ${commit.slice(0, 10)}. To go on, create the branch again, at that commit or another, and resume the run.`;
  return { type: "troubled", cause: "branch", message, commands: [restore] };
}

/** In a server's copy of a repository, a result that Loopyard put on a branch has not been seen by the user. */
function usersHeads(facts: RunFacts, now: BranchHeads): BranchHeads {
  const { spec, branches, unseen } = facts;
  const { into } = now;
  if (spec.source.kind !== "pushed" || !into || into === branches?.into) return now;
  const ours = unseen.some(({ tip }) => tip === into);
  return ours ? { branch: spec.merge.into === spec.branch ? branches?.branch : now.branch, into: branches?.into } : now;
}

/** The event to record for branches that only gained commits. Undefined if the facts have those commits already. */
export async function newCommits(repo: Repo, facts: RunFacts, now: BranchHeads): Promise<RunEvent | undefined> {
  const heads: string[] = [];
  for (const head of commitsOf(now)) if (!(await isInAny(repo, head, [facts.tip]))) heads.push(head);
  const branches = usersHeads(facts, now);
  const known = branches.branch === facts.branches?.branch && branches.into === facts.branches?.into;
  return known && heads.join() === facts.upstream.join() ? undefined : { type: "upstream-moved", heads, branches };
}

/** The events of a rewrite. The yard repo's result branch moves first, so that `pull` cannot fetch the old result. */
export async function startOver(
  repo: Repo,
  facts: RunFacts,
  now: BranchHeads,
  former: string[],
): Promise<{ question?: Troubled; rewritten: Rewritten }> {
  const branches = facts.spec.merge.into === facts.spec.branch ? now : usersHeads(facts, now);
  const head = branches.into ?? branches.branch;
  if (!head) throw new Error("A branch that was rewritten has a head.");
  const removed: Landed[] = [];
  const returned: Landed[] = [];
  const hasTicks = tickFinder(repo, head);
  const rewritten = new Set([head, ...(await repo.commitsIn([head], former)).slice(0, COMMITS_SEARCHED)]);
  for (const landing of landingsOf(facts)) {
    const { commit, seen, ticks } = landing;
    if (await isInAny(repo, commit, [head])) continue;
    if (!seen && !(await isInAny(repo, commit, former))) returned.push(landing);
    else if (!((ticks && (await hasTicks(ticks))) ?? (await hasChangesOf(repo, rewritten, commit))))
      removed.push(landing);
  }
  await repo.updateRefs([
    { ref: `refs/replaced/_result/${facts.tip}`, to: facts.tip },
    { ref: `refs/heads/${resultBranch(facts.id)}`, to: head },
  ]);
  const question = await stillOnInto(repo, facts, branches);
  const lost = (key: "name" | "commit"): { removed: string[]; returned: string[] } => ({
    removed: [...new Set(removed.map((each) => each[key]))],
    returned: [...new Set(returned.map((each) => each[key]))],
  });
  return {
    question,
    rewritten: { type: "branch-rewritten", head, ...lost("name"), landings: lost("commit"), branches },
  };
}

/**
 * A landing that was rebased, squashed or reworded has another commit id, but is still on the branch. A later commit
 * may have edited the landing's lines, so its changes are looked for in each of the commits.
 */
async function hasChangesOf(repo: Repo, commits: Set<string>, landing: string): Promise<boolean> {
  const base = (await repo.resolve(`${landing}^`)) ?? landing;
  for (const commit of commits) {
    const { tree, conflicts } = await replant(repo, { base, head: landing }, commit, []);
    if (conflicts.length === 0 && tree === (await repo.treeOf(commit))) return true;
  }
  return false;
}

/**
 * Only a person may rewrite `merge.into`, so the run pauses to ask them if `merge.into` still has a commit that they
 * dropped from `branch`.
 */
async function stillOnInto(repo: Repo, { spec, branches }: RunFacts, now: BranchHeads): Promise<Troubled | undefined> {
  const { branch, merge, source } = spec;
  if (!branches?.branch || !now.branch || !now.into || merge.into === branch) return undefined;
  const gone = new Set(await repo.commitsIn([branches.branch], [now.branch, now.into]));
  for (const commit of await repo.commitsIn([branches.branch], [now.branch])) {
    if (gone.has(commit) || (await repo.isOwnCommit(commit))) continue;
    const message =
      `${commit.slice(0, 10)} was dropped from ${branch}, but ${merge.into} still has it, and Loopyard never rewrites a branch. ` +
      `Take that commit off ${merge.into} too and resume, or just resume to leave it there.`;
    const rebase = shellLine(["git", "-C", sourceName(spec), "rebase", "--onto", branch, branches.branch, merge.into]);
    return { type: "troubled", cause: "branch", message, commands: source.kind === "local" ? [rebase] : [] };
  }
  return undefined;
}
