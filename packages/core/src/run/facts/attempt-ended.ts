// How the end of an attempt changes the facts.

import { type BaselineReport, type Head, LOST_PASS, type PassReport, type PassResult } from "../work/reports.ts";
import { noteRejoined } from "./each-task.ts";
import type { Consequences, EventOf } from "./events.ts";
import { type RunFacts, slotOf } from "./facts.ts";
import { consequencesInFormat1 } from "./format-1.ts";
import { endGate } from "./gate-ended.ts";
import { isRejected, type LoopFacts, stallAt } from "./loop.ts";
import { delay } from "./outage.ts";
import { atWork, unready } from "./phase.ts";
import type { Attempt } from "./slot.ts";

type Ended = EventOf<"attempt-ended"> & { decided: Consequences };

export function endAttempt(run: RunFacts, stored: EventOf<"attempt-ended">): void {
  const slot = slotOf(run, stored.loop);
  const attempt = slot?.attempt;
  if (!slot || attempt?.token !== stored.token) return;
  const event: Ended = { ...stored, decided: stored.decided ?? consequencesInFormat1(run, stored) };
  slot.attempt = undefined;

  const { end, decided, at } = event;
  const message = end.kind === "lost" ? "Its worker stopped answering." : "fault" in end && end.fault;
  slot.faults = message ? slot.faults + 1 : 0;
  if (message && decided.retryAt !== undefined) slot.retry = { at: decided.retryAt, message };
  if (message && decided.pauseRun) run.trouble ??= { cause: "fault", message, at };

  const loop = run.loops.get(event.loop ?? "");
  if (loop) {
    endLoopAttempt(run, loop, attempt, event);
    // Format 1 had no limit on passes that are cut short, so its events must not count towards today's limit.
    if (!stored.decided) loop.caps.cutShort = undefined;
  } else if (end.kind === "overtaken") run.merge.overtaken += 1;
  else if (end.kind === "gate" && !attempt.cancel) endGate(run, attempt, end);
}

function endLoopAttempt(run: RunFacts, loop: LoopFacts, attempt: Attempt, event: Ended): void {
  const { end } = event;
  const start = loop.head?.commit;
  loop.readyAt = event.at;
  loop.caps.carriedUsd += event.spendUsd;
  if (attempt.work.kind === "baseline" && !(end.kind === "baseline" && end.head)) loop.gate.outdated = true;
  if (end.kind === "lost") recordPass(loop, attempt, { ...LOST_PASS, start }, event.at);
  if (end.kind !== "baseline" && end.kind !== "pass") return;

  for (const { host, message } of end.refusedHosts) loop.refusedHosts.set(host, message);
  if (end.head) {
    loop.unmirrored ||= end.head.commit !== (loop.head?.commit ?? end.head.base);
    if (end.kind === "pass") noteReviews(loop, end.head);
    else carryRejection(loop, end.head);
    // With the spread first, V8 would give each loop's head a shape of its own, and read every one slowly.
    loop.head = { verdict: attempt.token, ...end.head };
    loop.plan.current = undefined;
    if (attempt.work.kind === "baseline") noteRejoined(loop, attempt.work);
    if (attempt.work.kind === "baseline" && attempt.work.theirs) loop.proposal.taken = attempt.work.theirs.head;
  }
  if (end.kind === "pass") endPass(run, loop, attempt, end, event, start);
  else if (!attempt.superseded) endBaseline(loop, end);
}

/** Call this before setting the loop's new head. A pass that changed nothing may have run no review. */
function noteReviews(loop: LoopFacts, { commit, checks }: Head): void {
  const before = commit === loop.head?.commit ? loop.reviewsPassed : [];
  loop.reviewsPassed = checks
    .filter(({ kind }) => kind === "review")
    .filter(({ status, label }) => status === "green" || (status === "pending" && before.includes(label)))
    .map(({ label }) => label);
}

/** Call this before setting the loop's new head. Work that a person rejected stays rejected on a new base. */
function carryRejection(loop: LoopFacts, { commit, base }: Head): void {
  if (loop.person.rejected && isRejected(loop) && commit !== base) loop.person.rejected.commit = commit;
}

