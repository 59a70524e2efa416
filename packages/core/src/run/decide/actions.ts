// The events to record when a person pauses or resumes.
import { CapError, InputError } from "../../errors.ts";
import { formatUsd, plural } from "../../text.ts";
import type { Raise, RunEvent } from "../facts/events.ts";
import { isAtGate, type RunFacts, withFollowers } from "../facts/facts.ts";
import { isDismissed, type LoopFacts } from "../facts/loop.ts";
import { openPhaseOf } from "../facts/phase.ts";
import { budgetHolder, outracedBy } from "../facts/race.ts";
import { followAgainEvent, isUnfollowed } from "../pulls/follow.ts";
import { passLimit, poolSpendUsd, type Spend } from "./caps.ts";
import type { Decision } from "./decide.ts";
import { goalMet } from "./next-phase.ts";

export const namesOf = (loops: LoopFacts[]): string[] => loops.map(({ name }) => name);

/** A gate that is judging one of the loops would land it, so that gate is cancelled. */
export function pauseEvent(run: RunFacts, loops: LoopFacts[]): RunEvent {
  return { type: "paused", loops: namesOf(loops), cancelGate: loops.some((loop) => isAtGate(run, loop)) };
}

/**
 * Record these events before resuming some loops of an interrupted run, so that the other loops spend nothing. Loops
 * that come after the chosen loops are not paused.
 */
export function keepOthersPaused(run: RunFacts, { steps }: Decision, chosen: LoopFacts[]): RunEvent[] {
  if (!run.suspended) return [];
  const going = withFollowers(run, chosen);
  const others = [...run.loops.values()].filter(
    (loop) => !going.has(loop) && !/^(done|stopped)$/.test(steps.get(loop.name)?.kind ?? ""),
  );
  return others.length > 0 ? [{ type: "paused", loops: namesOf(others), withRun: true }] : [];
}

interface Resumption extends Raise {
  /** Absent: the whole run. */
  named?: LoopFacts[];
  runBudgetUsd?: number;
}

/** Lifts a pause, raises caps, and lets stopped loops go on. Throws an InputError if that would be of no use. */
export function resumeEvents(
  run: RunFacts,
  decision: Decision,
  spend: Spend,
  request: Resumption,
): { events: RunEvent[]; resumed: LoopFacts[] } {
  const { named, passes, budgetUsd, runBudgetUsd } = request;
  const { steps } = decision;
  const renewed = named?.filter(isUnfollowed) ?? [];
  const open = (named ?? [...run.loops.values()]).filter(
    (loop) => steps.get(loop.name)?.kind !== "done" || renewed.includes(loop),
  );
  const halted = stoppedAmong(open, decision);
  const paused = run.suspended || run.trouble !== undefined || open.some(({ person }) => person.paused);
  const onlyUnpausing = paused && (passes ?? budgetUsd ?? runBudgetUsd) === undefined;
  const stopped = named ? halted : onlyUnpausing ? [] : revivedWithRun(open, halted);
  const [first] = open;
  const firstStep = first && steps.get(first.name);
  if (named && halted.length === 0 && !paused && firstStep?.kind === "stopped") {
    throw new InputError(
      `${first?.name} goes on by itself once the loop before it lands. ${firstStep.message} Resume that earlier loop instead.`,
    );
  }
  for (const loop of open) refuseHopeless(run, loop, spend, stopped.includes(loop), request);

  const freed = [...run.loops.values()].filter((loop) => !open.includes(loop) && isFreedBy(run, loop, open, request));
  const others = open.filter((loop) => !stopped.includes(loop));
  const event = { type: "resumed" as const, raise: { passes, budgetUsd }, runBudgetUsd };
  const events: RunEvent[] = [
    ...(named ? keepOthersPaused(run, decision, [...open, ...freed]) : []),
    ...renewed.map(followAgainEvent),
    // Stopped loops first, so that a run which lifts its pause never looks finished in between.
    ...(stopped.length > 0 ? [{ ...event, ...revival(stopped) }] : []),
    ...(freed.length > 0 ? [{ ...event, ...revival(freed), raise: {} }] : []),
    { ...event, loops: namesOf(others), revive: false },
  ];
  return { events, resumed: [...open, ...freed] };
}

