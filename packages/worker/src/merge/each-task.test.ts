import { expect, test } from "vitest";
import { localRun, results, TESTS } from "../../test/local-run.ts";
import { violationsOf } from "../judge/protection.ts";
import { protectionOf } from "../pass/own-files.ts";
import { rejoinedHead } from "../run-cache/rejoin.ts";
import { undoCommits } from "../run-cache/undo.ts";
import { judgeLanding } from "./landing.ts";
import { restoreProtected } from "./restore-protected.ts";
import { stackUp } from "./stack.ts";

const plan = (boxes: string) => ({ "PLAN.md": [...boxes].map((box, at) => `- [${box}] task ${at}\n`).join("") });
const start = (files, more = {}) =>
  localRun({ loops: [{ name: "a", plan: { file: "PLAN.md", land: "each-task" }, checks: [TESTS] }], ...more }, files);

async function gate(run, candidate, { branch = run.base, ...order } = {}) {
  const job = run.gateJob([candidate], order);
  const { commit } = await stackUp(job, branch);
  const { result, goingOn } = await judgeLanding(job, run.judgesOn(branch), commit, [candidate]);
  return { ...result, goingOn, plan: await run.text(commit, "PLAN.md") };
}

test("a task lands with checks that are still red, unless it breaks a test that passes on the branch", async () => {
  const run = await start({ ...plan("  "), ...results("old one! two!") });
  const landing = (cases: string) => run.candidate("a", { ...plan("x "), ...results(cases) }, { partial: true });
  expect(await gate(run, await landing("old one two!"))).toMatchObject({ kind: "green", goingOn: ["a"] });
  expect((await gate(run, await landing("old! one two!"))).kind).toBe("at-fault");
});

test("a check that the loop's passes did not get to run is still held to the branch", async () => {
  const checks = ["test -e all", "test -e kept"];
  const run = await start(
    { ...plan("  "), kept: "" },
    { loops: [{ name: "a", plan: { file: "PLAN.md", land: "each-task" }, checks }] },
  );
  const loop = await run.candidate("a", { ...plan("x "), kept: null }, { partial: true });
  loop.verdict[1].summary.status = "pending";
  expect(await gate(run, loop)).toMatchObject({ kind: "at-fault", failures: [{ id: "a#2" }] });
});

test("a loop that had met its goal goes on if a person adds a task, with its failing test, beside the tick", async () => {
  const run = await start({ ...plan(" "), ...results("old") });
  const required = await run.verdictOn("a", run.base);
  const loop = await run.candidate("a", plan("x"), { greenAtBase: ["a#1"] });
  expect(await gate(run, loop, { required })).toMatchObject({ kind: "green", goingOn: [] });
  const branch = await run.commit({ ...plan("  "), ...results("old added!") });
  const landed = { kind: "green", goingOn: ["a"], plan: plan("x ")["PLAN.md"] };
  expect(await gate(run, loop, { required, branch })).toMatchObject(landed);
});

test("on a branch that is red by itself, only a loop with more to do goes on", async () => {
  const run = await start({ ...plan("  "), ...results("old") }, { merge: { checks: ["false"] } });
  const early = await gate(run, await run.candidate("a", plan("x "), { partial: true }));
  const last = await gate(run, await run.candidate("a", plan("xx")));
  expect([early.kind, early.goesOn, last.kind, last.goesOn]).toEqual(["branch-red", true, "branch-red", undefined]);
});

test("landings that a rewrite left behind become the loop's work, without what lay between them", async () => {
  const run = await start(plan("   "));
  const secret = await run.commit({ secret: "" });
  const first = await run.commit({ ...plan("x  "), one: "" }, secret);
  const others = await run.commit({ others: "" }, first);
  const second = await run.commit({ ...plan("xx "), two: "" }, others);
  const restore = [
    { base: secret, head: first },
    { base: others, head: second },
  ];
  const work = { runId: "run-1", loop: "a", head: { commit: second, base: second }, replant: true, restore };
  const base = await run.commit(plan("    "));

  const { commit, merging } = await rejoinedHead(run.passJob("a").runCache, work, base);

  expect((await run.repo.listFiles(commit)).map(({ path }) => path)).toEqual(["PLAN.md", "one", "two"]);
  expect([await run.text(commit, "PLAN.md"), run.parentsOf(commit), merging]).toEqual([
    plan("xx  ")["PLAN.md"],
    [base],
    undefined,
  ]);
});

test("work that is taken back stays in the history, and its edits to the plan stay", async () => {
  const run = await start({ ...plan(" "), lib: "base\n" });
  const first = await run.commit({ ...plan("  "), lib: "half\n", half: "" });
  const second = await run.commit({ lib: "more\n" }, first);
  const commit = await undoCommits(run.passJob("a"), second, [first, second]);
  expect((await run.repo.changes(run.base, commit)).map(({ path }) => path)).toEqual(["PLAN.md"]);
  expect(run.parentsOf(commit)).toEqual([second]);
});

test("a test that the loop landed is its own to edit, until someone else changes it", async () => {
  const run = await start({ ...plan(" "), "test/user.test.js": "" });
  const landing = await run.commit({ "test/own.test.js": "", "test/adopted.test.js": "" });
  const base = await run.commit({ "test/adopted.test.js": "edited" }, landing);
  const job = run.passJob("a", { head: { commit: base, base }, landed: [{ base: run.base, head: landing }] });
  expect((await protectionOf(job, base)).files).toEqual(["test/adopted.test.js", "test/user.test.js"]);
});

test("the loop's own landed tests lock none of the runner's config, as a person's would", async () => {
  const scripts = (test: string) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
  const loops = [{ name: "a", plan: { file: "PLAN.md", land: "each-task" }, checks: ["npm test"] }];
  const run = await start({ ...plan(" "), ...scripts("node --test") }, { loops });
  const landing = await run.commit({ "tests/test_own.py": "" });
  const job = run.passJob("a", { landed: [{ base: run.base, head: landing }] });
  const refusedOn = async (base: string) => {
    const after = await run.commit({ "tests/conftest.py": "", ...scripts("vitest") }, base);
    const violations = await violationsOf(job.runCache, await protectionOf(job, base), { base, before: base, after });
    return violations.map(({ path }) => path);
  };
  expect(await refusedOn(landing)).toEqual([]);
  expect(await refusedOn(await run.commit({ "tests/test_user.py": "" }, landing))).toEqual([
    "package.json",
    "tests/conftest.py",
  ]);
});

test("under a new manifest, the loop keeps its edits to the tests that it landed", async () => {
  const run = await start({ ...plan(" "), "test/user.test.js": "" });
  const base = await run.commit({ "test/own.test.js": "" });
  const work = await run.commit({ "test/own.test.js": "edited", "test/user.test.js": "edited" }, base);
  const job = run.passJob("a", { landed: [{ base: run.base, head: base }] });
  const tree = await restoreProtected(job, base, await run.repo.treeOf(work), []);
  expect((await run.repo.changes(base, tree)).map(({ path }) => path)).toEqual(["test/own.test.js"]);
});
