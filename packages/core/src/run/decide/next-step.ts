// What a loop does next in its phase.

import type { Provider } from "../../spec/spec.ts";
import type { DecidedPhase } from "../facts/events.ts";
import { branchState, type RunFacts } from "../facts/facts.ts";
import {
  awaitsPlanner,
  isDismissed,
  type LoopFacts,
  type OpenPhase,
  type Outraced,
  type Proposed,
} from "../facts/loop.ts";
import { isOfferShown } from "../facts/proposal.ts";
import { raceGoesOn } from "../facts/race.ts";
import type { Work } from "../facts/slot.ts";
import { followedUntil } from "../pulls/follow.ts";
import { canBeBuiltOn } from "../pulls/stack.ts";
import { agentForPass, agentName } from "../work/pass-agent.ts";
import type { Stop } from "./breakers.ts";
import { answersBeforeLanding } from "./each-task.ts";
import { hasSomethingToLand, mustReadPlan, needsApproval, nextPhase } from "./next-phase.ts";
import { paidTryDelay } from "./provider-wait.ts";
import { dueAudit, dueRescue } from "./rescue.ts";

export type LoopWork = Exclude<Work, { kind: "gate" }>;

export type Step =
  | { kind: "done"; reason: "landed" | "already-green" }
  | ({ kind: "done" } & (Outraced | Proposed))
  | ({ kind: "stopped" } & Stop)
  | { kind: "busy" }
  /** `awaits`: the question that a person can answer meanwhile. */
  | { kind: "paused"; awaits?: Step }
  | { kind: "await-loops"; loops: string[] }
  | { kind: "await-time"; until: number; message: string }
  | { kind: "await-approval"; commit: string }
  | { kind: "await-pick"; commit: string }
  /** The loop waits for other entries of its race. With `commit`, the loop is green and can be picked meanwhile. */
  | { kind: "await-race"; message: string; commit?: string }
  | { kind: "await-branch"; message: string }
  | { kind: "await-gate" }
  | { kind: "split" }
  | { kind: "read-plan" }
  | { kind: "merge" }
  /** The loop has passed the gate, and its pull request has yet to be opened or updated. */
  | { kind: "propose" }
  | { kind: "await-review"; until: number }
  | LoopWork;

/** The paused step. It keeps the question about any commit that waits for a person. */
export function pausedAt(step: Step): Step {
  if (step.kind === "paused") return step;
  return "commit" in step && step.commit ? { kind: "paused", awaits: step } : { kind: "paused" };
}

/** The step that a person has to answer, even if the loop is paused. */
export function questionIn(step: Step | undefined): Step | undefined {
  return (step?.kind === "paused" && step.awaits) || step;
}

export function awaitedApproval(step: Step | undefined): string | undefined {
  const question = questionIn(step);
  return question?.kind === "await-approval" ? question.commit : undefined;
}

interface Surroundings {
  now: number;
  /** The providers that a loop's agents use. */
  providersOf(loop: LoopFacts): Provider[];
  stepOf(loop: string): Step | undefined;
}

export interface Next {
  step: Step;
  /** A change of phase that has yet to be stored. `step` already assumes the new phase. */
  move?: DecidedPhase;
}

export function nextStep(run: RunFacts, loop: LoopFacts, around: Surroundings): Next {
  const { phase } = loop;
  if (loop.attempt) return { step: { kind: "busy" } };
  if (phase.kind === "ended") return { step: stepIn(run, loop, phase) };
  const awaited = isDismissed(loop) ? undefined : awaitedLoops(run, loop, around);
  const move = awaited ? undefined : nextPhase(run, loop, phase);
  return { move, step: unlessHeld(run, loop, awaited ?? stepIn(run, loop, move ?? phase), around) };
}

function awaitedLoops(run: RunFacts, loop: LoopFacts, { stepOf }: Surroundings): Step | undefined {
  const open = [...loop.spec.after, ...loop.waitsFor].filter(
    (name) => stepOf(name)?.kind !== "done" && !canBeBuiltOn(run.loops.get(name)),
  );
  if (open.length === 0) return undefined;
  const stopped = open.find(
    (name) => stepOf(name)?.kind === "stopped" && !raceGoesOn(run, run.loops.get(name)?.spec.race, stepOf),
  );
  if (!stopped) return { kind: "await-loops", loops: open };
  const before = run.loops.get(stopped)?.spec.race ?? stopped;
  return { kind: "stopped", reason: "dependency", message: `It comes after ${before}, which stopped.` };
}

