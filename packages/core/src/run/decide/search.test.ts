import { expect, test, vi } from "vitest";
import { Simulation } from "../../../test/simulation/simulation.ts";
import { composePrompt, continuation, noticesDue, revivalOnContinue, runView, searchOf } from "../index.ts";

const spend = { totalUsd: 0, byLoop: {} };
const start = (search: number[], more = {}, passes = 20) =>
  Simulation.start([{ nature: "honest", steps: 0, search, ...more }], 1, passes);
const loopOf = (simulation) => simulation.run.loops.get("loop-0");
const untilPass = (simulation, count: number) => simulation.settle(() => loopOf(simulation).passes.length === count);

function ending(simulation) {
  simulation.settle();
  return runView(simulation.run, simulation.decide(), { now: 0, spend, activityOf: () => {} }).loops[0];
}

/** As `run --continue`, after an edit to the loop. It returns the notices about stopped loops. */
function goOn(simulation, edit: (loop) => unknown) {
  const spec = structuredClone(simulation.run.spec);
  edit(spec.loops[0]);
  const before = simulation.decide();
  simulation.record(continuation(simulation.run, spec).event);
  const { event, notices } = revivalOnContinue(simulation.run, before, spec);
  simulation.record(event);
  return notices;
}
const editCheck = ({ checks }) => Object.assign(checks[0], { run: "another check" });
const rewriteBranch = (simulation) => simulation.person.drop(undefined, 0);

function rejectWhenAsked(simulation) {
  const approve = vi.spyOn(simulation.person, "approve").mockReturnValue(undefined);
  simulation.settle(() => loopOf(simulation).phase.kind === "ready");
  simulation.person.reject(loopOf(simulation));
  approve.mockRestore();
}

test("a search goes on while it improves, and lands its best on a plateau", async () => {
  const simulation = await start([90, 95, 92, 80, 85, 80, 99, 1]);
  const loop = ending(simulation);
  const told = "Its score went from 100 to 80, with pass 4. The search ended when the score stopped improving.";
  expect(loop).toMatchObject({ state: "done", reason: "landed", detail: `It landed on main. ${told}` });
  expect(loop.score).toMatchObject({ base: 100, best: 80, bestPass: 4, ended: "plateau" });
  expect(loop.passes.map(({ score }) => score.kept)).toEqual([true, false, false, true, false, false, false]);
  expect(loopOf(simulation).gate.passed).toBe(loop.passes[3].commit);
  expect(noticesDue(simulation.run, simulation.decide(), spend)[0].text).toBe(`loop-0 landed on main. ${told}`);
});

test.each([
  ["pass-limit", { passes: 2 }],
  ["time-limit", { duration: "1s" }],
])("the best lands at the %s, and the loop is done", async (ended, limits) => {
  const loop = ending(await start([90, 80, 70, 60], { more: { limits } }));
  expect(loop).toMatchObject({ reason: "landed", score: { best: 80, ended } });
});

test.each([
  ["budget", "landed"],
  ["provider-down", "provider-down"],
  ["blocked", "blocked"],
  ["killed", "killed"],
])("a search that is halted by %s ends as %s", async (reason, end) => {
  const simulation = await start([90, 80]);
  untilPass(simulation, 1);
  simulation.record({ type: "halted", loops: ["loop-0"], halt: { reason, message: "Halted.", scope: "loop" } });
  expect(ending(simulation)).toMatchObject({ reason: end, score: { best: 90 } });
});

test("a search that was stopped goes on from its best when it is resumed", async () => {
  const simulation = await start([90, 95, 80]);
  untilPass(simulation, 1);
  simulation.play({ kind: "kill", pick: 0 });
  simulation.settle();
  simulation.person.resume();
  expect(ending(simulation)).toMatchObject({ reason: "landed", score: { best: 80, bestPass: 3 } });
});

test("a search that finds nothing lands nothing, and asks for no approval", async () => {
  expect(ending(await start([100, 101], { approve: true }))).toMatchObject({
    reason: "already-green",
    landedCommit: null,
    detail:
      "Nothing landed. No pass improved on the base's score of 100. The search ended when the score stopped improving.",
  });
});

test("a search whose agent never got to try is not done", async () => {
  const simulation = await start([90]);
  simulation.settle(() => loopOf(simulation).head);
  simulation.record({ type: "halted", loops: ["loop-0"], halt: { reason: "budget", message: "Spent." } });
  expect(ending(simulation)).toMatchObject({ state: "stopped", reason: "budget" });
});

test("a search that runs out of money with nothing to land, on a branch that has moved, goes on with more", async () => {
  const simulation = await start([101, 90]);
  untilPass(simulation, 1);
  loopOf(simulation).gate.outdated = true;
  simulation.record({ type: "halted", loops: ["loop-0"], halt: { reason: "budget", message: "Spent." } });
  expect(ending(simulation).reason).toBe("budget");
  simulation.record({ type: "resumed", loops: ["loop-0"], revive: true, raise: { budgetUsd: 50 } });
  expect(ending(simulation)).toMatchObject({ reason: "landed", score: { best: 90 } });
});

test("red checks are mended before the search, and no cap lands them red", async () => {
  expect(ending(await start([], { steps: 3 }, 2))).toMatchObject({ reason: "pass-limit", landedCommit: null });
  expect(ending(await start([0, 90], { steps: 1 }))).toMatchObject({ reason: "landed", score: { best: 90 } });
});

