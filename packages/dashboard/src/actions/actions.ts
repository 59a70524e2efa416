// What a person may do to a run or a loop as it stands.
import { type LoopView, plural, type RunSummary, type RunView } from "@loopyard/core";
import { loopPath, runPath } from "../paths.ts";
import type { Action } from "./action.ts";
import type { Field } from "./fields.ts";
import { raiseCaps } from "./raise-caps.ts";

export type { Action, Field };

export function hasEnded({ state }: LoopView): boolean {
  return state === "done" || state === "stopped";
}

export function runActions(run: RunView): Action[] {
  if (run.cleaned) return [];
  const path = runPath(run.id);
  const open = run.loops.filter((loop) => !hasEnded(loop));
  const resume: Action = { label: "Resume all", path: `${path}/resume` };
  if (open.length === 0 && run.state !== "paused") {
    // The loops are named, since resuming a run brings back a killed loop only if no other loop has stopped.
    const loops = run.loops.filter(({ reason }) => reason === "killed").map(({ name }) => name);
    return loops.length > 0 ? [{ ...resume, body: { loops }, tone: "primary" }] : [];
  }
  const actions: Action[] = [];
  if (run.state === "paused") actions.push({ ...resume, tone: "primary" });
  else if (open.some(isHeld)) actions.push(resume);
  if (!open.every(isHeld)) actions.push({ label: "Pause all", path: `${path}/pause` });
  return [...actions, kill(path, "Kill all", `${plural(open.length, "loop")} of ${run.id}`)];
}

function isHeld(loop: LoopView): boolean {
  return loop.state === "paused" || loop.pausing;
}

/** A loop's actions, except those of `useAnswers`, which a page offers only where it shows no other commit. */
export function loopActions(run: RunSummary, loop: LoopView): Action[] {
  if (loop.state === "done") return [];
  const path = loopPath(run.id, loop.name);
  if (loop.state === "stopped") return [...waysOn(run, loop), steer(path, loop)];
  return controls(run, loop, [steer(path, loop), raiseCaps(run, loop)]);
}

/** Pause or resume, and kill. */
export function controls(run: RunSummary, loop: LoopView, between: Action[] = []): Action[] {
  if (hasEnded(loop)) return [];
  const path = loopPath(run.id, loop.name);
  const toggle = isHeld(loop) ? { label: "Resume", path: `${path}/resume` } : { label: "Pause", path: `${path}/pause` };
  return [toggle, ...between, kill(path, "Kill", loop.name)];
}

/** What lets a loop that has stopped go on. */
export function waysOn(run: RunSummary, loop: LoopView): Action[] {
  const path = loopPath(run.id, loop.name);
  if (loop.state !== "stopped" || loop.reason === "dependency") return [];
  const capped = loop.reason === "budget" || loop.passesUsed >= loop.passLimit;
  return [{ ...(capped ? raiseCaps(run, loop) : { label: "Resume", path: `${path}/resume` }), tone: "primary" }];
}

/** The commit that waits for an approval or a pick. */
export function awaitedCommit(loop: LoopView): string | null {
  return loop.awaitingApproval ?? loop.awaitingPick;
}

/** Withdraws a rejection. It is offered for as long as the rejected commit is the loop's latest. */
export function takeBack(path: string, commit: string): Action {
  const text = `${commit.slice(0, 10)} waits for your answer again. A running pass ends at once, and its work is kept aside.`;
  const form = { title: "Take back the rejection?", text };
  return { label: "Take back", path: `${path}/unreject`, body: { commit }, form };
}

export function steer(path: string, loop: LoopView): Action {
  const own = loop.steerFrom ? "" : loop.steer;
  const fields: Field[] = [{ name: "text", label: "Instruction", kind: "text", initial: own ?? "" }];
  const ifEmpty = loop.steerFrom ? `, in place of the steer of ${loop.steerFrom}.` : ". Leave it empty to clear it.";
  const text = `Every pass from the next one on is told this${ifEmpty}`;
  return { label: "Steer", path: `${path}/steer`, form: { title: `Steer ${loop.name}`, text, fields } };
}

function kill(path: string, label: string, what: string): Action {
  const text = "A running pass ends at once. Its work is kept, and a killed loop can be resumed.";
  return { label, path: `${path}/kill`, tone: "danger", form: { title: `Kill ${what}?`, text } };
}
