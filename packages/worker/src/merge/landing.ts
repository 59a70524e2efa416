// All that the gate asks of a merged batch.
import type { Candidate, GateOrder } from "@loopyard/core";
import type { Job } from "../job.ts";
import type { Judges } from "../judge/judges.ts";
import { type BatchResult, judgeBatch } from "./blame.ts";
import { withLoopsThatGoOn } from "./each-task.ts";
import { withRechecks } from "./recheck.ts";

/** `commit` is the batch merged onto `judges.base`. `goingOn` are the loops that have more to do once they have landed. */
export async function judgeLanding(
  job: Job<GateOrder>,
  judges: Judges,
  commit: string,
  batch: Candidate[],
): Promise<{ result: BatchResult; goingOn: string[] }> {
  const { candidates, required } = await withLoopsThatGoOn(job, judges, commit, batch);
  const checked = await judgeBatch({ ...job, order: { ...job.order, required } }, judges, commit, candidates);
  const result = await withRechecks(job, judges, commit, candidates, checked);
  const goingOn = candidates.flatMap(({ name, partial }) => (partial ? name : []));
  // A loop that has met its goal has nothing to do but wait for a red branch to be mended.
  return { result: result.kind === "branch-red" && batch[0]?.partial ? { ...result, goesOn: true } : result, goingOn };
}
