// What the user is told of a loop that has stopped: why, what was kept, and how to go on.

import { filesLine } from "../../manifest/files-line.ts";
import { oneLine } from "../../text.ts";
import { needsRunBudget } from "../decide/actions.ts";
import type { Stop } from "../decide/breakers.ts";
import { loopBudgetUsd, passLimit, runBudgetUsd } from "../decide/caps.ts";
import { hasFinishedTask } from "../decide/each-task.ts";
import { goalMet } from "../decide/next-phase.ts";
import type { RunFacts } from "../facts/facts.ts";
import { hasWork, type LoopFacts } from "../facts/loop.ts";
import { openPhaseOf } from "../facts/phase.ts";
import type { StopReason } from "../facts/terms.ts";
import { whyNoDraft } from "../pulls/writes.ts";
import { loopBranch } from "../work/refs.ts";
import { SERVICE_FAULT } from "../work/services.ts";
import { landedTasksSentence } from "./landed-tasks.ts";
import { remedyText } from "./remedy.ts";
import { runCommand } from "./run-command.ts";
import { unfinishedSentence } from "./unfinished.ts";

export function stopAdvice(run: RunFacts, loop: LoopFacts, stop: Stop): { message: string; commands: string[] } {
  const { name } = loop;
  const { reason } = stop;
  const { pull, draftAsked } = loop.proposal;
  // The forge has refused the loop's work, so neither a log nor a steer can help.
  const isRefused = reason === "merge-failed" && openPhaseOf(loop).kind === "in-review";
  const mayDraft = run.spec.forge && !pull && !draftAsked && !isRefused && !whyNoDraft(loop);
  const envFiles = envFileAdvice(loop, reason);
  const protection = protectionAdvice(run, loop, reason);
  // Without an edit to the manifest, the loop would only fail in the same way again.
  const needsEdit =
    envFiles !== "" ||
    (loop.refusedHosts.size > 0 && !["budget", "killed", "removed", "closed", "provider-down"].includes(reason));
  const mayNeedEdit = reason === "setup-failed" || reason === "agent-failed";
  const landed = landedTasksSentence(run, loop);
  const lines = [
    stopSentence(name, stop),
    landed,
    (hasWork(loop) || loop.plan.returned) && `Its ${landed ? "other " : ""}work is on ${loopBranch(run.id, name)}.`,
    reason === "removed" &&
      loop.plan.landings?.length &&
      `\`loopyard resume ${name}\` goes on with every task that is open on ${run.spec.merge.into}, including the tasks whose work was removed.`,
    pull?.state === "open" && `Its ${pull.draft ? "draft" : "pull request"} is ${pull.url}`,
    pull?.state === "closed" && `\`loopyard resume ${name}\` opens another pull request, unless you reopen ${pull.url}`,
    reason === "closed" &&
      loop.issue &&
      pull?.state !== "closed" &&
      `The loop can be resumed only once its issue is open and has the label again: ${loop.issue.url}`,
    unfinishedSentence(run.id, loop),
    reason === "blocked" &&
      goalMet(loop) &&
      `Its checks are green, so \`loopyard resume ${name}\` with no new steer accepts the work as it is.`,
    reason === "blocked" &&
      !goalMet(loop) &&
      hasFinishedTask(loop) &&
      `It has ticked its task, so \`loopyard resume ${name}\` with no new steer takes that task's work to the gate as it is.`,
    (needsEdit || mayNeedEdit) &&
      "If you edit the manifest, go on with `run --continue`, since `resume` does not apply the edits.",
    envFiles,
    protection,
  ];
  return {
    message: lines.filter(Boolean).join("\n"),
    commands: [
      ...(isRefused || reason === "closed" ? [] : logCommands(loop, stop)),
      ...(mayDraft ? [`loopyard draft ${name}`] : []),
      ...(needsEdit || mayNeedEdit || protection ? [continueCommand(run)] : []),
      isRefused ? `loopyard resume ${name}` : resumeCommand(run, loop, reason),
    ],
  };
}

/** A kill's message would only repeat its reason. */
export function stopSentence(name: string, { reason, message }: Stop): string {
  return `${name} stopped (${reason})${reason === "killed" ? "." : `: ${message}`}`;
}

export function continueCommand(run: RunFacts): string {
  return runCommand(run, "--continue");
}

function logCommands({ name, passes }: LoopFacts, { reason, message }: Stop): string[] {
  // A pass that the provider turned away has a log, under the number of the pass to come, but no record.
  if (reason === "provider-down") return [];
  // A service may have failed in a baseline, in the last pass, or before the next one began.
  return [`loopyard logs ${name}${message.startsWith(SERVICE_FAULT) ? "" : ` --pass ${passes.length}`}`];
}

/** The work may really need the last change that protection refused. */
function protectionAdvice(run: RunFacts, loop: LoopFacts, reason: StopReason): string {
  if (["killed", "removed", "closed", "provider-down", "setup-failed"].includes(reason)) return "";
  const pass = loop.passes.findLast(({ remedy }) => remedy);
  const remedy = remedyText(loop.spec, pass?.remedy, continueCommand(run));
  if (!pass || !remedy) return "";
  const spent =
    loop.caps.passesUsed >= passLimit(loop) ? "\nThe loop has used its passes, so raise `limits.passes` too." : "";
  const what = pass.remedy?.falsifiedCheck
    ? "failed the negative control"
    : "wanted to change something that is protected";
  return `Pass ${pass.number} ${what}. ${remedy}${spent}`;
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
    `Git ignores ${names} in your checkout, so the loop ran without ${them}. ` +
    `If setup or a check needs ${them}, and the agent may read ${them}, ${edit}:\n  ${filesLine(paths)}`
  );
}

function resumeCommand(run: RunFacts, loop: LoopFacts, reason: StopReason): string {
  const resume = `loopyard resume ${loop.name}${loop.caps.passesUsed >= passLimit(loop) ? " --passes 10" : ""}`;
  if (reason === "budget") {
    return needsRunBudget(run, loop)
      ? `${resume} --run-budget-usd ${Math.ceil(runBudgetUsd(run) * 2)}`
      : `${resume} --budget-usd ${Math.ceil(loopBudgetUsd(run, loop) * 2)}`;
  }
  return ["stuck", "blocked", "merge-failed"].includes(reason)
    ? `loopyard steer ${loop.name} "…" && ${resume}`
    : resume;
}