/** A green loop gets another pass if a person has steered it since its last pass, so that the steer is not ignored. */
function revival(loops: LoopFacts[]): { loops: string[]; revive: true; owePass: string[] } {
  const steered = loops.filter(
    ({ person, halt }) => person.steerIsNew && (halt?.reason === "blocked" || halt?.reason === "closed"),
  );
  return { loops: namesOf(loops), revive: true, owePass: namesOf(steered) };
}

/** The loops that have stopped for a reason of their own, and not because a loop that they wait for stopped. */
export function stoppedAmong(loops: LoopFacts[], { steps }: Decision): LoopFacts[] {
  return loops.filter(({ name, halt }) => {
    const step = steps.get(name);
    return halt !== undefined || (step?.kind === "stopped" && step.reason !== "dependency");
  });
}

/**
 * The stopped loops that go on when the whole run is resumed. A killed loop goes on only if a person ended every open
 * loop. A loop whose landing was removed, or that was closed on the forge, has to be resumed by name.
 */
export function revivedWithRun(open: LoopFacts[], halted: LoopFacts[]): LoopFacts[] {
  const all = open.every(isDismissed);
  return halted.filter((loop) => !isDismissed(loop) || (all && loop.halt?.reason === "killed"));
}

/** A run with no budget of its own has the sum of its loops' budgets, which grows when one of them is raised. */
function hasOwnBudget(run: RunFacts): boolean {
  return (run.spec.budgetUsd ?? run.raisedBudgetUsd) !== undefined;
}

/** Whether the loop was stopped by the very budget that is being raised for the others. */
function isFreedBy(run: RunFacts, loop: LoopFacts, others: LoopFacts[], request: Resumption): boolean {
  if (loop.halt?.reason !== "budget" || loop.gate.inResult || outracedBy(loop)) return false;
  if (loop.halt.scope === "run")
    return (request.runBudgetUsd ?? (hasOwnBudget(run) ? undefined : request.budgetUsd)) !== undefined;
  return (
    request.budgetUsd !== undefined && others.some((other) => budgetHolder(run, other) === budgetHolder(run, loop))
  );
}

/** A loop that would stop again at once is not resumed. */
function refuseHopeless(run: RunFacts, loop: LoopFacts, spend: Spend, stopped: boolean, request: Resumption): void {
  const { passes, budgetUsd, runBudgetUsd } = request;
  const spent = poolSpendUsd(run, loop, spend);
  if (budgetUsd !== undefined && budgetUsd <= spent) {
    const problem = `${loop.name} has spent ${formatUsd(spent)}.`;
    throw new CapError(
      { name: "budgetUsd", problem },
      "--budget-usd is the loop's new total budget, so give more than it has spent.",
    );
  }
  if (runBudgetUsd !== undefined && runBudgetUsd <= spend.totalUsd) {
    const problem = `${run.id} has spent ${formatUsd(spend.totalUsd)}.`;
    throw new CapError(
      { name: "runBudgetUsd", problem },
      "--run-budget-usd is the run's new total budget, so give more than it has spent.",
    );
  }
  if (!stopped) return;
  const needsNoPass =
    isDismissed(loop) || openPhaseOf(loop).kind === "in-review" || (loop.halt?.reason === "blocked" && goalMet(loop));
  if (!passes && loop.caps.passesUsed >= passLimit(loop) && !needsNoPass) {
    const problem = `${loop.name} has used its ${plural(passLimit(loop), "pass", "passes")}.`;
    throw new CapError({ name: "passes", problem }, "Allow more with --passes N.");
  }
  if (loop.halt?.reason !== "budget") return;
  const runBound = needsRunBudget(run, loop);
  if (runBound ? !runBudgetUsd : !budgetUsd) {
    throw new CapError(
      { name: runBound ? "runBudgetUsd" : "budgetUsd", problem: `${runBound ? run.id : loop.name} is out of money.` },
      `Raise its budget with ${runBound ? "--run-budget-usd" : "--budget-usd"} N.`,
    );
  }
}

/** Whether the loop ran out of the run's own budget. If not, it is the loop's budget that `resume` has to raise. */
export function needsRunBudget(run: RunFacts, { halt }: LoopFacts): boolean {
  return halt?.scope === "run" && hasOwnBudget(run);
}
