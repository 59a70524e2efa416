import { pendingCheck } from "@loopyard/core";
import { expect, test } from "vitest";
import { check, judge, ran, suite } from "../../test/observations.ts";
import { evaluateCheck } from "./evaluate.ts";

const FILE = "test/b.test.js";
const base = { [FILE]: 'test("sums", () => {})' };
const unloaded = suite("old", `<testcase name="/workspace/${FILE}"><failure/></testcase>`);
const exited = suite("old", `<testcase name="/workspace/${FILE}"/>`);
const pytest = (...cases: string[]) => ran(`<testsuite name="pytest">${cases.join("")}</testsuite>`);
const passes = '<testcase classname="tests.test_a" name="test_a"/>';
const skipped = '<testcase classname="tests.test_b" name="test_b"><skipped/></testcase>';

test("an agent may rename or remove its own test, but not lose it by editing the code", () => {
  const added = judge(suite("a mine"), judge(suite("a")), ["test/new.test.js"]);
  for (const cases of ["a renamed", "a"])
    expect(judge(suite(cases), added, ["test/new.test.js"]).summary.status).toBe("green");
  expect(judge(suite("a"), added, ["src/x.js"]).summary.status).toBe("red");
});

test("of the tests that first run when a protected file begins to load, only the agent's are its own", () => {
  const loaded = judge(suite("old sums mine"), judge(unloaded), { "test/new.test.js": 'test("mine")' }, base);
  const renaming = { "test/new.test.js": 'test("renamed")' };
  expect(judge(suite("old sums renamed"), loaded, renaming, base).summary.status).toBe("green");
  expect(judge(suite("old renamed"), loaded, renaming, base).summary.problem).toMatch(/missing.*: sums/);
});

test("a test of the user's in a file that may be edited can be renamed, again and again, but never removed", () => {
  const start = judge(suite("old sums"));
  const renamed = judge(suite("old adds"), start, { [FILE]: 'test("adds")' }, base);
  expect(renamed.summary.status).toBe("green");
  expect(judge(suite("old totals"), renamed, { [FILE]: 'test("totals")' }, base).summary.status).toBe("green");
  for (const previous of [start, renamed])
    for (const cases of ["old", "old totals?"])
      expect(judge(suite(cases), previous, { [FILE]: 'test("totals")' }, base).summary.problem).toMatch(/missing/);
});

test("neither a protected test's name nor its file's makes it the agent's", () => {
  const planted = judge(suite("old sums"), judge(suite("old sums")), { "test/new.test.js": "// sums" }, base);
  expect(judge(suite("old easy"), planted, { "test/new.test.js": "easy sums" }, base).summary.status).toBe("red");

  const vitest = (name: string) => suite("old", `<testcase classname="${FILE}" name="${name}"/>`);
  expect(judge(vitest("easy"), judge(vitest("sums")), { [`x/${FILE}`]: "easy" }, base).summary.status).toBe("red");
  expect(judge(exited, judge(unloaded), ["b.test.js"], base).summary.status).toBe("red");
});

test("a file of tests that never loaded is not mended by exiting early, in this pass or the next", () => {
  const first = judge(exited, judge(unloaded), ["src/b.js"], base);
  for (const { summary } of [first, judge(exited, first, ["src/b.js"], base)])
    expect(summary).toMatchObject({ problem: "1 test file failed to run", tests: { passed: 1 } });
});

test("a file that holds no tests may run none", () => {
  const mended = judge(exited, judge(unloaded), ["src/b.js"], { [FILE]: "assert(/a/.test(b))" });
  expect([mended, judge(exited, mended), judge(exited)].map(({ summary }) => summary.status)).toEqual(
    Array(3).fill("green"),
  );
});

test("a pytest file that begins to load may skip a test itself, but the code may not", () => {
  const start = judge(pytest('<testcase classname="" name="tests.test_b"><error/></testcase>'));
  const after = (text: string) => judge(pytest(passes, skipped), start, ["b.py"], { "tests/test_b.py": text });
  expect(after("@pytest.mark.skip\ndef test_b(): ...").summary.status).toBe("green");
  const raised = after("def test_b(): ...");
  for (const { summary } of [raised, judge(pytest(passes, skipped), raised)])
    expect(summary.problem).toMatch(/newly skipped/);
});

test("hidden tests cannot be skipped or cut short the first time that they run", () => {
  const hidden = { ...check, hidden: { blob: "", at: "test" } };
  const context = { id: "h", previous: pendingCheck(hidden, "h"), editedPaths: [FILE, "tests/test_b.py"] };
  for (const run of [exited, pytest(passes, skipped)])
    expect(evaluateCheck(hidden, [run], context).summary.status).toBe("red");
});
