// Decides whether a pass's snapshot is rejected or kept, and with which verdict.

import {
  type CheckResult,
  type Head,
  landsEachTask,
  madeProgress,
  oneLine,
  type PassOrder,
  type PassOutcome,
  type PassResult,
  type Remedy,
  type Tick,
  type Verdict,
} from "@loopyard/core";
import { remedyForResults, type Violation } from "@loopyard/runners";
import { SetupError } from "@loopyard/sandbox";
import type { Session } from "../agent/session.ts";
import type { Job } from "../job.ts";
import type { Judges } from "../judge/judges.ts";
import { isOtherwiseGreen, negativeControl } from "../judge/negative-control.ts";
import { violationsOf } from "../judge/protection.ts";
import { judgeLoopAndTasks } from "../judge/recheck.ts";
import { checksOf, isGreen, isRegressed, type Judgement } from "../judge/verdict.ts";
import { challengeBest, notGreen } from "./beat-best.ts";
import { vetPlan } from "./plan-edit.ts";
import type { PreparedPass } from "./prepare.ts";
import { isReview, type Review, review } from "./review.ts";
import { verifyTick } from "./tick.ts";

const KEEP_TESTS =
  "An edited test must still pass as it was on the base. Mend the code; if the old test is wrong, write why to the file $LOOPYARD_BLOCKED_FILE.";
const LET_TESTS_FAIL =
  "Code must pass its tests by being right. Remove any code that stops the tests from detecting a wrong result, even if an earlier pass put it in.";

export interface Assessment {
  outcome: PassOutcome;
  /** What is committed. */
  tree: string;
  rejection?: string;
  remedy?: Remedy;
  verdict: Verdict;
  /** The results of the task's own checks, which apply to this pass alone. */
  extra: CheckResult[];
  /** Conflicts that are still open. */
  conflicts: string[];
  tick?: Tick;
  comparison?: PassResult["comparison"];
  progress: boolean;
  remarks: string[];
  reviews: Review[];
}

export function unjudged(outcome: PassOutcome, tree: string, more: Partial<Assessment> = {}): Assessment {
  return { outcome, tree, verdict: [], extra: [], conflicts: [], progress: false, remarks: [], reviews: [], ...more };
}

export async function assess(
  job: Job<PassOrder>,
  judges: Judges,
  prepared: PreparedPass,
  session: Session,
  snapshot: string,
): Promise<Assessment> {
  const { runCache, order } = job;
  const { start, protection, task } = prepared;
  const spec = runCache.loopSpec(order.specName);
  const plan = await vetPlan(job, snapshot);
  const remarks = [...plan.remarks];
  const changes = await runCache.changes(start, plan.tree);
  const violations = await violationsOf(runCache, protection, {
    base: order.head.base,
    before: start,
    after: plan.tree,
  });
  if (violations.length > 0) {
    const remedy = protection.remedyFor(violations);
    return unjudged("tampered", snapshot, { rejection: inOneLine(violations), remedy, remarks });
  }

  const editedPaths = changes.map(({ path }) => path);
  const worked = editedPaths.some((path) => path !== spec.plan?.file);
  // The pass's real commit names the outcome in its message, so a draft commit is judged instead.
  const draft = `${order.loop} pass ${order.number}`;
  const commit = changes.length > 0 ? await runCache.commit(plan.tree, [order.head.commit], draft) : order.head.commit;
  const judgement: Judgement =
    changes.length > 0
      ? await judgeLoopAndTasks(job, judges, { commit, previous: order.verdict, editedPaths, ratchet: true })
      : { verdict: await secondLook(job, judges, remarks), regressions: [] };
  let verdict = worked ? judgement.verdict : withFailedControls(judgement.verdict, order.verdict);
  const regression = oneLine(judgement.regressions.join("; "), 600);
  if (isRegressed(job, judgement)) {
    if (judgement.masksFailure) remarks.push(KEEP_TESTS);
    return unjudged("regressed", plan.tree, {
      rejection: regression,
      remedy: remedyForResults(verdict),
      verdict,
      remarks,
    });
  }

  const challenge = worked ? await challengeBest(job, judges, commit, verdict) : undefined;
  verdict = challenge?.verdict ?? verdict;
  const comparison = challenge?.comparison;
  if (challenge?.shortfall)
    return unjudged("dropped", plan.tree, { rejection: challenge.shortfall, verdict, comparison, remarks });

  const claim = plan.ticked && task ? await verifyTick(job, judges, task, commit, regression) : undefined;
  if (claim?.remark) remarks.push(claim.remark);
  const ticked = claim !== undefined && claim.tick !== "refused";
  if (ticked && !worked) remarks.push("The task was ticked with no other change.");
  const tree = plan.ticked && !ticked ? await plan.untickedTree() : plan.tree;
  const conflicts = await openConflicts(job, order.head, tree, editedPaths, session);
  const reviews = claim?.reviews ?? [];

  const finished = plan.complete && tree === plan.tree && conflicts.length === 0 && (worked || !order.search);
  const leavesForGate =
    mayLandTask(job, ticked) || (order.role.kind !== "task" && finished && isOtherwiseGreen(job, verdict));
  if (leavesForGate && conflicts.length === 0) {
    const controlled = await negativeControl(job, judges, commit, verdict);
    if (controlled.rejection)
      return unjudged("tampered", plan.tree, { ...controlled, remarks: [...remarks, LET_TESTS_FAIL], reviews });
    verdict = controlled.verdict;
  }
  if (finished && session.halt?.kind !== "delay" && session.halt?.kind !== "account") {
    verdict = await withReviews(job, verdict, tree, reviews);
  }
  const rejection = challenge && notGreen(verdict);
  if (rejection) return unjudged("dropped", tree, { rejection, verdict, comparison, remarks, reviews });
  const changed = tree !== start || (order.head.merging !== undefined && conflicts.length === 0);
  const progress = ticked || challenge !== undefined || (worked && madeProgress(order.verdict, verdict));
  const outcome = changed ? "accepted" : "unchanged";
  return {
    outcome,
    tree,
    remedy: remedyForResults([...verdict, ...(claim?.results ?? [])]),
    verdict,
    extra: claim?.results ?? [],
    conflicts,
    tick: claim?.tick,
    comparison,
    progress,
    remarks,
    reviews,
  };
}

