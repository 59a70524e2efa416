// What a person may do to a run or a loop as it stands.
import { formatUsd, type LoopView, plural, type RunSummary, type RunView } from "@loopyard/core";
import { loopPath, runPath } from "../paths.ts";

export interface Field {
  /** The key in the request's body. */
  name: string;
  label: string;
  kind: "text" | "count" | "dollars";
  hint?: string;
  initial?: string | number;
  required?: boolean;
}

export interface Action {
  label: string;
  path: string;
  body?: object;
  tone?: "primary" | "danger";
  /** Asked before the request is sent. */
  form?: { title: string; text: string; fields?: Field[] };
}

export function hasEnded({ state }: LoopView): boolean {
  return state === "done" || state === "stopped";
}

export function runActions(run: RunView): Action[] {
  if (run.state === "finished" || run.cleaned) return [];
  const path = runPath(run.id);
  const open = run.loops.filter((loop) => !hasEnded(loop));
  const isHeld = (loop: LoopView): boolean => loop.state === "paused" || loop.pausing;
  const actions: Action[] = [];
  if (run.state === "paused" || open.some(isHeld)) {
    actions.push({ label: "Resume all", path: `${path}/resume`, tone: run.state === "paused" ? "primary" : undefined });
  }
  if (!open.every(isHeld)) actions.push({ label: "Pause all", path: `${path}/pause` });
  return [...actions, kill(path, "Kill all", `${plural(open.length, "loop")} of ${run.id}`)];
}

export function loopActions(run: RunSummary, loop: LoopView): Action[] {
  if (loop.state === "done") return [];
  const path = loopPath(run.id, loop.name);
  if (loop.state === "stopped") return [...waysOn(run, loop), steer(path, loop)];
  return [...waysOn(run, loop), ...controls(run, loop, [steer(path, loop), raiseCaps(run, loop)])];
}

/** Pause or resume, and kill. */
export function controls(run: RunSummary, loop: LoopView, between: Action[] = []): Action[] {
  if (hasEnded(loop)) return [];
  const path = loopPath(run.id, loop.name);
  const held = loop.state === "paused" || loop.pausing;
  const toggle = held ? { label: "Resume", path: `${path}/resume` } : { label: "Pause", path: `${path}/pause` };
  return [toggle, ...between, kill(path, "Kill", loop.name)];
}

/** What lets a loop that needs a person go on. */
export function waysOn(run: RunSummary, loop: LoopView): Action[] {
  const path = loopPath(run.id, loop.name);
  const commit = loop.awaitingApproval ?? loop.awaitingPick;
  if (commit) {
    const reason: Field = { name: "text", label: "Reason", kind: "text", required: true };
    const form = { title: `Reject the work of ${loop.name}`, text: "Its next pass is told why.", fields: [reason] };
    const [label, route] = loop.awaitingApproval ? ["Approve", "approve"] : ["Pick", "pick"];
    return [
      { label, path: `${path}/${route}`, body: { commit }, tone: "primary" },
      { label: "Reject", path: `${path}/reject`, body: { commit }, form },
    ];
  }
  if (loop.state !== "stopped" || loop.reason === "dependency") return [];
  const capped = loop.reason === "budget" || loop.passesUsed >= loop.passLimit;
  return [{ ...(capped ? raiseCaps(run, loop) : { label: "Resume", path: `${path}/resume` }), tone: "primary" }];
}

export function steer(path: string, loop: LoopView): Action {
  const fields: Field[] = [{ name: "text", label: "Instruction", kind: "text", initial: loop.steer ?? "" }];
  const text = "Every pass from the next one on is told this. Leave it empty to clear it.";
  return { label: "Steer", path: `${path}/steer`, form: { title: `Steer ${loop.name}`, text, fields } };
}

function kill(path: string, label: string, what: string): Action {
  const text = "A pass in hand ends at once. Its work is kept, and a killed loop can be resumed.";
  return { label, path: `${path}/kill`, tone: "danger", form: { title: `Kill ${what}?`, text } };
}

function raiseCaps(run: RunSummary, loop: LoopView): Action {
  const spent = (of: LoopView | RunSummary): string =>
    `${formatUsd(of.spendUsd)} of ${formatUsd(of.budgetUsd)} is spent. Give the new total.`;
  const shared = `The entries of ${loop.race} share ${formatUsd(loop.budgetUsd)}. Give their new total.`;
  const fields: Field[] = [
    {
      name: "passes",
      label: "More passes",
      kind: "count",
      hint: `${loop.passesUsed} of ${loop.passLimit} are used.`,
      initial: loop.passesUsed >= loop.passLimit ? 10 : undefined,
    },
    { name: "budgetUsd", label: "Loop budget in dollars", kind: "dollars", hint: loop.race ? shared : spent(loop) },
    { name: "runBudgetUsd", label: "Run budget in dollars", kind: "dollars", hint: spent(run) },
  ];
  const text = "An empty field leaves its cap alone. A loop that is paused or stopped goes on.";
  const form = { title: `Raise the caps of ${loop.name}`, text, fields };
  return { label: "Raise caps", path: `${loopPath(run.id, loop.name)}/resume`, form };
}
