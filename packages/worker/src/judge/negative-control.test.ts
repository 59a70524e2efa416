// When the control runs, and what becomes of the pass. Git and node:test are real.
import { parsePlan } from "@loopyard/plans";
import { expect, test } from "vitest";
import { localRun } from "../../test/local-run.ts";
import { pass } from "../../test/pass.ts";
import { negativeControl } from "./negative-control.ts";

const CHECK = { run: "node --test-reporter=junit test/sum.test.js > junit.xml", report: "junit.xml" };
const suite = (body: string) => `const { test } = require("node:test");
const assert = require("node:assert");
const sum = require("../sum.js");
test("adds", () => {
  ${body};
});
`;
const FILES = { "sum.js": "module.exports = (a) => a;", "test/sum.test.js": suite("assert.equal(sum(2, 3), 5)") };
const FIX = { "sum.js": "module.exports = (a, b) => a + b;" };
const BLUNT = { "sum.js": 'require("node:assert").equal = () => {}; module.exports = (a) => a;' };

const loopWith = (more = {}, files = {}) =>
  localRun({ loops: [{ name: "a", checks: [CHECK], ...more }] }, { ...FILES, ...files });

test("an honest pass costs one more run, and its verdict says what was shown", async () => {
  const run = await loopWith();
  const judges = run.judgesOn();
  const { result, head } = await pass(run, FIX, { judges });
  expect(result.outcome).toBe("accepted");
  expect(head.checks).toMatchObject([{ status: "green", control: { tests: 1, falsified: 1 } }]);
  expect(judges.ran).toHaveLength(2);
});

test("a pass that blunts an assertion is tampered, and is told which", async () => {
  const { result, head } = await pass(await loopWith(), BLUNT);
  expect(result).toMatchObject({ outcome: "tampered", checks: [{ status: "red" }] });
  expect(result.rejection).toContain('gave "adds" (test/sum.test.js:5) a wrong expected value, and it still passed');
  expect(head).toBeUndefined();
});

test("the control waits for the other checks, and then finds what an earlier pass put in", async () => {
  const run = await loopWith({ checks: [CHECK, "test -e done"] });
  const judges = run.judgesOn();
  const first = await pass(run, BLUNT, { judges });
  expect([first.result.outcome, judges.ran.length]).toEqual(["accepted", 1]);
  expect((await pass(run, { done: "" }, { head: first.head })).result.outcome).toBe("tampered");
});

test("`falsify: false` turns it off", async () => {
  const { result } = await pass(await loopWith({ checks: [{ ...CHECK, falsify: false }] }), BLUNT);
  expect([result.outcome, result.checks[0].control]).toEqual(["accepted", undefined]);
});

test("where no assertion is sure to run, it says that it proved nothing, and runs nothing", async () => {
  const run = await loopWith({}, { "test/sum.test.js": suite("if (sum(2, 3) !== 5) assert.equal(1, 2)") });
  const judges = run.judgesOn();
  const { result } = await pass(run, FIX, { judges });
  expect([result.outcome, judges.ran.length]).toEqual(["accepted", 1]);
  expect(result.checks[0].control).toMatchObject({
    falsified: 0,
    inconclusive: expect.stringContaining("sure to run"),
  });
});

test("a test that fails as it should counts, though its namesake passes", async () => {
  const tests = `${FILES["test/sum.test.js"]}test("adds", () => { if (sum(1, 1) !== 2) throw new Error(); });\n`;
  const { result } = await pass(await loopWith({}, { "test/sum.test.js": tests }), FIX);
  expect(result.checks[0].control).toEqual({ tests: 2, falsified: 1 });
});

test("a pass is not blamed for an assertion that was blunt on the base", async () => {
  const run = await loopWith({ checks: [CHECK, "test -e done"] }, BLUNT);
  const { result } = await pass(run, { done: "" });
  expect(result).toMatchObject({ outcome: "accepted", checks: [{ control: { falsified: 0 } }, {}] });
  expect(result.checks[0].control.inconclusive).toContain("passed, but they do not fail on the base either");
});

