import { expect, test } from "vitest";
import { failsOnce, localRun, results, TESTS } from "../../test/local-run.ts";
import { judgeLoop } from "./verdict.ts";

const HIDDEN = { run: "test -e secret", hidden: { from: "hidden", at: "hidden" } };

/** Judges a commit for a loop, and tells which commands each judge ran. */
async function judge(run, loop: string, commit: string, previous = [], order = {}) {
  const judges = run.judgesOn();
  const subject = { commit, previous, editedPaths: [], ratchet: true };
  const { verdict, regressions } = await judgeLoop(run.passJob(loop, order), judges, subject);
  return { verdict, regressions, ran: judges.ran, statuses: verdict.map(({ summary }) => summary.status) };
}

test("a check that turns red is a regression only after a second judge agrees", async () => {
  const run = await localRun({ loops: [{ name: "a", checks: [TESTS] }] }, results("adds subtracts"));
  const previous = await run.verdictOn("a", run.base);
  const { regressions, ran } = await judge(run, "a", await run.commit(results("adds subtracts!")), previous);
  expect(regressions).toEqual([expect.stringMatching(/1 passing test now failing or missing: .*subtracts/)]);
  expect(ran).toEqual([[TESTS.run], [TESTS.run]]);
});

test("a check that passes at the second try is green, and named as flaky", async () => {
  const run = await localRun({ loops: [{ name: "a", checks: [`test ! -e new || ${failsOnce()}`] }] });
  const previous = await run.verdictOn("a", run.base);
  const { verdict, regressions } = await judge(run, "a", await run.commit({ new: "" }), previous);
  expect(regressions).toEqual([]);
  expect(verdict[0].summary).toMatchObject({ status: "green", flaky: [expect.any(String)] });
});

test("a check that was red already runs once, and blames nobody", async () => {
  const run = await localRun({ loops: [{ name: "a", checks: ["false"] }] });
  const previous = await run.verdictOn("a", run.base);
  expect(await judge(run, "a", await run.commit({ new: "" }), previous)).toMatchObject({
    statuses: ["red"],
    regressions: [],
    ran: [["false"]],
  });
});

test("a green result serves the same tree again, for any loop, and a red result never does", async () => {
  const loops = [{ name: "a" }, { name: "b" }, { name: "red", checks: ["false"] }];
  const run = await localRun({ loops });
  const sameTree = await run.commit({});
  expect(sameTree).not.toBe(run.base);

  expect((await judge(run, "a", run.base)).ran).toEqual([["true"]]);
  expect(await judge(run, "b", sameTree)).toMatchObject({ statuses: ["green"], ran: [] });
  expect((await judge(run, "b", await run.commit({ new: "" }))).ran).toEqual([["true"]]);
  await judge(run, "red", run.base);
  expect((await judge(run, "red", run.base)).ran).toEqual([["false"]]);
});

test("the tasks of a split plan share a red run of their base, once two runs have failed alike", async () => {
  const flaky = `${failsOnce()} || exit 2; false`;
  const run = await localRun({ loops: [{ name: "a", checks: [flaky] }] });
  const judges = async (commit: string, order: object) => (await judge(run, "a", commit, [], order)).ran.length;
  const task = { kind: "baseline", role: { kind: "task" } };

  const counts = [];
  for (let each = 0; each < 5; each++) counts.push(await judges(run.base, task));

  expect(counts).toEqual([1, 1, 1, 0, 0]);
  expect((await judge(run, "a", run.base, [], task)).statuses).toEqual(["red"]);
  expect(await judges(run.base, { ...task, kind: "pass" })).toBe(1);
  expect(await judges(await run.commit({ new: "" }), task)).toBe(1);
});

test("two red runs of the base at the same time do not confirm each other", async () => {
  const run = await localRun({ loops: [{ name: "a", checks: ["false"] }] });
  const job = run.passJob("a", { kind: "baseline", role: { kind: "task" } });
  const judges = run.judgesOn();
  const runGroup = judges.runGroup.bind(judges);
  const started = [];
  judges.runGroup = async (...args) => {
    await new Promise((go) => started.push(go) >= 2 && started.map((each) => each()));
    return runGroup(...args);
  };
  const baseline = () => judgeLoop(job, judges, { commit: run.base, previous: [], editedPaths: [], ratchet: false });

  await Promise.all([baseline(), baseline()]);
  await baseline();
  await baseline();

  expect(judges.ran).toHaveLength(3);
});

test("the green result of a check that reads the history serves its own commit alone", async () => {
  const run = await localRun({ loops: [{ name: "a", checks: ["git log || true"] }] });
  await judge(run, "a", run.base);
  expect((await judge(run, "a", run.base)).ran).toHaveLength(0);
  expect((await judge(run, "a", await run.commit({}))).ran).toHaveLength(1);
});

test("one command is another check after other commands, or with other variables", async () => {
  const run = await localRun({
    loops: [
      { name: "builds", checks: ["touch built", "test -e built"] },
      { name: "bare", checks: ["test -e built"] },
      { name: "other", checks: ["touch built"], env: { MODE: "other" } },
    ],
  });
  expect((await judge(run, "builds", run.base)).statuses).toEqual(["green", "green"]);
  expect((await judge(run, "bare", run.base)).statuses).toEqual(["red"]);
  expect((await judge(run, "other", run.base)).ran).toEqual([["touch built"]]);
});

test("an inherited check runs after the checks that its owner runs first", async () => {
  const run = await localRun({ loops: [{ name: "a" }, { name: "owner", checks: ["touch built", "test -e built"] }] });
  const { verdict, statuses } = await judge(run, "a", run.base, [], { inherited: ["owner#2"] });
  expect(verdict.map(({ summary }) => summary.id)).toEqual(["a#1", "owner#2"]);
  expect(statuses).toEqual(["green", "green"]);
});

test("a hidden check waits for the others to be green, and has a judge of its own that builds but does not measure", async () => {
  const run = await localRun({ loops: [{ name: "a", checks: ["touch built", TESTS, HIDDEN] }] }, results("adds!"));
  expect((await judge(run, "a", run.base)).statuses).toEqual(["green", "red", "pending"]);
  expect(await judge(run, "a", await run.commit(results("adds")))).toMatchObject({
    statuses: ["green", "green", "red"],
    ran: [
      ["touch built", TESTS.run],
      ["touch built", HIDDEN.run],
    ],
  });
});
