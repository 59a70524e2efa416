// What checks say on the base, or on the base with other tests. The answers are kept for the whole run.
import type { CheckResult, Observation } from "@loopyard/core";
import { evaluateCheck } from "@loopyard/runners";
import type { Job } from "../job.ts";
import type { Judges } from "./judges.ts";
import { baseRunKey, type Judged, observe } from "./observe.ts";

/** `minTests` may count the cases that the agent is to add. */
export const withoutMinimum = ({ check }: Judged): Judged["check"] =>
  check.kind === "command" ? { ...check, minTests: undefined } : check;

interface Options {
  /** What the log says if a judge is needed. */
  why: string;
  /** Whether a run that timed out is an answer, or is worth waiting for again. */
  acceptTimeout?: boolean;
}

/** The results by check id. `tree` is the base's tree, or a tree that differs from the base's only in its tests. */
export async function resultsOnBase(
  job: Job,
  judges: Judges,
  tree: string,
  checks: Judged[],
  { why, acceptTimeout }: Options,
): Promise<Map<string, CheckResult>> {
  const { runCache } = job;
  const { base } = judges;
  const isAnswer = (run?: Observation): boolean =>
    run?.exit.kind === "exit" || (run?.exit.kind === "timeout" && acceptTimeout === true);
  const known = new Map(checks.map((bound) => [bound.id, runCache.baseRuns.get(baseRunKey(job, tree, bound))]));
  const due = checks.filter(({ id }) => !isAnswer(known.get(id)));
  let seen = new Map<string, Observation>();
  if (due.length > 0) {
    const isBase = tree === (await runCache.repo.treeOf(base));
    const commit = isBase ? base : await runCache.commit(tree, [base], "Try other tests on the base");
    job.output.say(why);
    seen = await observe(job, judges, commit, due, true);
  }
  return new Map(
    checks.map((bound) => {
      const run = seen.get(bound.id) ?? known.get(bound.id);
      if (run && isAnswer(run)) runCache.baseRuns.set(baseRunKey(job, tree, bound), run);
      return [bound.id, evaluateCheck(withoutMinimum(bound), run ? [run] : [], { id: bound.id, editedPaths: [] })];
    }),
  );
}

/** One check's result on the base itself, which the baseline has usually cached. */
export async function resultOnBase(job: Job, judges: Judges, bound: Judged): Promise<CheckResult> {
  const tree = await job.runCache.repo.treeOf(judges.base);
  const why = "The check runs on the base, to list its tests.";
  return (await resultsOnBase(job, judges, tree, [bound], { why, acceptTimeout: true })).get(bound.id) as CheckResult;
}
