// How a gate's report changes the facts.
import type { GateReport } from "../work/reports.ts";
import { type Attempt, branchState, type LoopFacts, type RunFacts, type Setback } from "./facts.ts";

export function endGate(run: RunFacts, attempt: Attempt, { result, conflicts, judged }: GateReport): void {
  const { merge } = run;
  for (const { loop, paths } of conflicts) sendBack(run.loops.get(loop), { conflicts: paths, failures: [] });
  if (judged) merge.gateRuns += 1;
  merge.overtaken = 0;

  switch (result.kind) {
    case "green":
      land(run, attempt, result);
      return;
    case "red":
      merge.suspects = result.loops;
      return;
    case "at-fault":
      sendBack(run.loops.get(result.loop), { conflicts: [], failures: result.failures });
      break;
    case "branch-red": {
      const loop = run.loops.get(result.loop ?? "");
      if (loop) loop.redBranch = { state: result.state, message: result.message };
      break;
    }
  }
  merge.suspects = [];
  merge.caughtUp = result.kind === "branch-red" ? result.state : branchState(run);
}

function land(run: RunFacts, { token, work }: Attempt, result: Extract<GateReport["result"], { kind: "green" }>): void {
  const { merge } = run;
  run.tip = result.commit;
  run.upstream = run.upstream.filter((head) => !result.takenIn.includes(head));
  merge.verdict = token;
  for (const { loop: name, commit } of result.landed) {
    const loop = run.loops.get(name);
    if (loop) loop.landed ??= commit;
  }
  const guards = new Set(work.kind === "gate" ? work.guards : []);
  for (const loop of run.loops.values()) loop.outdated ||= !guards.has(loop.name);
  merge.suspects = merge.suspects.filter((name) => !run.loops.get(name)?.landed);
}

function sendBack(loop: LoopFacts | undefined, setback: Setback): void {
  if (!loop) return;
  loop.setback = { ...setback, merged: false, answered: false };
  for (const { id, mayBeRed } of setback.failures) {
    if (!loop.inherited.includes(id)) loop.inherited = [...loop.inherited, id];
    loop.tolerated = [...loop.tolerated.filter((each) => each !== id), ...(mayBeRed ? [id] : [])];
  }
  if (loop.role.kind !== "task") return;
  loop.promised ??= loop.head?.verdict;
  // What verified the tick saw the work before the merge, so the task has to be ticked again.
  if (loop.passes.some(({ tick }) => tick === "verified")) loop.taskDone = false;
}
