import { expect, test } from "vitest";
import { failsOnce, localRun, results, TESTS } from "../../test/local-run.ts";
import { judgeBatch } from "./blame.ts";
import { stackUp } from "./stack.ts";

/** Merges the loops onto the branch, which is the base unless a person has committed, and judges the result. */
async function gate(run, candidates, { branch = run.base, ...order } = {}) {
  const job = run.gateJob(candidates, order);
  const { commit } = await stackUp(job, branch);
  return judgeBatch(job, run.judgesOn(branch), commit, candidates);
}

const loops = [{ name: "one" }, { name: "two" }];
const NOT_BOTH = "! test -e one -a -e two";

test("a green gate's verdict has merge.checks, the checks of landed loops and the batch's own", async () => {
  const run = await localRun({ loops, merge: { checks: ["test -e a.txt"] } });
  const required = await run.verdictOn("one", run.base);
  const { kind, verdict } = await gate(run, [await run.candidate("two", { two: "" })], { required });
  expect(kind).toBe("green");
  expect(verdict.map(({ summary }) => summary.id)).toEqual(["@merge#1", "one#1", "two#1"]);
});

test("a batch that is red together blames no loop", async () => {
  const run = await localRun({ loops, merge: { checks: [NOT_BOTH] } });
  const batch = [await run.candidate("one", { one: "" }), await run.candidate("two", { two: "" })];
  expect(await gate(run, batch)).toEqual({ kind: "red", loops: ["one", "two"] });
});

test("a loop that breaks the check of a landed loop is at fault, and must make it green", async () => {
  const run = await localRun({ loops: [{ name: "one", checks: ["test -e a.txt"] }, { name: "two" }] });
  const required = await run.verdictOn("one", run.base);
  expect(await gate(run, [await run.candidate("two", { "a.txt": null })], { required })).toMatchObject({
    kind: "at-fault",
    loop: "two",
    failures: [{ id: "one#1", problem: "test -e a.txt is red: exit code 1", mayBeRed: false }],
  });
});

test("a check that is red on the branch may stay red, but may not get worse", async () => {
  const run = await localRun({ loops: [{ name: "one", checks: [TESTS] }, { name: "two" }] }, results("adds parses!"));
  const required = await run.verdictOn("one", run.base);
  expect((await gate(run, [await run.candidate("two", { two: "" })], { required })).kind).toBe("green");
  expect(await gate(run, [await run.candidate("two", results("adds! parses!"))], { required })).toMatchObject({
    kind: "at-fault",
    failures: [{ id: "one#1", problem: expect.stringContaining("adds"), mayBeRed: true }],
  });
});

test("a task whose work was moved may not break what passes on the branch, though its own verdict is red", async () => {
  const run = await localRun({ loops: [{ name: "one", checks: [TESTS] }] }, results("adds parses!"));
  const moved = (cases: string) => run.candidate("one", { ...results(cases), one: "" }, { heldToBranch: true });
  expect((await gate(run, [await moved("adds parses!")])).kind).toBe("green");
  expect(await gate(run, [await moved("adds! parses!")])).toMatchObject({
    kind: "at-fault",
    failures: [{ id: "one#1", problem: expect.stringContaining("adds"), mayBeRed: true }],
  });
});

test("a test that a rewrite took off the branch is no longer required", async () => {
  const run = await localRun({ loops: [{ name: "one", checks: [TESTS] }, { name: "two" }] }, results("adds"));
  const required = await run.verdictOn("one", await run.commit(results("adds dropped")));
  const two = await run.candidate("two", { two: "" });
  expect((await gate(run, [two], { required })).kind).toBe("branch-red");
  expect((await gate(run, [two], { required, rewritten: true })).kind).toBe("green");
});

test("a flaky check blames nobody", async () => {
  const run = await localRun({ loops, merge: { checks: [failsOnce()] } });
  expect((await gate(run, [await run.candidate("one", { one: "" })])).kind).toBe("green");
});

test("a branch that is red by itself is blamed in place of the loop, and with no loop too", async () => {
  const run = await localRun({ loops, merge: { checks: ["test -e a.txt"] } });
  const branch = await run.commit({ "a.txt": null });
  const message = expect.stringContaining(`main is red by itself, at ${branch.slice(0, 10)}: test -e a.txt is red`);
  const one = await run.candidate("one", { one: "" });
  expect(await gate(run, [one], { branch })).toMatchObject({ kind: "branch-red", loop: "one", message });
  expect(await gate(run, [], { branch })).toMatchObject({ kind: "branch-red", loop: undefined, message });
});

test("a loop's own check blames the branch only if the check was green before the loop began", async () => {
  const run = await localRun({ loops: [{ name: "one", checks: ["test -e a.txt"] }] });
  const branch = await run.commit({ "a.txt": null });
  const one = await run.candidate("one", { one: "" });
  expect((await gate(run, [{ ...one, greenAtBase: ["one#1"] }], { branch })).kind).toBe("branch-red");
  expect((await gate(run, [one], { branch })).kind).toBe("at-fault");
});

test("a person may remove a test that a landed loop had, and a loop may not", async () => {
  const run = await localRun({ loops: [{ name: "one", checks: [TESTS] }, { name: "two" }] }, results("adds old"));
  const required = await run.verdictOn("one", run.base);
  const branch = await run.commit(results("adds"));
  expect((await gate(run, [await run.candidate("two", { two: "" })], { required, branch })).kind).toBe("green");
  expect(await gate(run, [await run.candidate("two", results("adds"))], { required })).toMatchObject({
    kind: "at-fault",
    failures: [{ problem: expect.stringContaining("1 known test missing") }],
  });
});

test("a task that was sent back must still pass the tests that it first came with", async () => {
  const run = await localRun({ loops: [{ name: "one", checks: [TESTS] }] }, results("adds! parses!"));
  const promised = await run.verdictOn("one", await run.commit(results("adds parses!")));
  const gaveUp = await run.candidate("one", { one: "" });
  expect((await gate(run, [gaveUp])).kind).toBe("green");
  expect((await gate(run, [{ ...gaveUp, promised }])).kind).toBe("at-fault");
});
