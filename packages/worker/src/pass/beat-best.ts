// Under `keepImproving`, whether a pass that broke nothing is good enough to keep.
import {
  type CheckResult,
  type Comparison,
  exceeds,
  formatScore,
  oneLine,
  type PassOrder,
  type PassResult,
  type Verdict,
} from "@loopyard/core";
import type { Job } from "../job.ts";
import { headToHead, isOpenEnded } from "../judge/head-to-head.ts";
import type { Judges } from "../judge/judges.ts";

export interface Challenge {
  /** With the score that the comparison found. */
  verdict: Verdict;
  comparison?: PassResult["comparison"];
  /** Why the pass is dropped, if it is. */
  shortfall?: string;
}

/** Undefined if the pass need not beat a score. */
export async function challengeBest(
  job: Job<PassOrder>,
  judges: Judges,
  commit: string,
  verdict: Verdict,
): Promise<Challenge | undefined> {
  const { order, runCache } = job;
  const bound = runCache.checks.get(order.search?.check ?? "");
  if (!bound || !isOpenEnded(bound)) return undefined;
  const isScore = ({ summary }: CheckResult): boolean => summary.id === bound.id;
  const [own, best] = [verdict, order.verdict].map((each) => each.find(isScore)?.summary);
  const red = verdict.find(({ summary }) => summary.status === "red");
  // A known flake is no regression, but a pass becomes the best so far only if it is fit to land.
  if (red || own?.score === undefined || best?.score === undefined) return { verdict, shortfall: notGreen(verdict) };

  const sign = bound.check.better === "higher" ? 1 : -1;
  // A score that shows no noise, and is no better, needs no second look.
  const showsNoNoise = !own.spread && !best.spread;
  if (showsNoNoise && !exceeds(sign * own.score, sign * best.score) && !judges.stopGuessing()) {
    const finding = exceeds(sign * best.score, sign * own.score) ? "worse" : "alike";
    const shortfall = shortfallOf({ ours: { score: own.score }, theirs: { score: best.score }, margin: 0, finding });
    return { verdict, comparison: { best: best.score, margin: 0 }, shortfall };
  }

  const outcome = await headToHead(job, judges, bound, {
    ours: commit,
    theirs: order.head.commit,
    rival: "the best so far",
    claim: "better",
  });
  if (outcome.kind === "no-score") {
    const who = outcome.side === "ours" ? "this commit" : "the best commit so far";
    return {
      verdict,
      shortfall: `${who} gave no score when the two commits were compared (${outcome.result.summary.problem})`,
    };
  }
  const summary = { ...own, spread: undefined, ...outcome.ours };
  return {
    verdict: verdict.map((result) => (isScore(result) ? { ...result, summary } : result)),
    comparison: { best: outcome.theirs.score, margin: outcome.margin },
    shortfall: shortfallOf(outcome),
  };
}

function shortfallOf({ ours, theirs, margin, finding }: Comparison): string | undefined {
  if (finding === "better") return undefined;
  const [own, best] = [`its score of ${formatScore(ours)}`, `the best so far, ${formatScore(theirs)}`];
  if (finding === "worse") return `${own} is worse than ${best}`;
  return `${own} does not beat ${best}${margin > 0 ? `, by more than the noise of ${margin}` : ""}`;
}

/** The first check that keeps a pass from becoming the best. */
export function notGreen(verdict: Verdict): string | undefined {
  const summaries = verdict.map(({ summary }) => summary);
  const first = summaries.find(({ status }) => status === "red") ?? summaries.find(({ status }) => status !== "green");
  if (!first) return undefined;
  const { label, status, problem } = first;
  return `${oneLine(label, 60)} ${status === "red" ? `is red${problem ? ` (${problem})` : ""}` : "could not be run"}`;
}
