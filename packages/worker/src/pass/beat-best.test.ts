// Open-ended scores, from a pass's snapshot to its outcome, and at the gate.
import { expect, test } from "vitest";
import { NOISES, seeded } from "../../../core/test/noise.ts";
import { failsOnce, localRun } from "../../test/local-run.ts";
import { takeSamples } from "../judge/samples.ts";
import { judgeBatch } from "../merge/blame.ts";
import { assess } from "./assess.ts";
import { challengeBest } from "./beat-best.ts";

const search = { check: "a#2", better: "lower", tried: [], earlier: 0 };
const loopWith = (score = {}, others = [], files = {}) => {
  const checks = ["test -e ok", { score: "cat score", better: "lower", keepImproving: true, ...score }];
  return localRun({ loops: [{ name: "a", checks }, ...others] }, { ok: "", score: "100\n", ...files });
};

async function pass(run, edits) {
  const job = run.passJob("a", { verdict: await run.verdictOn("a", run.base), search });
  const prepared = { start: await run.repo.treeOf(run.base), protection: await job.runCache.protection("a", run.base) };
  const snapshot = await run.repo.treeOf(await run.commit(edits));
  return assess(job, run.judgesOn(), prepared, { ending: { kind: "exit", code: 0 } }, snapshot);
}

/** Judges whose samples come from a function of the commit, the judge's number and the number of the sample in all. */
function judgesWith(run, sample) {
  const taken = [];
  let judges = 0;
  const runGroup = async ({ checks, beforeSample }, commit) => {
    const judge = judges++;
    const once = async () => ({
      exit: { kind: "exit", code: 0 },
      stdout: String(sample(commit, judge, taken.push(commit === run.base ? "b" : "a"))),
      output: "",
      reports: [],
    });
    return { observations: [await takeSamples(checks.at(-1).check, once, beforeSample)] };
  };
  return { base: run.base, taken, runGroup, stopGuessing: () => false };
}

/** A pass that looked twice as good as the best when it was first judged. */
async function luckyPass(run) {
  const scored = (score) => [{ summary: { id: "a#2", status: "green", score, spread: 1 } }];
  const job = { ...run.passJob("a", { verdict: scored(100), search }), output: { say() {} } };
  return (judges) => challengeBest(job, judges, "ours", scored(50));
}

test("a pass is kept only if it beats the best and breaks nothing", async () => {
  const run = await loopWith();
  expect(await pass(run, { score: "99\n" })).toMatchObject({
    outcome: "accepted",
    progress: true,
    comparison: { best: 100, margin: 0 },
  });
  const lost = [{ score: "101\n" }, { other: "" }, { score: "1\n", ok: null }, { score: "fast\n" }];
  const told = [];
  for (const edits of lost) {
    const { outcome, progress, rejection } = await pass(run, edits);
    told.push([outcome, progress, rejection]);
  }
  expect(told).toEqual([
    ["dropped", false, "its score of 101 is worse than the best so far, 100"],
    ["dropped", false, "its score of 100 does not beat the best so far, 100"],
    ["regressed", false, "test -e ok: turned red (exit code 1)"],
    ["regressed", false, 'cat score: turned red (the last line printed is not a number: "fast")'],
  ]);
});

test("a score is the mean of its samples, and one that fails makes it red", async () => {
  const counting = "echo >> runs; wc -l < runs";
  const checks = [
    { score: counting, atLeast: 2, samples: 3 },
    { score: `${failsOnce().slice(2)} && echo 5`, atLeast: 2, samples: 3 },
  ];
  const run = await localRun({ loops: [{ name: "a", checks }] });
  expect((await run.verdictOn("a", run.base)).map(({ summary }) => summary)).toMatchObject([
    { status: "green", score: 2, spread: 1 },
    { status: "red", problem: "exit code 1" },
  ]);
});

test("the two commits take turns, and a win is repeated with the other going first", async () => {
  const run = await loopWith({ samples: 4 });
  const judges = judgesWith(run, (commit, _judge, at) => (commit === run.base ? 100 : 90) + (at % 3));
  const { shortfall, verdict } = await (await luckyPass(run))(judges);
  expect([shortfall, judges.taken.join("")]).toEqual([undefined, "ababababbabababa"]);
  // What the lucky first measurement said is not kept.
  expect(verdict[0].summary.score).toBeCloseTo(91, 0);
});

test.each([
  ["runs first is faster", (_commit, _judge, at) => (at % 2 ? 90 : 100)],
  ["starts first is faster", (_commit, judge) => (judge % 2 ? 100 : 90)],
  ["runs later is faster", (_commit, _judge, at) => 100 - at],
])("no pass wins on a machine where whatever %s", async (_, sample) => {
  const run = await loopWith({ samples: 5 });
  expect((await (await luckyPass(run))(judgesWith(run, sample))).shortfall).toMatch(/^its score of/);
});

test("in 300 passes on a noisy score, none that changes nothing is kept, and every real gain is", async () => {
  const run = await loopWith({ samples: 5 });
  const challenge = await luckyPass(run);
  const random = seeded(7);
  const kept = async (gain: number) => {
    const judges = judgesWith(run, (commit) => 100 - (commit === run.base ? 0 : gain) + NOISES.normal(random));
    let count = 0;
    for (let each = 0; each < 300; each++) if (!(await challenge(judges)).shortfall) count++;
    return count;
  };
  expect([await kept(0), await kept(5)]).toEqual([0, 300]);
});

test("the gate sends back what scores worse than the branch has come to", async () => {
  const run = await loopWith({ score: "cat mine 2>/dev/null || cat score" });
  const gate = async (branchScore: string, more = {}) => {
    const branch = await run.commit({ score: branchScore });
    const candidate = await run.candidate("a", { mine: "90\n" }, more);
    const merged = await run.commit({ mine: "90\n" }, branch);
    return judgeBatch(run.gateJob([candidate], { tip: branch }), run.judgesOn(branch), merged, [candidate]);
  };
  expect((await gate("90\n")).kind).toBe("green");
  expect(await gate("80\n")).toMatchObject({
    kind: "at-fault",
    failures: [{ id: "a#2", problem: expect.stringContaining("90 is worse than the branch's 80") }],
  });
  // Code that was broken may well have been faster.
  expect((await gate("80\n", { redAtBase: true })).kind).toBe("green");
});

test.each([
  ["105\n", "green"],
  ["106\n", "at-fault"],
])("a later loop may cost a landed score only its tolerance: %j is %s", async (score, kind) => {
  const run = await loopWith({ tolerance: 5 }, [{ name: "b" }]);
  const candidate = await run.candidate("b", { score });
  const job = run.gateJob([candidate], { required: await run.verdictOn("a", run.base) });
  expect((await judgeBatch(job, run.judgesOn(), candidate.head, [candidate])).kind).toBe(kind);
});

test.each([
  [{ ok: null }, "green"],
  [{}, "at-fault"],
])(
  "under edited checks, the gate finds out whether a faster branch is broken: with %j it is %s",
  async (edits, kind) => {
    const run = await loopWith();
    const branch = await run.commit({ score: "1\n", ...edits });
    const head = await run.commit({ score: "90\n", ok: "" }, branch);
    const candidate = await run.candidate("a", {}, { head, redAtBase: "unknown" });
    const job = run.gateJob([candidate], { tip: branch });
    expect((await judgeBatch(job, run.judgesOn(branch), head, [candidate])).kind).toBe(kind);
  },
);
