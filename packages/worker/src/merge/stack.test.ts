import { parsePlan } from "@loopyard/plans";
import { expect, test } from "vitest";
import { localRun } from "../../test/local-run.ts";
import { stackUp } from "./stack.ts";

const loops = [{ name: "one" }, { name: "two" }, { name: "three" }];
const namesIn = ({ merged }) => merged.map(({ candidate }) => candidate.name);

test("each loop of a batch gets a merge commit on top of the one before", async () => {
  const run = await localRun({ loops });
  const one = await run.candidate("one", { "one.txt": "1\n" });
  const two = await run.candidate("two", { "two.txt": "2\n" });
  const stack = await stackUp(run.gateJob([one, two]), run.base);

  const [first, second] = stack.merged.map(({ commit }) => commit);
  expect(stack).toMatchObject({ commit: second, conflicts: [] });
  expect(run.parentsOf(first)).toEqual([run.base, one.head]);
  expect(run.parentsOf(second)).toEqual([first, two.head]);
  expect([await run.text(second, "one.txt"), await run.text(second, "two.txt")]).toEqual(["1\n", "2\n"]);
});

test("a loop that conflicts with the branch is named, and one that conflicts with its batch only waits", async () => {
  const run = await localRun({ loops });
  const branch = await run.commit({ "a.txt": "the user's\n" });
  const batch = [
    await run.candidate("one", { "a.txt": "one's\n" }),
    await run.candidate("two", { "new.txt": "two's\n" }),
    await run.candidate("three", { "new.txt": "three's\n" }),
  ];
  const stack = await stackUp(run.gateJob(batch), branch);

  expect(stack.conflicts).toEqual([{ loop: "one", paths: ["a.txt"] }]);
  expect(namesIn(stack)).toEqual(["two"]);
  expect(await run.text(stack.commit, "a.txt")).toBe("the user's\n");
  expect(await run.text(stack.commit, "new.txt")).toBe("two's\n");
});

test("a file in merge.union keeps the lines of both loops", async () => {
  const run = await localRun({ loops, merge: { union: ["a.txt"] } });
  const batch = [await run.candidate("one", { "a.txt": "a\n1\n" }), await run.candidate("two", { "a.txt": "a\n2\n" })];
  expect(await run.text((await stackUp(run.gateJob(batch), run.base)).commit, "a.txt")).toBe("a\n1\n2\n");
});

test("a loop that is on the branch already lands without a new commit", async () => {
  const run = await localRun({ loops });
  const one = await run.candidate("one", { "one.txt": "1\n" });
  const branch = await run.commit({ "later.txt": "\n" }, one.head);
  const stack = await stackUp(run.gateJob([one]), branch);
  expect([stack.commit, namesIn(stack)]).toEqual([branch, ["one"]]);
});

const PLAN = "- [ ] Parse\n- [ ] Print\n";

async function splitPlan() {
  const run = await localRun({ loops: [{ name: "plan", plan: "PLAN.md" }] }, { "PLAN.md": PLAN });
  const task = (index: number, edits, more = {}) => {
    const role = { kind: "task" as const, parent: "plan", task: parsePlan("PLAN.md", PLAN)[index] };
    return run.candidate(`task-${index}`, edits, { specName: "plan", role, ...more });
  };
  return { run, task };
}

test("a task's tick lands in the commit of its work, or alone if it has no work", async () => {
  const { run, task } = await splitPlan();
  const batch = [await task(0, { "parse.js": "\n" }), await task(1, {}, { head: run.base })];
  const [first, second] = (await stackUp(run.gateJob(batch), run.base)).merged.map(({ commit }) => commit);

  expect(await run.text(first, "PLAN.md")).toBe("- [x] Parse\n- [ ] Print\n");
  expect(await run.text(first, "parse.js")).toBe("\n");
  expect(await run.text(second, "PLAN.md")).toBe("- [x] Parse\n- [x] Print\n");
  expect(run.parentsOf(second)).toEqual([first]);
});

test.each([
  ["taken the task out", "- [ ] Print\n"],
  ["deleted the plan", null],
])("a task's work lands with no tick when a person has %s", async (_, plan) => {
  const { run, task } = await splitPlan();
  const branch = await run.commit({ "PLAN.md": plan });
  const { commit } = await stackUp(run.gateJob([await task(0, { "parse.js": "\n" })]), branch);
  expect([await run.text(commit, "PLAN.md"), await run.text(commit, "parse.js")]).toEqual([plan ?? undefined, "\n"]);
});
