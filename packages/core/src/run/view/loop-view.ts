import type { GateView, LoopView, PassView } from "../../api/views.ts";
import { oneLine } from "../../text.ts";
import { totalTests } from "../../verdict/index.ts";
import {
  loopBudgetUsd,
  loopSpendUsd,
  type PoolSpends,
  passLimit,
  poolSpends,
  type Spend,
  sharesBudget,
} from "../decide/caps.ts";
import { awaitedApproval, type Step } from "../decide/next-step.ts";
import { isAtGate, type RunFacts } from "../facts/facts.ts";
import type { LoopFacts, PassRecord } from "../facts/loop.ts";
import { agentName, describeCause } from "../work/pass-agent.ts";
import type { Activity } from "../work/protocol.ts";
import { loopBranch, passRef } from "../work/refs.ts";
import { commandSentence, commandView } from "./command.ts";
import { heldBackWarning, landingViews, withLandedTasks } from "./landed-tasks.ts";
import { isSeen, landingSentence } from "./landing.ts";
import { answerTo, wordsTo } from "./person.ts";
import {
  awaitingReviewSentence,
  forgeViews,
  proposedSentence,
  proposingSentence,
  refusalWarnings,
  withRound,
} from "./pull-request.ts";
import { awaitedPick, outracedSentence } from "./race-view.ts";
import { remedyText } from "./remedy.ts";
import { runCommand } from "./run-command.ts";
import { loopScore, passScore, searchSentence } from "./score.ts";

const LARGE_CONTEXT_TOKENS = 100_000;

/** What a view shows that is not among the facts. */
export interface Live {
  now: number;
  spend: Spend;
  activityOf(token: string): Activity | undefined;
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}

/** Whether only the pass's own ref keeps its commit. */
export function isOffBranch({ commit, outcome, aside }: PassRecord): boolean {
  return commit !== undefined && (outcome !== "accepted" || aside === true);
}

function agentView({ agent, cause }: Pick<PassRecord, "agent" | "cause">): Pick<PassView, "agent" | "cause" | "why"> {
  return { agent, cause: cause?.kind, why: cause && describeCause(cause) };
}

export function passView(run: RunFacts, loop: LoopFacts, pass: PassRecord): PassView {
  return {
    number: pass.number,
    mode: pass.mode,
    ...agentView(pass),
    outcome: pass.outcome,
    ending: pass.ending,
    commit: pass.commit ?? null,
    ref: isOffBranch(pass) ? passRef(run.id, loop.name, pass.number) : null,
    title: pass.title ?? null,
    rejection: pass.rejection ?? null,
    remedy: pass.remedy && remedyText(loop.spec, pass.remedy, runCommand(run, "--continue")),
    remarks: pass.undone
      ? [...pass.remarks, "This pass's work was later taken off the loop's branch, since its task was given up."]
      : pass.remarks,
    checks: pass.checks,
    tests: totalTests(pass.checks),
    task: pass.task ?? null,
    tick: pass.tick ?? null,
    score: passScore(loop, pass),
    answer: answerTo(loop, pass),
    filesChanged: pass.filesChanged,
    spendUsd: pass.spendUsd,
    peakContextTokens: pass.peakContextTokens,
    largeContext: pass.peakContextTokens > LARGE_CONTEXT_TOKENS,
    startedAt: iso(pass.startedAt),
    endedAt: iso(pass.endedAt),
    ...(pass.sleptMs && { sleptMs: pass.sleptMs }),
  };
}

export function gateViews({ merge }: RunFacts, loop: LoopFacts): GateView[] {
  return loop.gate.visits.map(({ number, afterPass, startedAt }) => ({
    number,
    afterPass,
    startedAt: iso(startedAt),
    running: merge.attempt !== undefined && merge.generation === number,
  }));
}

