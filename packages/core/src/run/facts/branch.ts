// How changes to the user's branch change the facts.
import { keptLandings, loseLandings } from "./each-task.ts";
import type { EventOf } from "./events.ts";
import { loopsIn, type RunFacts } from "./facts.ts";
import type { LoopFacts } from "./loop.ts";
import { prepareAgain } from "./phase.ts";
import { outracedBy } from "./race.ts";

/** Records that the user's branch has this result, and so every earlier result. */
export function see(run: RunFacts, tip: string): void {
  const seen = run.unseen.splice(0, run.unseen.findLastIndex((result) => result.tip === tip) + 1);
  for (const { gate } of loopsIn(
    run,
    seen.flatMap(({ loops }) => loops),
  ))
    gate.seen = true;
}

/** The run's result starts again from the user's new head. */
export function rewrite(run: RunFacts, { head, removed, returned, landings }: EventOf<"branch-rewritten">): void {
  const { merge } = run;
  Object.assign(run, { tip: head, unseen: [], upstream: [], takenIn: true, pulled: head });
  run.lastMerge &&= [...run.loops.values()].some(({ name, gate }) => gate.seen && !removed.includes(name))
    ? head
    : undefined;
  run.publication = { commit: head, kind: "published" };
  Object.assign(merge, { suspects: [], overtaken: 0, caughtUp: undefined, rewritten: true });
  if (merge.attempt) merge.attempt.cancel = "killed";
  const gone = loopsIn(run, [...removed, ...returned]);
  merge.voided = [...new Set([...merge.voided, ...gone.map(({ spec }) => spec.name)])];

  for (const loop of run.loops.values()) {
    // A race is open again only if its winner has to land again.
    const winner = outracedBy(loop);
    if (winner && !returned.includes(winner)) continue;
    if (landings) loseLandings(loop, landings);
    if (loop.gate.inResult && !gone.includes(loop)) loop.gate.seen ||= !loop.proposal.pull;
    else prepareAgain(loop, { replant: true });
    if (!removed.includes(loop.name)) continue;
    const which = loop.plan.landings?.length ? "One of its landings" : "Its landing";
    const message = `${which} was taken off ${run.spec.merge.into}, so Loopyard does not land that work again.`;
    loop.halt = { reason: "removed", message };
  }
}

/** The reverted landings' tasks are open again, so the loop stops: going on would bring back what a person removed. */
export function revert(run: RunFacts, loop: LoopFacts, commits: string[]): void {
  const reverted = keptLandings(loop).filter(({ commit }) => commits.includes(commit));
  if (reverted.length === 0) return;
  for (const landing of reverted) landing.removed = true;
  const message = `One of its landings was reverted on ${run.spec.merge.into}, so Loopyard does not land that work again.`;
  loop.halt = { reason: "removed", message };
}
