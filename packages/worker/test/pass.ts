// A pass with no agent: from its edits, through `assess` and `conclude`, to its report.
import { assess } from "../src/pass/assess.ts";
import { conclude } from "../src/pass/conclude.ts";
import { taskOf } from "../src/pass/plan-edit.ts";

const QUIET_SESSION = {
  ending: { kind: "exit", code: 0 },
  finalMessage: "",
  commitMessages: "",
  remarks: [],
  spendUsd: 0.25,
  peakContextTokens: 0,
  waitedMs: 0,
};

/** A pass of the loop `a`, whose agent makes these edits. */
export async function pass(run, edits, { session: said = {}, judges = run.judgesOn(), ...order } = {}) {
  const from = order.head?.commit ?? run.base;
  const job = run.passJob("a", { verdict: await run.verdictOn("a", from), ...order });
  const protection = await job.runCache.protection("a", run.base);
  const prepared = { start: await run.repo.treeOf(from), protection, task: await taskOf(job) };
  const snapshot = await run.repo.treeOf(await run.commit(edits, from));
  const session = { ...QUIET_SESSION, ...said };
  const assessment = await assess(job, judges, prepared, session, snapshot);
  const { report, ...rest } = await conclude(job, prepared, session, snapshot, assessment);
  return { ...report, ...rest };
}
