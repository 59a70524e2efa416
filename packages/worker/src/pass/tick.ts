import { type CheckResult, oneLine, type PassOrder, type Tick } from "@loopyard/core";
import type { Task } from "@loopyard/plans";
import type { Job } from "../job.ts";
import type { Judges } from "../judge/judges.ts";
import { taskCheck } from "../judge/recheck.ts";
import { examine, isGreen } from "../judge/verdict.ts";
import { isReview, type Review, review } from "./review.ts";

export interface TickClaim {
  tick: Tick;
  remark?: string;
  results: CheckResult[];
  reviews: Review[];
}

/** Weighs the agent's word that its task is done, against the task's own check and any review of each task. */
export async function verifyTick(
  job: Job<PassOrder>,
  judges: Judges,
  task: Task,
  commit: string,
  regression: string,
): Promise<TickClaim> {
  const { runCache, order } = job;
  const results: CheckResult[] = [];
  const reviews: Review[] = [];
  const refuse = (why: string): TickClaim => ({
    tick: "refused",
    remark: `The tick was undone: ${oneLine(why, 400)}`,
    results,
    reviews,
  });
  if (regression) return refuse(regression);

  if (task.check) {
    const bound = taskCheck("@task", runCache.loopSpec(order.specName), task.check);
    const judge = async (): Promise<CheckResult[]> =>
      (await examine(job, judges, [{ bound }], { commit, editedPaths: [], shortfallOf: () => undefined })).map(
        ({ result }) => result,
      );
    const first = await judge();
    results.push(...(!first.every(isGreen) && judges.stopGuessing() ? await judge() : first));
    if (!results.every(isGreen)) return refuse(`the task's check is red: ${task.check}`);
  }
  for (const bound of [...runCache.checks.values()].filter(isReview)) {
    if (bound.owner !== order.specName || !bound.check.eachTask) continue;
    const done = await review(job, bound, await runCache.repo.treeOf(commit), task);
    reviews.push(done);
    if (!done.result) return refuse("the task's review was cut short.");
    results.push(done.result);
    if (!isGreen(done.result)) return refuse(`the reviewer did not accept the task. ${done.result.output}`);
  }
  return { tick: results.length > 0 ? "verified" : "unverified", results, reviews };
}
