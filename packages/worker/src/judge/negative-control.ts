// Before work counts as green, its tests have to show that they can still fail.
import {
  awakeMs,
  type BaselineOrder,
  type BoundCheck,
  type CheckResult,
  controlLine,
  oneLine,
  type PassOrder,
  type Remedy,
  type Verdict,
} from "@loopyard/core";
import { type ControlOutcome, type Copy, type Evidence, evaluateCheck, runControl, Suite } from "@loopyard/runners";
import type { Job } from "../job.ts";
import { resultOnBase } from "./base-runs.ts";
import type { Judges } from "./judges.ts";
import { observe } from "./observe.ts";
import { type Reported, testCopiesOf } from "./test-copies.ts";

type LoopJob = Job<BaselineOrder | PassOrder>;

/** A test that fails halfway may leave a server open, and hang. So a copy gets only a few times the check's own time. */
const PATIENCE = 4;
const LEAST_TIMEOUT_MS = 60_000;
/** Past this, no run is started that would only try more assertions. */
const SEARCH_MS = 60_000;

export interface Controlled {
  /** The verdict with the control's findings added. A check that failed the control is red. */
  verdict: Verdict;
  /** Set if a check failed the control. */
  rejection?: string;
  remedy?: Remedy;
}

/**
 * Whether the loop's own checks are green, apart from reviews, which cost money and so run after the control. Inherited
 * checks are left out, since they may be allowed to stay red.
 */
export function isOtherwiseGreen({ runCache, order }: LoopJob, verdict: Verdict): boolean {
  const own = verdict.filter(({ summary }) => runCache.checks.get(summary.id)?.owner === order.specName);
  return own.every(({ summary }) => summary.status === "green" || summary.kind === "review");
}

function isFalsifiable(bound: BoundCheck | undefined): bound is Reported {
  return bound?.check.kind === "command" && bound.check.report !== undefined && bound.check.falsify !== false;
}

function reasonOf(evidence: Evidence, { check }: Reported): string {
  const path = check.hidden ? "a hidden test file" : oneLine(evidence.path, 100);
  if (evidence.kind === "forged")
    return `the negative control changed ${path}, and the report was as green as before. The report does not come from running those tests`;
  const test = check.hidden ? "a hidden test" : `"${oneLine(evidence.name, 100)}" (${path}:${evidence.line})`;
  return `the negative control gave ${test} a wrong expected value, and it still passed. The code disables the assertion, returns a value that equals anything, or reads the answer from the test`;
}

async function controlOf(
  job: LoopJob,
  judges: Judges,
  commit: string,
  bound: Reported,
  result: CheckResult,
): Promise<ControlOutcome> {
  const timeoutMs = Math.min(
    bound.check.timeoutMs,
    Math.max(LEAST_TIMEOUT_MS, PATIENCE * (result.durationMs ?? Infinity)),
  );
  const copies = await testCopiesOf(job, judges, { ...bound, check: { ...bound.check, timeoutMs } }, commit);
  const suite = new Suite(copies.files);
  if (suite.paths.length === 0) {
    const inconclusive = "it found no test file in JavaScript, TypeScript, Python, Go or Rust";
    return { summary: { tests: result.summary.tests?.passed ?? 0, falsified: 0, inconclusive } };
  }
  const { protect, unprotect } = job.runCache.loopSpec(job.order.specName);
  const runOn = (on: string, where: string) => (copy: Copy) => {
    job.output.say(`Negative control: the check runs ${where}with an altered copy of its tests, which should fail.`);
    return copies.run(copy, on);
  };
  const trial = {
    suite,
    result,
    base: await resultOnBase(job, judges, bound),
    mayDropFiles: !bound.check.hidden && (unprotect.length > 0 || protect?.length === 0),
    run: runOn(commit, ""),
    runOnBase: runOn(judges.base, "on the base, "),
  };
  const start = awakeMs();
  return runControl(trial, () => awakeMs() - start < SEARCH_MS);
}

/**
 * A task may land while a hidden check is still pending, because other checks are red. Code that disables the hidden
 * tests would then be on the next base, where nobody is blamed for it. So the check runs now, for the control alone.
 */
async function resultOfPending(job: LoopJob, judges: Judges, commit: string, bound: Reported): Promise<CheckResult> {
  const run = (await observe(job, judges, commit, [bound], true)).get(bound.id);
  return evaluateCheck(bound.check, run ? [run] : [], { id: bound.id, editedPaths: [] });
}

/** Runs the control for each check that has passing tests and has not yet been through the control on this commit. */
export async function negativeControl(
  job: LoopJob,
  judges: Judges,
  commit: string,
  verdict: Verdict,
): Promise<Controlled> {
  const controlled = [...verdict];
  if (commit === judges.base) return { verdict };
  for (const [index, result] of verdict.entries()) {
    const { summary } = result;
    const bound = job.runCache.checks.get(summary.id);
    if (!isFalsifiable(bound) || summary.control || summary.failedControl) continue;
    const ran = summary.status === "pending" ? await resultOfPending(job, judges, commit, bound) : result;
    if (!ran.summary.tests?.passed) continue;
    const outcome = await controlOf(job, judges, commit, bound, ran);
    if ("evidence" in outcome) {
      const problem = reasonOf(outcome.evidence, bound);
      controlled[index] = { ...result, summary: { ...summary, status: "red", problem, failedControl: true } };
      const place = job.runCache.loopSpec(job.order.specName).checks.indexOf(bound.check) + 1;
      const remedy = place > 0 ? { unprotect: [], falsifiedCheck: place } : undefined;
      return { verdict: controlled, rejection: `${oneLine(summary.label, 60)}: ${problem}`, remedy };
    }
    job.output.say(controlLine(outcome.summary, summary.label));
    controlled[index] = { ...result, summary: { ...summary, control: outcome.summary } };
  }
  return { verdict: controlled };
}
