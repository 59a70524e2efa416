import type { Provider } from "../../spec/spec.ts";
import { branchState, type LoopFacts, type RunFacts, type Work } from "../facts/facts.ts";
import { type Stop, trippedBreaker } from "./breakers.ts";

export type LoopWork = Exclude<Work, { kind: "gate" }>;

export type Step =
  | { kind: "done"; reason: "landed" | "already-green" }
  | ({ kind: "stopped" } & Stop)
  | { kind: "busy" }
  | { kind: "paused" }
  | { kind: "await-loops"; loops: string[] }
  | { kind: "await-time"; until: number; message: string }
  | { kind: "await-approval"; commit: string }
  | { kind: "await-branch"; message: string }
  | { kind: "await-gate" }
  | { kind: "split" }
  | { kind: "read-plan" }
  | { kind: "merge" }
  | LoopWork;

interface Surroundings {
  now: number;
  /** The providers that a loop's agents use; a `command` agent may use any. */
  providersOf(loop: LoopFacts): Provider[];
  stepOf(loop: string): Step | undefined;
}

/** What a loop does next, from its facts alone. */
export function nextStep(run: RunFacts, loop: LoopFacts, around: Surroundings): Step {
  if (loop.landed) return { kind: "done", reason: "landed" };
  if (loop.attempt) return { kind: "busy" };
  if (loop.halt?.reason === "killed") return { kind: "stopped", ...loop.halt };

  const step = awaitedLoops(loop, around) ?? ownStep(run, loop);
  if (step.kind === "done" || step.kind === "stopped" || step.kind === "read-plan") return step;
  if (loop.paused) return { kind: "paused" };
  if (step.kind === "await-approval" || step.kind === "await-branch") return step;
  if (run.suspended || run.trouble) return { kind: "paused" };
  if (step.kind !== "pass" && step.kind !== "baseline") return step;

  const delays =
    step.kind === "pass" ? [...around.providersOf(loop), "tokens" as const].map((key) => run.delays[key]) : [];
  const retry = loop.retry && { until: loop.retry.at, message: loop.retry.message };
  const wait = [...delays, retry].find((each) => each && each.until > around.now);
  return wait ? { kind: "await-time", ...wait } : step;
}

function awaitedLoops(loop: LoopFacts, { stepOf }: Surroundings): Step | undefined {
  const open = [...loop.spec.after, ...loop.waitsFor].filter((name) => stepOf(name)?.kind !== "done");
  if (open.length === 0) return undefined;
  const stopped = open.find((name) => stepOf(name)?.kind === "stopped");
  if (!stopped) return { kind: "await-loops", loops: open };
  return { kind: "stopped", reason: "dependency", message: `It comes after ${stopped}, which stopped.` };
}

function ownStep(run: RunFacts, loop: LoopFacts): Step {
  const { head, role, setback } = loop;
  const unprepared =
    role.kind === "parent" && !loop.split ? "split" : (!head || setback?.merged === false) && "baseline";
  if (unprepared || !head) {
    const stop = loop.halt ?? (setback && trippedBreaker(loop));
    return stop ? { kind: "stopped", ...stop } : { kind: unprepared || "baseline" };
  }
  if (loop.halt && loop.halt.reason !== "budget" && !goalMet(loop)) return { kind: "stopped", ...loop.halt };
  if (followsPlan(loop) && !loop.plan && !head.merging) return { kind: "read-plan" };

  if (goalMet(loop)) {
    if (head.commit === head.base && role.kind !== "task") return nothingToLand(run, loop);
    if (needsApproval(loop) && loop.approved !== head.commit) return { kind: "await-approval", commit: head.commit };
    const { redBranch } = loop;
    return redBranch?.state === branchState(run)
      ? { kind: "await-branch", message: redBranch.message }
      : { kind: "merge" };
  }
  const stop = trippedBreaker(loop);
  return stop ? { kind: "stopped", ...stop } : { kind: "pass", number: loop.passes.length + 1, ...nextPass(loop) };
}

/** Such a loop never goes to the gate, so it is done only on a tip that its checks have seen. */
function nothingToLand(run: RunFacts, loop: LoopFacts): Step {
  if (loop.outdated) return loop.halt ? { kind: "stopped", ...loop.halt } : { kind: "baseline" };
  const gate = run.merge.attempt?.work;
  if (gate?.kind === "gate" && !gate.guards.includes(loop.name)) return { kind: "await-gate" };
  const partsLanded = loop.waitsFor.some((name) => run.loops.get(name)?.landed);
  return { kind: "done", reason: partsLanded ? "landed" : "already-green" };
}

function followsPlan({ spec, role }: LoopFacts): boolean {
  return spec.plan !== undefined && role.kind !== "task";
}

function needsApproval({ spec, role }: LoopFacts): boolean {
  return role.kind !== "planner" && spec.checks.some(({ kind }) => kind === "approve");
}

function goalMet(loop: LoopFacts): boolean {
  const { head, role, plan, setback } = loop;
  if (!head || head.merging || setback?.answered === false) return false;
  if (loop.rejected?.commit === head.commit) return false;
  if (role.kind === "planner") return loop.planned && plan?.exists === true;
  // The ratchet has seen to it that nothing which was green is red.
  if (role.kind === "task") return loop.taskDone;
  if (followsPlan(loop) && !(plan?.exists && plan.open === 0)) return false;
  // An approval is of some work, so a loop that asks for one is never green before it has done any.
  const changesNeeded = loop.waitsFor.length > 0 ? 0 : Math.max(loop.spec.minPasses, needsApproval(loop) ? 1 : 0);
  const green = head.checks.every(({ id, status }) => status === "green" || loop.tolerated.includes(id));
  return loop.changes >= changesNeeded && green;
}

function nextPass(loop: LoopFacts): Omit<Extract<Work, { kind: "pass" }>, "kind" | "number"> {
  const { role, plan, spec } = loop;
  const task = role.kind === "task" ? role.task : plan?.next;
  if (loop.setback && (!loop.setback.answered || loop.head?.merging || !task)) return { mode: "resolve" };
  if (role.kind === "planner") return { mode: "plan" };
  if (spec.planner?.when === "each-task" && task && loop.taskPlanFor !== task.id) return { mode: "plan", task };
  if (spec.planner?.when === "start" && plan) {
    const first = !loop.planned && role.kind === "whole";
    const red = loop.head?.checks.some(({ status }) => status === "red");
    const usedUp = plan.open === 0 && red && loop.passes.at(-1)?.mode !== "plan";
    if (first || usedUp || !plan.exists) return { mode: "plan" };
  }
  return { mode: "build", task };
}
