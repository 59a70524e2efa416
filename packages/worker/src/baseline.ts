// A loop's first verdict: on the base, or for a loop that has commits, on its work merged with the tip.
import { type BaselineOrder, clip, type Head, type Verdict } from "@loopyard/core";
import { ImageError, SetupError } from "@loopyard/sandbox";
import { type Handover, type Job, refusedHostsOf } from "./job.ts";
import { ContainerJudges } from "./judge/container-judges.ts";
import { judgeLoop } from "./judge/verdict.ts";
import { restoreProtected } from "./merge/restore-protected.ts";
import { joinUpstream } from "./run-cache/upstream.ts";

interface Start {
  head: Omit<Head, "checks">;
  verdict: Verdict;
}

export async function takeBaseline(job: Job<BaselineOrder>): Promise<Handover> {
  const { order, runCache } = job;
  const { tip, upstream, rejoin } = order;
  await runCache.catchUp(order);
  const { commit: base } = await joinUpstream(runCache, tip, upstream);
  try {
    const { head, verdict } = rejoin ? await judgeMerged(job, base, rejoin) : await judgeBase(job, base);
    const checks = verdict.map(({ summary }) => summary);
    for (const { label, status } of checks)
      job.output.say(`${rejoin ? "On the merged tree" : "On the base"}, ${label} is ${status}.`);
    const push = [tip, ...upstream].includes(head.commit) ? undefined : head.commit;
    return {
      report: { kind: "baseline", head: { ...head, checks }, refusedHosts: refusedHostsOf(job) },
      verdict,
      push,
    };
  } catch (error) {
    if (!(error instanceof SetupError || error instanceof ImageError)) throw error;
    const output = error instanceof SetupError ? clip(error.output.trim(), 600, "end") : "";
    job.output.say(error.message);
    const halt = { reason: "setup-failed" as const, message: [error.message, output].filter(Boolean).join("\n") };
    return { report: { kind: "baseline", halt, refusedHosts: refusedHostsOf(job) } };
  }
}

async function judgeBase(job: Job<BaselineOrder>, base: string): Promise<Start> {
  const { runCache, order } = job;
  await job.setups.imageFor(job, runCache.loopSpec(order.specName).environment, { commit: base, base }, "none");
  await using judges = new ContainerJudges(job, base, (await runCache.protection(order.specName, base)).files);
  const { verdict } = await judgeLoop(job, judges, {
    commit: base,
    previous: order.scores,
    editedPaths: [],
    ratchet: false,
  });
  return { head: { commit: base, base }, verdict };
}

async function judgeMerged(
  job: Job<BaselineOrder>,
  base: string,
  rejoin: NonNullable<BaselineOrder["rejoin"]>,
): Promise<Start> {
  const { runCache, order } = job;
  const ours = rejoin.head.commit;
  const parents = [ours, base];
  const upToDate = await runCache.repo.isAncestor(base, ours);
  const merged = upToDate
    ? { tree: await runCache.repo.treeOf(ours), conflicts: [] }
    : await runCache.repo.merge(ours, base, { union: runCache.spec.merge.union });
  // The loop may have been resolving an earlier conflict.
  const unresolved = await runCache.repo.filesWithConflictMarkers(merged.tree, rejoin.head.merging?.conflicts ?? []);
  const conflicts = [...new Set([...merged.conflicts, ...unresolved])];
  const tree = rejoin.afresh ? await restoreProtected(job, base, merged.tree, conflicts) : merged.tree;
  const message = `${order.loop}: merge ${runCache.spec.merge.into}\n\nLoopyard-Run: ${order.runId}\nLoopyard-Loop: ${order.loop}\n`;
  const commit =
    upToDate && tree === merged.tree ? ours : await runCache.commit(tree, upToDate ? [ours] : parents, message);
  await using judges = new ContainerJudges(
    job,
    base,
    (await runCache.protection(order.specName, base, conflicts)).files,
  );

  // The branch says which tests exist for a check that the loop has inherited, and for any that a person may have edited.
  const own = rejoin.verdict.filter(({ summary }) => !rejoin.takenIn || summary.kind === "score");
  const needsBranch = rejoin.takenIn || order.inherited.length > 0;
  const onBranch = needsBranch
    ? await judgeLoop(job, judges, {
        commit: base,
        previous: [],
        editedPaths: [],
        ratchet: false,
      })
    : undefined;
  const previous = [...own, ...order.scores, ...(onBranch?.verdict ?? [])];
  const edits = await Promise.all(
    parents.map(async (parent) => runCache.changes(await runCache.repo.treeOf(parent), tree)),
  );
  const editedPaths = edits.flat().map(({ path }) => path);
  const { verdict } = await judgeLoop(job, judges, { commit, previous, editedPaths, ratchet: false });
  return { head: { commit, base, merging: conflicts.length > 0 ? { parents, conflicts } : undefined }, verdict };
}