/**
 * Whether the pass may send a task to the gate. A tick is enough, even with checks still red. So is a pass that mends a
 * task which was already on its way there.
 */
function mayLandTask({ runCache, order }: Job<PassOrder>, ticked: boolean): boolean {
  const { role, mode, task, rejected, verdict } = order;
  if (role.kind !== "task")
    return landsEachTask(runCache.loopSpec(order.specName)) && (ticked || (mode !== "plan" && !task));
  const wasOnItsWay = rejected !== undefined || verdict.some(({ summary }) => summary.control || summary.failedControl);
  return ticked || mode === "resolve" || wasOnItsWay;
}

/** Keeps earlier failures of the negative control: a pass that edits only the plan has removed no cheat. */
function withFailedControls(verdict: Verdict, previous: Verdict): Verdict {
  return verdict.map(
    (result) => previous.find(({ summary }) => summary.id === result.summary.id && summary.failedControl) ?? result,
  );
}

function inOneLine(violations: Violation[]): string {
  const named = violations.slice(0, 5).map(({ path, why }) => `${path}: ${why}`);
  return oneLine([...named, ...(violations.length > 5 ? [`and ${violations.length - 5} more`] : [])].join("; "), 1_000);
}

/** Nothing changed, so the verdict stands, unless only a flaky check or another tree's setup was holding the loop up. */
async function secondLook(job: Job<PassOrder>, judges: Judges, remarks: string[]): Promise<Verdict> {
  const { verdict: previous, head } = job.order;
  const red = previous.filter(({ summary }) => summary.status === "red");
  if (red.length === 0 || red.some(({ summary }) => summary.kind === "review" || summary.failedControl))
    return previous;
  const subject = { commit: head.commit, previous, editedPaths: [], ratchet: false };
  // A second try would only let a noisy score, or a guess at the hidden tests, get lucky.
  const mayBeFlaky = red.every(({ summary }) => summary.kind === "command");
  if (!mayBeFlaky && !(await restsOnGuess(job))) return previous;
  const { verdict } = await judgeLoopAndTasks(job, judges, subject);
  if ((!mayBeFlaky || !verdict.every(isGreen)) && judges.stopGuessing())
    return (await judgeLoopAndTasks(job, judges, subject)).verdict;
  if (!mayBeFlaky) return previous;
  const flaky = verdict.filter(
    (result) => isGreen(result) && red.some(({ summary }) => summary.id === result.summary.id),
  );
  if (flaky.length < red.length) return previous;
  for (const { summary } of flaky) {
    summary.flaky = red.find((each) => each.summary.id === summary.id)?.summary.failing ?? [summary.label];
    remarks.push(`${summary.label} was red and is green on the same commit, so it is flaky.`);
  }
  return verdict;
}

/** Whether the head's verdict relies on a setup that ran on another tree, and that is only likely to fit. */
async function restsOnGuess(job: Job<PassOrder>): Promise<boolean> {
  const { environment } = job.runCache.loopSpec(job.order.specName);
  return job.setups.imageFor(job, environment, job.order.head, "likely").then(
    ({ guessed }) => guessed,
    (error: unknown) => {
      if (error instanceof SetupError) return false;
      throw error;
    },
  );
}

async function openConflicts(
  { runCache }: Job,
  { merging }: Head,
  tree: string,
  editedPaths: string[],
  { ending }: Session,
): Promise<string[]> {
  if (!merging) return [];
  // A conflict with no markers, such as an edit against a deletion, stays open until an agent edits or exits cleanly.
  if (editedPaths.length === 0 && (ending.kind !== "exit" || ending.code)) return merging.conflicts;
  return runCache.repo.filesWithConflictMarkers(tree, [...new Set([...merging.conflicts, ...editedPaths])]);
}

/** Reviews cost money, so each runs only once all earlier checks are green, and never twice on one tree. */
async function withReviews(job: Job<PassOrder>, verdict: Verdict, tree: string, reviews: Review[]): Promise<Verdict> {
  const results = [...verdict];
  if (!results.every((result) => isGreen(result) || result.summary.kind === "review")) return results;
  for (const bound of checksOf(job).filter(isReview)) {
    const index = results.findIndex(({ summary }) => summary.id === bound.id);
    if (results[index]?.summary.status === "pending") {
      const done = await review(job, bound, tree);
      reviews.push(done);
      if (done.result) results[index] = done.result;
    }
    if (results[index]?.summary.status !== "green") break;
  }
  return results;
}
