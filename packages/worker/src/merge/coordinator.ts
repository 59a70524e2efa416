import { failuresOf, type GateOrder, type GateReport, landsEachTask, oneLine } from "@loopyard/core";
import type { Handover, Job } from "../job.ts";
import { ContainerJudges } from "../judge/container-judges.ts";
import { joinUpstream } from "../run-cache/upstream.ts";
import { judgeLanding } from "./landing.ts";
import { stackUp } from "./stack.ts";

/**
 * One try at landing a batch: take in the user's commits, merge the loops, judge the result.
 * The controller decides what is tried next and moves the branch, so this may be killed or repeated at any point.
 */
export async function coordinateMerge(job: Job<GateOrder>): Promise<Handover> {
  const { runCache, order } = job;
  await runCache.catchUp(order);
  const branch = await joinUpstream(runCache, order.tip, order.upstream);
  const { commit, merged, conflicts } = await stackUp(job, branch.commit);
  for (const { loop, paths } of conflicts)
    job.output.say(`${loop} conflicts with the branch in ${oneLine(paths.join(", "))}.`);
  const report = (result: GateReport["result"]): GateReport => {
    if (result.kind !== "nothing-to-land") job.output.say(sentenceFor(result));
    return { kind: "gate", conflicts, judged: result.kind !== "nothing-to-land", result };
  };
  const catchingUp = order.candidates.length === 0 && commit !== order.tip;
  if (merged.length === 0 && !catchingUp) return { report: report({ kind: "nothing-to-land" }) };

  const candidates = merged.map(({ candidate }) => candidate);
  const [first] = candidates;
  // A loop that was left out for a conflict has no say in what is protected.
  const gate = { ...job, order: { ...order, candidates } };
  await using judges = new ContainerJudges(gate, branch.commit);
  const { result, goingOn } = await judgeLanding(gate, judges, commit, candidates);
  if (result.kind === "at-fault") {
    const { failed, ...blame } = result;
    return { report: report(blame), failures: failuresOf(failed) };
  }
  if (result.kind !== "green") return { report: report(result) };
  const { verdict } = result;

  if (order.proposal && first) {
    const { main, stackedOn } = order.proposal;
    // With main merged in, a stacked pull request would show all of main that the pull request below it lacks. So it
    // keeps the loop's own head.
    const head = stackedOn && commit !== branch.commit ? { commit: first.head } : { commit, base: branch.commit };
    const judgedOn = [order.tip, ...branch.takenIn].includes(main) ? main : undefined;
    const checks = verdict.map(({ summary }) => summary);
    job.setups.release(job, commit, [first.name]);
    const push = [first.head, order.tip, ...order.upstream].includes(head.commit) ? undefined : head.commit;
    return { report: report({ kind: "passed", loop: first.name, ...head, main: judgedOn, checks }), verdict, push };
  }

  const landed = merged.map(({ candidate: { name, specName }, commit }, index) => {
    const step = { onto: merged[index - 1]?.commit ?? branch.commit, goesOn: goingOn.includes(name) };
    return { loop: name, commit, ...(landsEachTask(runCache.loopSpec(specName)) && { step }) };
  });
  job.setups.release(
    job,
    commit,
    landed.flatMap(({ loop, step }) => (step?.goesOn ? [] : loop)),
  );
  return { report: report({ kind: "green", commit, landed, takenIn: branch.takenIn }), verdict, push: commit };
}

function sentenceFor(result: Exclude<GateReport["result"], { kind: "nothing-to-land" }>): string {
  switch (result.kind) {
    case "green":
    case "passed":
      return `The gate is green on ${result.commit.slice(0, 10)}.`;
    case "red":
      return "The gate is red with these loops together, so they are tried in smaller batches.";
    case "at-fault":
      return `The gate is red, and ${result.loop} is at fault: ${result.failures.map(({ problem }) => problem).join("; ")}`;
    case "branch-red":
      return result.message;
  }
}