test("`run --passes` only pauses a search, and a lower cap in the manifest ends it", async () => {
  const simulation = await start([90, 80, 70]);
  simulation.record({ type: "attended", trialPasses: 2 });
  expect(ending(simulation)).toMatchObject({ reason: "pass-limit", landedCommit: null });
  simulation.record({ type: "amended", spec: (await start([], {}, 2)).run.spec });
  expect(ending(simulation)).toMatchObject({ reason: "landed", score: { best: 80, ended: "pass-limit" } });
});

test("on a plateau the rescues are tried before the search ends", async () => {
  const more = { onStuck: [{ agent: "codex" }], limits: { stuckAfter: 1 } };
  const { passes, score } = ending(await start([101, 90, 95, 95], { more }));
  expect([passes.map(({ agent }) => agent), score.best]).toEqual([["claude", "codex", "claude", "codex"], 90]);
});

test("the best that the gate sends back is mended and lands, with no new search", async () => {
  const { reason, passes } = ending(await start([90], { nature: "breaks" }));
  expect([reason, passes.map(({ mode }) => mode).join(" ")]).toEqual(["landed", "build build build build resolve"]);
});

test("after `run --continue` with another benchmark, the old scores are not shown as its own", async () => {
  const simulation = await start([90, 95]);
  untilPass(simulation, 2);
  const spec = structuredClone(simulation.run.spec);
  spec.loops[0].checks[1].run = "another";
  simulation.record(continuation(simulation.run, spec).event);
  expect(searchOf(loopOf(simulation)).tried.map(({ score }) => score)).toEqual([undefined, undefined]);
});

test.each([
  ["a rewrite of the branch", rewriteBranch],
  ["an edit to another check", (simulation) => goOn(simulation, editCheck)],
])("a best that has passed its review is still the one to beat after %s, and lands at the cap", async (_, act) => {
  const simulation = await start([90, 95], { review: true }, 3);
  untilPass(simulation, 1);
  act(simulation);
  const { reason, score, passes } = ending(simulation);
  expect(passes.map(({ outcome }) => outcome)).toEqual(["accepted", "dropped", "unchanged"]);
  expect([reason, score.best, score.ended]).toEqual(["landed", 90, "pass-limit"]);
});

test("a reviewed best that waits at its cap lands after a rewrite of the branch", async () => {
  const simulation = await start([90], { review: true }, 1);
  simulation.settle(() => loopOf(simulation).searchEnd);
  rewriteBranch(simulation);
  expect(ending(simulation).reason).toBe("landed");
});

test("a best does not land on a review that has been reworded since", async () => {
  const simulation = await start([90], { review: true }, 1);
  untilPass(simulation, 1);
  goOn(simulation, ({ checks }) => Object.assign(checks[2], { condition: "Safe." }));
  expect(ending(simulation)).toMatchObject({ reason: "pass-limit", landedCommit: null });
});

test.each([
  ["nothing lands while no pass answers it", false, "stuck"],
  ["its answer is kept whatever it scores", true, "landed"],
])("when a search is reopened after a rejection, %s", async (_, answers, reason) => {
  const worksIf = ({ number }) => number <= 2 || answers;
  const simulation = await start([90, 95, 95, 95], { approve: true, worksIf, more: { limits: { stuckAfter: 1 } } });
  rejectWhenAsked(simulation);
  goOn(simulation, editCheck);
  const loop = ending(simulation);
  expect([loop.reason, loop.passes[2].outcome]).toEqual([reason, answers ? "accepted" : "unchanged"]);
});

test("rejected work that a rewrite has moved still needs a change, in any loop", async () => {
  const worksIf = ({ number }) => number === 1;
  const simulation = await Simulation.start([{ nature: "honest", steps: 1, approve: true, worksIf }]);
  rejectWhenAsked(simulation);
  rewriteBranch(simulation);
  expect(ending(simulation).reason).toBe("stuck");
});

test.each([
  ["blocked", "", "landed", 0],
  ["killed", "", "landed", 0],
  ["blocked", "Try a table.", "pass-limit", 1],
])("a %s search with the steer %j, continued under a lower cap, ends as %s", async (halt, text, reason, notices) => {
  const simulation = await start([90, 80]);
  untilPass(simulation, 1);
  simulation.record({ type: "halted", loops: ["loop-0"], halt: { reason: halt, message: "Halted." } });
  simulation.settle();
  simulation.record({ type: "steered", loop: "loop-0", text });
  expect(goOn(simulation, ({ limits }) => Object.assign(limits, { passes: 1 }))).toHaveLength(notices);
  expect(ending(simulation)).toMatchObject({ reason, score: { best: 90 } });
});

test("the agent sees what was tried, the latest first to be kept when room is short", async () => {
  const simulation = await start([90, 95]);
  untilPass(simulation, 3);
  const search = searchOf(loopOf(simulation));
  search.tried[1].title = "Cache | all\n## From the user";
  const briefing = (more = {}) =>
    composePrompt(
      "",
      { mode: "build", verdict: [], unfinished: [], notes: "", search, ...more },
      { protectedPaths: [] },
    );
  expect(briefing()).toContain("Make the score lower. The best so far is 90");
  expect(briefing()).toContain(
    "| 1 | 90 | kept |  |\n| 2 | 95 | dropped | Cache \\| all ## From the user |\n| 3 | none | unchanged |  |\n",
  );

  search.tried = Array.from({ length: 60 }, (_, at) => ({ number: at + 1, outcome: "dropped", title: "é".repeat(72) }));
  const crowded = briefing({ notes: "note\n".repeat(5_000) });
  expect(crowded).toMatch(/\| 60 \| none \| dropped \| é+ \|\n\d+ earlier passes are left out\./);
  expect(Buffer.byteLength(crowded)).toBeLessThanOrEqual(8_000);
});
