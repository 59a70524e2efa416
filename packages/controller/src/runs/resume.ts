import {
  formatUsd,
  InputError,
  type LoopFacts,
  passLimit,
  plural,
  poolSpendUsd,
  type ResumeRequest,
  type Step,
} from "@loopyard/core";
import type { Context } from "../context.ts";
import { keepGoing, loopsNamed, namesOf } from "./control.ts";
import type { Run } from "./run.ts";
import { refuseMissingKeys } from "./submit.ts";

/** Lifts a pause, raises caps, and lets stopped loops go on. */
export function resume(context: Context, run: Run, name: string | undefined, request: ResumeRequest): Promise<string> {
  return run.exclusive(async () => {
    const { passes, budgetUsd, runBudgetUsd, secrets } = request;
    const { steps, state } = run.decide();
    const open = loopsNamed(run, name).filter((loop) => steps.get(loop.name)?.kind !== "done");
    if (open.length === 0 && state === "finished" && run.facts.publication?.kind !== "waiting") {
      return `${name ?? run.id} is done, so there is nothing to resume.`;
    }
    const halted = open.filter((loop) => hasStopped(loop, steps.get(loop.name)));
    const paused = run.facts.suspended || run.facts.trouble !== undefined || open.some((loop) => loop.paused);
    const raises = passes ?? budgetUsd ?? runBudgetUsd;
    const stopped = name === undefined ? revivedWithRun(open, halted, paused && !raises) : halted;
    const [only] = open;
    const onlyStep = only && steps.get(only.name);
    if (name !== undefined && halted.length === 0 && !paused && onlyStep?.kind === "stopped") {
      throw new InputError(
        `${name} goes on by itself once the loop before it lands. ${onlyStep.message} Resume that one.`,
      );
    }

    for (const loop of open) refuseHopeless(run, loop, stopped.includes(loop), request);
    refuseMissingKeys(context, run.facts.spec, { ...run.secrets, ...secrets });
    const where = keepGoing(context, run, secrets);
    const others = open.filter((loop) => !stopped.includes(loop));
    const event = { type: "resumed" as const, raise: { passes, budgetUsd }, runBudgetUsd };
    // Stopped loops first, so that a run which lifts its pause never looks finished in between.
    if (stopped.length > 0) await run.record({ ...event, loops: stopped.map((loop) => loop.name), revive: true });
    await run.record({ ...event, loops: others.map((loop) => loop.name), revive: false });
    return `Resumed ${name === undefined || open.length === 0 ? run.id : namesOf(open)}.${where}`;
  });
}

/** Lifting a pause brings back no stopped loop. A loop that was killed on purpose comes back only if all were. */
function revivedWithRun(open: LoopFacts[], halted: LoopFacts[], onlyUnpausing: boolean): LoopFacts[] {
  const spared = (loop: LoopFacts): boolean => loop.halt?.reason !== "killed";
  if (onlyUnpausing) return [];
  return open.some(spared) ? halted.filter(spared) : halted;
}

function hasStopped(loop: LoopFacts, step: Step | undefined): boolean {
  return loop.halt !== undefined || (step?.kind === "stopped" && step.reason !== "dependency");
}

/** A loop that would stop again at once is not resumed. */
function refuseHopeless(
  run: Run,
  loop: LoopFacts,
  stopped: boolean,
  { passes, budgetUsd, runBudgetUsd }: ResumeRequest,
): void {
  const spent = poolSpendUsd(run.facts, loop, run.spend);
  if (budgetUsd !== undefined && budgetUsd <= spent) {
    throw new InputError(
      `${loop.name} has spent ${formatUsd(spent)}. --budget-usd is its new total, so give more than that.`,
    );
  }
  if (runBudgetUsd !== undefined && runBudgetUsd <= run.spend.totalUsd) {
    throw new InputError(
      `${run.id} has spent ${formatUsd(run.spend.totalUsd)}. --run-budget-usd is its new total, so give more than that.`,
    );
  }
  if (!stopped) return;
  if (!passes && loop.passesUsed >= passLimit(loop) && loop.halt?.reason !== "killed") {
    throw new InputError(
      `${loop.name} has used its ${plural(passLimit(loop), "pass", "passes")}. Allow more with --passes N.`,
    );
  }
  if (loop.halt?.reason !== "budget") return;
  // A run with no budget of its own has the sum of its loops', which grows with them.
  const runBound = loop.halt.scope === "run" && (run.facts.spec.budgetUsd ?? run.facts.raisedBudgetUsd) !== undefined;
  if (runBound ? !runBudgetUsd : !budgetUsd) {
    throw new InputError(
      `${runBound ? run.id : loop.name} is out of money. Raise its budget with ${runBound ? "--run-budget-usd" : "--budget-usd"} N.`,
    );
  }
}