export function loopView(
  run: RunFacts,
  loop: LoopFacts,
  step: Step,
  live: Live,
  { lastPasses, poolSpendOf = poolSpends(run, live.spend) }: { lastPasses?: number; poolSpendOf?: PoolSpends } = {},
): LoopView {
  const { attempt, head, role, caps, person } = loop;
  const { lastRead: lastPlan, parked } = loop.plan;
  const working = step.kind === "merge" && isAtGate(run, loop) ? run.merge.attempt : attempt;
  const activity = working && live.activityOf(working.token);
  const command = commandView(activity, live.now);
  const pass = attempt?.work.kind === "pass" ? attempt.work : undefined;
  const resumesAt = step.kind === "await-time" ? step.until : activity?.waitingUntil;
  const checks = head?.checks ?? [];
  const { state, detail } = status(
    run,
    loop,
    step,
    live.now,
    activity && command ? { ...activity, text: commandSentence(command) } : activity,
  );
  return {
    name: loop.name,
    state,
    detail: step.kind === "done" ? detail : withLandedTasks(run, loop, withRound(run, loop, step, detail)),
    command,
    reason: step.kind === "done" || step.kind === "stopped" ? step.reason : null,
    branch: loopBranch(run.id, loop.name),
    base: head?.base ?? null,
    head: head?.commit ?? null,
    landedCommit: loop.gate.inResult ?? null,
    landings: landingViews(run, loop),
    published: isSeen(run, loop),
    ...forgeViews(loop),
    after: [...loop.spec.after, ...loop.waitsFor],
    parent: "parent" in role ? role.parent : null,
    agent: agentName(loop.spec.agent),
    spendUsd: loopSpendUsd(live.spend, loop.name),
    budgetUsd: loopBudgetUsd(run, loop),
    sharedSpendUsd: sharesBudget(loop) ? poolSpendOf(loop) : undefined,
    passesUsed: caps.passesUsed,
    passLimit: passLimit(loop),
    elapsedMs: caps.elapsedMs + (attempt && pass ? live.now - attempt.startedAt - (attempt.sleptMs ?? 0) : 0),
    current:
      attempt && pass
        ? {
            number: pass.number,
            mode: pass.mode,
            ...agentView(pass),
            worker: attempt.worker,
            startedAt: iso(attempt.startedAt),
            ...(attempt.sleptMs && { sleptMs: attempt.sleptMs }),
          }
        : null,
    pausing: person.paused !== undefined && attempt !== undefined,
    resumesAt: resumesAt === undefined ? null : iso(resumesAt),
    awaitingApproval: awaitedApproval(step) ?? null,
    race: loop.spec.race ?? null,
    awaitingPick: awaitedPick(step) ?? null,
    checks,
    tests: totalTests(checks),
    baseTests: totalTests(loop.baseChecks ?? []),
    score: loopScore(loop),
    task: role.kind === "task" ? role.task : (pass?.task ?? lastPlan?.next ?? null),
    plan: lastPlan?.exists ? { total: lastPlan.total, done: lastPlan.done, parked } : null,
    ...wordsTo(run, loop),
    warnings: [
      ...checks.flatMap(({ warning }) => warning ?? []),
      ...(lastPlan?.warnings ?? []),
      ...heldBackWarning(loop),
      ...refusalWarnings(loop),
      ...loop.refusedHosts.values(),
    ],
    passes: loop.passes
      .slice(Math.max(0, loop.passes.length - (lastPasses ?? loop.passes.length)))
      .map((each) => passView(run, loop, each)),
  };
}

function status(
  run: RunFacts,
  loop: LoopFacts,
  step: Step,
  now: number,
  activity?: Activity,
): Pick<LoopView, "state" | "detail"> {
  switch (step.kind) {
    case "done": {
      const search = searchSentence(loopScore(loop));
      if (step.reason === "outraced") return { state: "done", detail: outracedSentence(loop, step) };
      if (step.reason === "proposed") return { state: "done", detail: proposedSentence(loop) };
      if (step.reason === "landed")
        return { state: "done", detail: `${landingSentence(run, loop, "It")}${search ? ` ${search}` : ""}` };
      if (search && step.reason === "already-green") return { state: "done", detail: `Nothing landed. ${search}` };
      return {
        state: "done",
        detail: `Its checks were already green${loop.passes.length > 0 ? "." : ", so nothing was spent."}`,
      };
    }
    case "stopped":
      return { state: "stopped", detail: step.message };
    case "paused":
      if (step.awaits)
        return { state: "paused", detail: `It is paused. ${status(run, loop, step.awaits, now).detail}` };
      return { state: "paused", detail: loop.person.paused ? "It is paused." : "The run is paused." };
    case "busy": {
      // Until its first pass begins, a loop has no agent at work.
      const waiting =
        activity?.waitingUntil !== undefined || (loop.attempt?.work.kind === "baseline" && !loop.gate.failure);
      const { agent, why } = agentView(loop.attempt?.work.kind === "pass" ? loop.attempt.work : {});
      const detail = `${activity?.text ?? "Starting."}${why && activity?.since === undefined ? ` This pass is by ${agent}, ${why}.` : ""}`;
      return { state: waiting ? "waiting" : "running", detail };
    }
    case "merge":
      if (!isAtGate(run, loop)) return { state: "merging", detail: "It waits for the gate." };
      return { state: "merging", detail: `It is at the gate.${activity ? ` ${activity.text}` : ""}` };
    case "propose":
      return { state: "merging", detail: proposingSentence(loop) };
    case "await-review":
      return { state: "waiting", detail: awaitingReviewSentence(loop, step.until, now) };
    case "await-branch":
      return { state: "merging", detail: step.message };
    case "await-approval":
      return { state: "waiting", detail: `It waits for a person to approve ${step.commit.slice(0, 10)}.` };
    case "await-pick":
      return {
        state: "waiting",
        detail: `It is green at ${step.commit.slice(0, 10)}, and waits for a person to pick the race's winner.`,
      };
    case "await-race":
      return { state: "waiting", detail: step.message };
    case "await-loops":
      return { state: "waiting", detail: `It waits for ${oneLine(step.loops.join(", "), 120)}.` };
    case "await-time":
      return { state: "waiting", detail: `${step.message} It tries again at ${iso(step.until).slice(11, 19)} UTC.` };
    default:
      return { state: "waiting", detail: "It waits for its turn." };
  }
}
