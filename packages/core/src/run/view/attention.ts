import type { Attention, RunView, StopReason } from "../../api/views.ts";
import { filesLine } from "../../manifest/files-line.ts";
import { oneLine } from "../../text.ts";
import { loopBudgetUsd, passLimit, runBudgetUsd } from "../decide/caps.ts";
import type { Decision } from "../decide/decide.ts";
import type { Step } from "../decide/next-step.ts";
import type { LoopFacts, RunFacts } from "../facts/facts.ts";
import { loopBranch } from "../work/refs.ts";

export function pauseOf(run: RunFacts, { state, steps }: Decision): RunView["pause"] {
  if (state === "finished") return null;
  if (run.trouble) return { cause: run.trouble.cause, message: run.trouble.message };
  if (state !== "paused") return null;
  const red = [...steps.values()].find((step) => step.kind === "await-branch");
  if (red) return { cause: "branch-red", message: red.message };
  if (run.suspended) return { cause: "suspended", message: "The run was interrupted. Nothing is lost." };
  return { cause: "user", message: "The run is paused." };
}

/** Whether the user's own branch has all that landed. */
export function isPublished(run: RunFacts): boolean {
  if (run.tip === run.base) return true;
  if (run.spec.source.kind === "pushed") return run.pulled === run.tip;
  return run.publication?.commit === run.tip && run.publication.kind === "published";
}

/** What needs a person, the most pressing first. */
export function attentionOf(run: RunFacts, decision: Decision): Attention[] {
  if (run.cleaned) return [];
  const items: Attention[] = [];
  const pause = pauseOf(run, decision);
  if (pause) {
    const selfHealing = pause.cause === "branch-red" && !run.suspended;
    items.push({
      kind: "paused",
      loop: null,
      message: pause.message,
      commands: selfHealing ? [] : ["loopyard resume --all"],
    });
  }
  for (const loop of run.loops.values()) {
    const step = decision.steps.get(loop.name);
    if (step) items.push(...loopAttention(run, loop, step));
  }
  const { publication } = run;
  if (!isPublished(run) && run.spec.source.kind === "pushed") {
    const message = "What has landed is on the server.";
    items.push({ kind: "unpublished", loop: null, message, commands: [`loopyard pull ${run.id}`] });
  } else if (publication && publication.kind !== "published" && decision.gate.kind === "idle" && !run.merge.attempt) {
    items.push({ kind: "unpublished", loop: null, message: publication.why, commands: [publication.command] });
  }
  return items;
}

function loopAttention(run: RunFacts, loop: LoopFacts, step: Step): Attention[] {
  const { name } = loop;
  const item = (kind: Attention["kind"], message: string, commands: string[] = []): Attention => ({
    kind,
    loop: name,
    message,
    commands,
  });
  if (step.kind === "done") return [];
  const items = [...loop.refusedHosts.values()].map((message) => item("network", `${name}: ${message}`));
  if (loop.parked.length > 0) {
    items.push(item("parked", `${name} parked: ${oneLine(loop.parked.map(({ title }) => title).join("; "), 400)}`));
  }
  if (step.kind === "await-approval") {
    const commit = step.commit.slice(0, 10);
    const commands = [
      `loopyard diff ${name}`,
      `loopyard approve ${name} --commit ${commit}`,
      `loopyard reject ${name} "…"`,
    ];
    items.unshift(item("approval", `${name} is green and waits for approval of ${commit}.`, commands));
  }
  if (step.kind === "stopped" && step.reason !== "dependency") {
    const kept =
      loop.head && loop.head.commit !== loop.head.base ? `\nIts work is on ${loopBranch(run.id, name)}.` : "";
    const commands = [`loopyard logs ${name} --pass ${loop.passes.length}`, wayOn(run, loop, step.reason)];
    const advice = envFileAdvice(loop, step.reason);
    if (advice) commands.push("loopyard run --new");
    items.unshift(item("stopped", `${name} stopped (${step.reason}): ${step.message}${kept}${advice}`, commands));
  }
  return items;
}

/** Checks that pass on the user's disk and never here often read a file that a clone does not have. */
function envFileAdvice({ spec, head }: LoopFacts, reason: StopReason): string {
  const paths = spec.ignoredEnvFiles ?? [];
  const red = head?.checks.some(({ kind, status }) => status === "red" && kind !== "review" && kind !== "approve");
  const gaveUp = ["stuck", "blocked", "pass-limit", "time-limit"].includes(reason);
  if (paths.length === 0 || !(reason === "setup-failed" || (gaveUp && red))) return "";
  const names = oneLine(new Intl.ListFormat("en-GB").format(paths), 1000);
  const them = paths.length === 1 ? "it" : "them";
  const edit = spec.environment.files ? "add this to the loop's `files`" : "add this line to the loop or to `defaults`";
  return (
    `\nGit ignores ${names} in your checkout, so the loop ran without ${them}. ` +
    `If setup or a check needs ${them}, and the agent may read ${them}, ${edit}, then start a new run:\n  ${filesLine(paths)}`
  );
}

/** The command that lets a stopped loop go on. */
function wayOn(run: RunFacts, loop: LoopFacts, reason: string): string {
  const resume = `loopyard resume ${loop.name}${loop.passesUsed >= passLimit(loop) ? " --passes 10" : ""}`;
  if (reason === "budget") {
    return loop.halt?.scope === "run"
      ? `${resume} --run-budget-usd ${Math.ceil(runBudgetUsd(run) * 2)}`
      : `${resume} --budget-usd ${Math.ceil(loopBudgetUsd(run, loop) * 2)}`;
  }
  return ["stuck", "blocked", "merge-failed"].includes(reason)
    ? `loopyard steer ${loop.name} "…" && ${resume}`
    : resume;
}