function endBaseline(loop: LoopFacts, { head, halt }: BaselineReport): void {
  loop.halt ??= halt;
  if (!head) return;
  loop.baseChecks ??= head.checks;
  const { gate } = loop;
  if (gate.failure || head.merging)
    gate.failure = { failures: gate.failure?.failures ?? [], conflicts: head.merging?.conflicts ?? [] };
  if (loop.phase.kind === "preparing")
    loop.phase = atWork(loop, gate.failure !== undefined || loop.phase.owesPass === true);
  else unready(loop);
}

function endPass(
  run: RunFacts,
  loop: LoopFacts,
  attempt: Attempt,
  report: PassReport,
  { at, decided, spendUsd }: Ended,
  start: string | undefined,
): void {
  const { refusal, result } = report;
  const { caps, plan, phase } = loop;
  loop.halt ??= report.halt;
  noteDelay(run, loop, attempt, report, spendUsd > 0);
  if (refusal) run.trouble ??= { cause: "provider", message: refusal, at };
  if (!result || attempt.work.kind !== "pass") return;

  recordPass(loop, attempt, { ...result, start }, at);
  caps.elapsedMs += at - attempt.startedAt - report.waitedMs - (attempt.sleptMs ?? 0);
  const { mode, task, cause } = attempt.work;
  const kept = result.outcome === "accepted" || result.outcome === "unchanged";
  if (result.outcome === "accepted" && mode !== "plan") loop.changes += 1;
  if (kept && result.tick && result.tick !== "refused") plan.taskDone = true;
  if (result.outcome === "interrupted" || result.ending.kind === "provider") return;

  caps.passesUsed += 1;
  // A pass that is dropped for its score still counts as the pass that was owed. A replanning or audit pass does not.
  if ((kept || result.outcome === "dropped") && "owesPass" in phase && !(mode === "plan" && cause))
    phase.owesPass = false;
  if (mode === "plan") {
    plan.planned = true;
    if (cause?.kind !== "audit") plan.taskPlanFor = (cause?.kind === "replan" ? cause.task : task)?.id;
    if (cause?.kind === "replan") caps.stall.replanned = cause.step;
  } else if (result.progress) {
    caps.stall = { passes: 0, parked: 0 };
  } else if (task && decided.park) {
    plan.parked.push(task);
    plan.current = undefined;
    caps.stall = { passes: 0, parked: caps.stall.parked + 1 };
  } else {
    const before = stallAt(loop, task);
    caps.stall = { ...before, passes: before.passes + 1, taskId: task?.id };
  }
}

function noteDelay(run: RunFacts, { caps }: LoopFacts, attempt: Attempt, report: PassReport, paid: boolean): void {
  const before = report.result?.progress ? undefined : caps.cutShort;
  if (!report.delay) {
    if (report.result && report.result.outcome !== "interrupted") caps.cutShort = undefined;
    return;
  }
  const { provider, until, message, asked } = report.delay;
  delay(run, provider ?? "tokens", { until, message, asked });
  const ms = (before?.ms ?? 0) + Math.max(0, until - attempt.startedAt - (attempt.sleptMs ?? 0));
  caps.cutShort = {
    passes: (before?.passes ?? 0) + 1,
    ms,
    lastStartedAt: attempt.startedAt,
    paid,
    provider,
    message,
    asked,
  };
}

function recordPass(loop: LoopFacts, attempt: Attempt, result: PassResult & { start?: string }, endedAt: number): void {
  if (attempt.work.kind !== "pass") return;
  const { number, mode, task, agent, cause } = attempt.work;
  const { token, startedAt, sleptMs } = attempt;
  loop.passes.push({
    ...result,
    token,
    number,
    mode,
    task,
    ...(agent && { agent }),
    ...(cause && { cause }),
    spendUsd: loop.caps.carriedUsd,
    startedAt,
    endedAt,
    ...(sleptMs && { sleptMs }),
  });
  loop.caps.carriedUsd = 0;
  loop.unmirrored ||= result.commit !== undefined;
}