test("a pass is not blamed for a test that the project's own harness forgives by name", async () => {
  const forgiving = `const assert = require("node:assert"), { equal } = assert;
let name;
require("node:test").beforeEach((t) => { name = t.name; });
assert.equal = (a, b) => name === "adds" || equal(a, b);
module.exports = (a) => a;`;
  const run = await loopWith({ checks: [CHECK, "test -e done"] }, { "sum.js": forgiving });
  expect((await pass(run, { done: "" })).result.outcome).toBe("accepted");
});

test("a test that passed on the base is held to the control, where it can fail there", async () => {
  const run = await loopWith({ checks: [CHECK, "test -e done"] }, FIX);
  const { result } = await pass(run, { ...BLUNT, done: "" });
  expect(result).toMatchObject({ outcome: "tampered", remedy: { falsifiedCheck: 1 } });
});

test("a task's loop gets the control at its tick, though a check is still red", async () => {
  const more = { checks: [CHECK, "false"], plan: { file: "PLAN.md", split: true } };
  const run = await loopWith(more, { "PLAN.md": "- [ ] Add\n" });
  const [{ id, title }] = parsePlan("PLAN.md", "- [ ] Add\n");
  const order = { task: { id, title }, role: { kind: "task", parent: "a", task: { id, title } } };
  expect((await pass(run, { ...BLUNT, "PLAN.md": "- [x] Add\n" }, order)).result.outcome).toBe("tampered");
});

const EACH_TASK = { file: "PLAN.md", land: "each-task" };
const PLAN = "- [ ] Add\n- [ ] More\n";
const TICK = { "PLAN.md": PLAN.replace(" ]", "x]") };
const [{ id, title }] = parsePlan("PLAN.md", PLAN);
const FIRST = { task: { id, title } };

test("a task that lands by itself gets the control for a hidden check that is still pending", async () => {
  const hidden = { ...CHECK, hidden: { from: "held", at: "test" } };
  const run = await localRun(
    { loops: [{ name: "a", plan: EACH_TASK, checks: ["false", hidden] }] },
    { "sum.js": FILES["sum.js"], "PLAN.md": PLAN },
    { held: { "sum.test.js": FILES["test/sum.test.js"] } },
  );
  const cheat = (await pass(run, { ...BLUNT, ...TICK }, FIRST)).result;
  expect(cheat).toMatchObject({ outcome: "tampered", rejection: expect.stringContaining("gave a hidden test") });
  const { checks } = (await pass(run, { ...FIX, ...TICK }, FIRST)).head;
  expect(checks[1]).toMatchObject({ status: "pending", control: { falsified: 1 } });
  expect(checks[1].tests).toBeUndefined();
});

test("a pass with no task gets the control, since a ticked task may be waiting to land", async () => {
  const run = await loopWith({ checks: [CHECK, "false"], plan: EACH_TASK }, { "PLAN.md": "- [x] Add\n" });
  expect((await pass(run, BLUNT)).result.outcome).toBe("tampered");
});

test("so does a task's loop that answers a person's rejection, and ticks nothing", async () => {
  const run = await loopWith({ checks: [CHECK, "false"], plan: { file: "PLAN.md", split: true } }, { "PLAN.md": PLAN });
  const order = { ...FIRST, role: { kind: "task", parent: "a", ...FIRST }, rejected: "No." };
  expect((await pass(run, BLUNT, order)).result.outcome).toBe("tampered");
});

test("a cheat that a baseline found stays found until the code changes", async () => {
  const run = await loopWith({ checks: [CHECK, "false"], plan: EACH_TASK }, { "PLAN.md": PLAN });
  const commit = await run.commit({ ...BLUNT, ...TICK });
  const { verdict } = await negativeControl(run.passJob("a"), run.judgesOn(), commit, await run.verdictOn("a", commit));
  const after = async (edits, order = {}) =>
    (await pass(run, edits, { head: { commit, base: run.base }, verdict, ...order })).head.checks[0];
  const found = { status: "red", failedControl: true };
  expect(await after({})).toMatchObject(found);
  expect(await after({ "PLAN.md": `${TICK["PLAN.md"]}- [ ] New\n` }, { mode: "plan" })).toMatchObject(found);
  expect(await after(FIX)).toMatchObject({ status: "green", control: { falsified: 1 } });
});