function stepIn(run: RunFacts, loop: LoopFacts, phase: OpenPhase | DecidedPhase): Step {
  switch (phase.kind) {
    case "preparing": {
      if (loop.role.kind === "parent" && !loop.plan.split) return { kind: "split" };
      const { returned: restore, undo } = loop.plan;
      const { shared, head, taken } = loop.proposal;
      const theirs = shared && head && taken && { head, taken };
      return { kind: "baseline", ...(restore && { restore }), ...(undo && { undo }), ...(theirs && { theirs }) };
    }
    case "working":
    case "resolving":
      if (mustReadPlan(loop)) return { kind: "read-plan" };
      return { kind: "pass", number: loop.passes.length + 1, ...nextPass(loop, phase) };
    case "ready":
      return towardsGate(run, loop);
    case "in-review":
      return isOfferShown(loop.proposal)
        ? { kind: "await-review", until: followedUntil(run, loop) }
        : { kind: "propose" };
    case "ended":
      return "message" in phase.end ? { kind: "stopped", ...phase.end } : { kind: "done", ...phase.end };
  }
}

function towardsGate(run: RunFacts, loop: LoopFacts): Step {
  const { head, gate, person } = loop;
  if (!head || !hasSomethingToLand(loop)) return { kind: gate.outdated ? "baseline" : "await-gate" };
  if (needsApproval(loop) && person.approved !== head.commit) return { kind: "await-approval", commit: head.commit };
  const { redBranch } = gate;
  return redBranch?.state === branchState(run)
    ? { kind: "await-branch", message: redBranch.message }
    : { kind: "merge" };
}

type NextPass = Omit<Extract<Work, { kind: "pass" }>, "kind" | "number">;
type AtWork = Extract<OpenPhase, { kind: "working" | "resolving" }>;

function nextPass(loop: LoopFacts, phase: AtWork): NextPass {
  const pass = outOfRoutine(loop, routinePass(loop, phase));
  return { agent: agentName(agentForPass(loop.spec, pass).agent), ...pass };
}

/** A rescue replaces the pass that is due. A replanning or audit pass is inserted before the pass that is due. */
function outOfRoutine(loop: LoopFacts, routine: NextPass): NextPass {
  const { mode, task } = routine;
  if (mode === "plan" && !task) return routine;
  const rescue = mode === "plan" ? undefined : dueRescue(loop, task);
  if (rescue?.kind === "rescue") return { ...routine, cause: rescue };
  const cause = mode === "resolve" ? undefined : (rescue ?? dueAudit(loop));
  // A task's own loop cannot write to the plan file, so its planning pass plans only that task.
  return cause ? { mode: "plan", ...(loop.role.kind === "task" && { task }), cause } : routine;
}

function routinePass(loop: LoopFacts, phase: AtWork): NextPass {
  const { role, plan, spec } = loop;
  const task = role.kind === "task" ? role.task : plan.current?.next;
  if (phase.kind === "resolving" && (phase.owesPass || loop.head?.merging || !task)) return { mode: "resolve" };
  if (answersBeforeLanding(loop)) return { mode: "build" };
  if (role.kind === "planner") return { mode: "plan" };
  if (spec.planner?.when === "each-task" && task && plan.taskPlanFor !== task.id) return { mode: "plan", task };
  if (spec.planner?.when === "start" && plan.current) {
    const first = (!plan.planned && role.kind === "whole") || awaitsPlanner(loop);
    const red = loop.head?.checks.some(({ status }) => status === "red");
    const usedUp = plan.current.open === 0 && red && loop.passes.at(-1)?.mode !== "plan";
    if (first || usedUp || !plan.current.exists) return { mode: "plan" };
  }
  return { mode: "build", task };
}

/** A pause blocks every step that would start something. A provider's delay or a retry blocks only a worker's job. */
function unlessHeld(run: RunFacts, loop: LoopFacts, step: Step, { now, providersOf }: Surroundings): Step {
  if (step.kind === "done" || step.kind === "stopped" || step.kind === "read-plan") return step;
  if (loop.person.paused === "by-name") return pausedAt(step);
  if (step.kind === "await-approval" || step.kind === "await-branch") return step;
  if (loop.person.paused || run.suspended || run.trouble) return { kind: "paused" };
  if (step.kind !== "pass" && step.kind !== "baseline") return step;

  const mayBeDelayed = step.kind === "pass" && Object.keys(run.delays).length > 0;
  const delays = mayBeDelayed ? [...providersOf(loop), "tokens" as const].map((key) => run.delays[key]) : [];
  const retry = loop.retry && { until: loop.retry.at, message: loop.retry.message };
  const paidTry = step.kind === "pass" ? paidTryDelay(run, loop) : undefined;
  const [wait] = [...delays, paidTry, retry]
    .filter((each) => each !== undefined)
    .filter(({ until }) => until > now)
    .sort((a, b) => b.until - a.until);
  return wait ? { kind: "await-time", ...wait } : step;
}
