// How the end of an attempt changes the facts.
import { LOST_PASS, type PassReport, type PassResult } from "../work/reports.ts";
import type { EventOf } from "./events.ts";
import { type Attempt, type Lane, type LoopFacts, laneOf, type RunFacts } from "./facts.ts";
import { endGate } from "./gate-ended.ts";

type Ended = EventOf<"attempt-ended">;

/** With the back-off below, about a minute: long enough for an engine to restart. */
const FAULTS_BEFORE_PAUSE = 8;

export function endAttempt(run: RunFacts, event: Ended): void {
  const lane = laneOf(run, event.loop);
  const attempt = lane?.attempt;
  if (!lane || attempt?.token !== event.token) return;
  lane.attempt = undefined;

  const { end } = event;
  if (end.kind === "lost") countFault(run, lane, "Its worker stopped answering.", event.at, false);
  else if ("fault" in end && end.fault) countFault(run, lane, end.fault, event.at, true);
  else lane.faults = 0;

  const loop = run.loops.get(event.loop ?? "");
  if (loop) endLoopAttempt(run, loop, attempt, event);
  else if (end.kind === "overtaken") run.merge.overtaken += 1;
  else if (end.kind === "gate" && !attempt.cancel) endGate(run, attempt, end);
}

function countFault(run: RunFacts, lane: Lane, message: string, at: number, backOff: boolean): void {
  lane.faults += 1;
  if (backOff) lane.retry = { at: at + Math.min(15_000, 500 * 2 ** lane.faults), message };
  if (lane.faults >= FAULTS_BEFORE_PAUSE || /ENOSPC|no space left on device/i.test(message)) {
    run.trouble ??= { cause: "fault", message, at };
  }
}

function endLoopAttempt(run: RunFacts, loop: LoopFacts, attempt: Attempt, event: Ended): void {
  const { end } = event;
  loop.readyAt = event.at;
  loop.carriedUsd += event.spendUsd;
  if (attempt.work.kind === "baseline" && !(end.kind === "baseline" && end.head)) loop.outdated = true;
  if (end.kind === "lost") recordPass(loop, attempt, LOST_PASS, event.at);
  if (end.kind !== "baseline" && end.kind !== "pass") return;

  loop.halt ??= end.halt;
  for (const { host, message } of end.refusedHosts) loop.refusedHosts.set(host, message);
  if (end.head) {
    loop.unmirrored ||= end.head.commit !== (loop.head?.commit ?? end.head.base);
    loop.head = { ...end.head, verdict: attempt.token };
    loop.plan = undefined;
  }
  if (end.kind === "pass") endPass(run, loop, attempt, end, event.at);
  else if (end.head) {
    loop.baseChecks ??= end.head.checks;
    if (loop.setback) Object.assign(loop.setback, { merged: true, conflicts: end.head.merging?.conflicts ?? [] });
  }
}

function endPass(run: RunFacts, loop: LoopFacts, attempt: Attempt, report: PassReport, at: number): void {
  const { delay, refusal, result } = report;
  if (delay) run.delays[delay.provider ?? "tokens"] = { until: delay.until, message: delay.message };
  if (refusal) run.trouble ??= { cause: "provider", message: refusal, at };
  if (!result || attempt.work.kind !== "pass") return;

  recordPass(loop, attempt, result, at);
  loop.elapsedMs += at - attempt.startedAt - report.waitedMs;
  const { mode, task } = attempt.work;
  const kept = result.outcome === "accepted" || result.outcome === "unchanged";
  if (result.outcome === "accepted" && mode !== "plan") loop.changes += 1;
  if (kept && result.tick && result.tick !== "refused") loop.taskDone = true;
  if (result.outcome === "interrupted" || result.ending.kind === "provider") return;

  loop.passesUsed += 1;
  if (kept && loop.setback) loop.setback.answered = true;
  if (mode === "plan") {
    loop.planned = true;
    loop.taskPlanFor = task?.id;
  } else if (result.progress) {
    loop.stall = { passes: 0, parked: 0 };
  } else {
    const passes = loop.stall.taskId === task?.id ? loop.stall.passes + 1 : 1;
    loop.stall = { ...loop.stall, passes, taskId: task?.id };
    if (task && loop.role.kind !== "task" && passes >= loop.spec.limits.stuckAfter) {
      loop.parked.push(task);
      loop.stall = { passes: 0, parked: loop.stall.parked + 1 };
      loop.plan = undefined;
    }
  }
}

function recordPass(loop: LoopFacts, attempt: Attempt, result: PassResult, endedAt: number): void {
  if (attempt.work.kind !== "pass") return;
  const { number, mode, task } = attempt.work;
  const { token, startedAt } = attempt;
  loop.passes.push({ ...result, token, number, mode, task, spendUsd: loop.carriedUsd, startedAt, endedAt });
  loop.carriedUsd = 0;
  loop.unmirrored ||= result.commit !== undefined;
}
