// Comparing the scores of two commits. Both are measured afresh, since a stored score may have been lucky, and in
// turns, so that the machine's load falls on both alike.
import {
  type BoundCheck,
  type CheckResult,
  type Comparison,
  compareSamples,
  formatScore,
  type Observation,
  type ScoreCheck,
  samplesCompared,
} from "@loopyard/core";
import { evaluateCheck, readSamples } from "@loopyard/runners";
import type { Job } from "../job.ts";
import type { Judges } from "./judges.ts";
import { chainOf } from "./observe.ts";

export type Scored = BoundCheck<ScoreCheck>;

export function isOpenEnded(bound: BoundCheck): bound is Scored {
  return bound.check.kind === "score" && bound.check.keepImproving === true;
}

interface Contest {
  ours: string;
  theirs: string;
  /** What `theirs` is called in the log. */
  rival: string;
}

export type HeadToHead =
  ({ kind: "compared" } & Comparison) | { kind: "no-score"; side: "ours" | "theirs"; result: CheckResult };

export async function headToHead(job: Job, judges: Judges, bound: Scored, contest: Contest): Promise<HeadToHead> {
  let outcome = await compareOnce(job, judges, bound, contest);
  // Nobody is blamed for one failed sample, nor on the word of a setup that ran on another tree.
  if (judges.stopGuessing() || outcome.kind === "no-score") outcome = await compareOnce(job, judges, bound, contest);
  if (outcome.kind === "compared") {
    const { ours, theirs, margin } = outcome;
    job.output.say(
      `This commit scores ${formatScore(ours)} and ${contest.rival} ${formatScore(theirs)}. Noise explains a difference of up to ${margin}.`,
    );
  }
  return outcome;
}

async function compareOnce(job: Job, judges: Judges, bound: Scored, contest: Contest): Promise<HeadToHead> {
  const check = { ...bound.check, samples: samplesCompared(bound.check) };
  const checks = [...chainOf(job, bound).slice(0, -1), { ...bound, check }];
  job.output.say(`This commit and ${contest.rival} take turns, for ${check.samples} samples of the score each.`);
  const measure = (commit: string) => async (beforeSample: () => Promise<void>) =>
    (await judges.runGroup({ environment: bound.environment, checks, beforeSample }, commit)).observations.at(-1);
  const [ours, theirs] = await inTurns(measure(contest.ours), measure(contest.theirs));

  const resultOf = (run?: Observation): CheckResult =>
    evaluateCheck(check, run ? [run] : [], { id: bound.id, editedPaths: [] });
  for (const [side, run] of [
    ["ours", ours],
    ["theirs", theirs],
  ] as const) {
    const result = resultOf(run);
    if (result.summary.status !== "green") return { kind: "no-score", side, result };
  }
  const samplesOf = (run?: Observation): number[] => (run ? readSamples(run).samples : []);
  return { kind: "compared", ...compareSamples(check, samplesOf(ours), samplesOf(theirs)) };
}

type Player<T> = (giveWay: () => Promise<void>) => Promise<T>;

/** Only one of the two runs at any time, until it gives way or ends. The second starts when the first gives way. */
async function inTurns<T>(first: Player<T>, second: Player<T>): Promise<[T, T]> {
  let wakeOther = (): void => {};
  let isAlone = false;
  const giveWay = (): Promise<void> =>
    new Promise((wakeMe) => {
      if (isAlone) return wakeMe();
      wakeOther();
      wakeOther = wakeMe;
    });
  const play = (player: Player<T>): Promise<T> =>
    player(giveWay).finally(() => {
      isAlone = true;
      wakeOther();
    });
  const waiting = giveWay().then(() => play(second));
  const playing = play(first);
  // No judge is left running behind a failure.
  await Promise.allSettled([playing, waiting]);
  return [await playing, await waiting];
}
