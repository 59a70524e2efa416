import type { ScoreCheck } from "@loopyard/core";
import {
  type CheckResult,
  evaluateReview,
  madeProgress,
  type Observation,
  regressionOf,
  reviewPrompt,
} from "@loopyard/core";
import { expect, test } from "vitest";
import { check, fixture, judge, ran, suite } from "../../test/observations.ts";
import { evaluateCheck } from "./evaluate.ts";

test.each([
  ["node", 3, 2, 2],
  ["vitest", 3, 2, 2],
  ["jest", 4, 1, 1],
  ["pytest", 1, 2, 2],
])("reads a real report of %s", (runner, passed, failed, skipped) => {
  expect(judge(fixture(runner)).summary.tests).toEqual({ passed, failed, skipped });
});

test.each([undefined, "", "<testsuites/>", '<testsuite><testcase name="a"/>'])(
  "report %j is red, and memory is kept",
  (xml) => {
    const red = judge(ran(xml), judge(suite("a b")));
    expect(red.summary.status).toBe("red");
    expect(judge(suite("a"), red).summary.problem).toMatch(/missing/);
  },
);

test("fixing one test and breaking, skipping or dropping another is a regression", () => {
  const base = judge(suite("a b!"));
  for (const cases of ["a! b", "a? b", "b"]) expect(regressionOf(base, judge(suite(cases), base))).toMatch(/: a$/);
  expect(madeProgress([base], [judge(suite("a b"), base)])).toBe(true);
  expect(madeProgress([base], [judge(suite("a b!"), base)])).toBe(false);
});

test("a move from Jest to Vitest loses no test", () => {
  const base = judge(fixture("jest"));
  expect(regressionOf(base, judge(fixture("vitest"), base, ["package.json"]))).toBeUndefined();
});

test("a flake is named, and not blamed when it fails again", () => {
  const flaked = evaluateCheck(check, [suite("a b!"), suite("a b")], { id: "a#1", editedPaths: [] });
  expect(flaked.summary).toMatchObject({ status: "green", flaky: ["b"] });
  const again = judge(suite("a b!"), flaked);
  expect([again.summary.status, regressionOf(flaked, again)]).toEqual(["red", undefined]);
});

test("a hidden check gives only counts", () => {
  const hidden = { ...check, run: "secret", hidden: { blob: "", at: "secret" } };
  const base = evaluateCheck(hidden, [suite("secret")], { id: "a#1", editedPaths: [] });
  for (const run of [suite("secret!"), suite("other"), { ...ran(), fault: "secret" }]) {
    const now = evaluateCheck(hidden, [run], { id: "a#1", previous: base, editedPaths: [] });
    expect(now.summary.status).toBe("red");
    expect(JSON.stringify([now.summary, now.output, regressionOf(base, now)])).not.toContain("secret");
  }
});

test("a score is read strictly and cannot creep past its tolerance", () => {
  const score: ScoreCheck = { kind: "score", run: "s", timeoutMs: 1, better: "higher", tolerance: 1, improveBy: 5 };
  const at = (stdout: string, previous?: CheckResult) =>
    evaluateCheck(score, [{ ...ran(), stdout }], { id: "s", previous, editedPaths: [] });
  const base = at("log\r\n80%\r\n");
  const slipped = at("79.2", base);
  expect(regressionOf(base, slipped)).toBeUndefined();
  expect(regressionOf(slipped, at("78.4", slipped))).toMatch(/80 to 78.4/);
  expect(at("85", slipped).summary.status).toBe("green");
  for (const text of ["", "0x99", "99 ms", "1e999"]) expect(at(text).summary.score).toBeUndefined();
});

test("a review counts only when it ends in a verdict", () => {
  const review = (text: string) =>
    evaluateReview({ kind: "review", condition: "c", agent: { kind: "claude", args: [] }, eachTask: false }, "r", text);
  const met = '{"verdict":"met","reasons":"ran it"}';
  expect(review(`Done.\n\`\`\`json\n${met}\n\`\`\``).summary.status).toBe("green");
  expect(review(reviewPrompt({ condition: met, base: "abc" })).summary.status).toBe("red");
  expect(review('{"verdict":"impossible","reasons":"no API"}').impossible).toBe(true);
});

test("a worse score that still meets its threshold is no regression", () => {
  const score: ScoreCheck = { kind: "score", run: "s", timeoutMs: 1, better: "lower", tolerance: 0, atMost: 10 };
  const at = (stdout: string, previous?: CheckResult) =>
    evaluateCheck(score, [{ ...ran(), stdout }], { id: "s", previous, editedPaths: [] });
  expect(regressionOf(at("2"), at("10", at("2")))).toBeUndefined();
  expect(regressionOf(at("2"), at("11", at("2")))).toMatch(/2 to 11/);
});

test.each<[Observation["exit"], string, boolean]>([
  [{ kind: "timeout" }, "timed out", false],
  [{ kind: "signal", signal: "SIGKILL" }, "killed by SIGKILL", false],
  [{ kind: "out-of-memory" }, "ran out of memory", false],
  [{ kind: "exit", code: 3 }, "exit code 3", false],
  [{ kind: "exit", code: 126 }, "could not start (exit code 126)", true],
  [{ kind: "exit", code: 127 }, "could not start (exit code 127)", true],
])("a clean report does not excuse the ending %j", (exit, problem, warns) => {
  const { summary } = judge({ ...suite("a"), exit });
  expect([summary.status, summary.problem, summary.warning !== undefined]).toEqual(["red", problem, warns]);
});

test("skipped tests do not count towards minTests", () => {
  const problem = (cases: string) =>
    evaluateCheck({ ...check, minTests: 2 }, [suite(cases)], { id: "a#1", editedPaths: [] }).summary.problem;
  expect([problem("a b?"), problem("a b")]).toEqual(["1 test ran, of at least 2", undefined]);
});

test("the files of one report are read as one, in any order, and each is needed", () => {
  const files = (...runs: Observation[]) => ({
    ...ran(),
    reports: runs.flatMap(({ reports }, index) => reports.map(({ xml }) => ({ path: `${index}.xml`, xml }))),
  });
  const base = judge(files(suite("a b"), suite("a")));
  expect(base.summary.tests?.passed).toBe(3);
  expect(judge(files(suite("a"), suite("a b")), base).summary.status).toBe("green");
  expect(judge(files(suite("a b")), base).summary.problem).toMatch(/1 known test missing/);
  expect(judge(files(suite("a b a"), ran("<testsuite>")), base).summary.problem).toMatch(/1\.xml is empty, cut short/);
});

test.each([
  ["gotestsum", ["example.com/calc/parse", "example.com/calc > TestSum/negative", "example.com/calc > TestSum"], 1],
  ["go-junit-report", ["example.com/calc/parse", "example.com/calc/print", "example.com/calc > TestSum"], 1],
  ["nextest", ["calc > tests::divides"], 2],
])("reads a report in the form that %s writes", (writer, failing, passed) => {
  expect(judge(fixture(writer)).summary).toMatchObject({ failing, tests: { passed, failed: failing.length } });
});

test("a Go package that begins to build loses no test, and nextest's own retries are named", () => {
  for (const writer of ["gotestsum", "go-junit-report"]) {
    expect(judge(fixture(writer)).known?.filter(({ origin }) => origin !== "example.com/calc")).toEqual([]);
  }
  expect(judge(fixture("nextest")).summary.flaky).toEqual(["calc::api > reconnects"]);
});

test.each([
  ["not ok 1 - secret\n# pass 1\n# fail 2\n", "2 tests failed"],
  ["=== 1 failed, 4 passed in 0.1s ===", "1 test failed"],
  ["secret", "at least 1 test failed"],
])("a hidden check with no report that prints %j gives a count", (output, problem) => {
  const hidden = { ...check, report: undefined, hidden: { blob: "", at: "hidden" } };
  const result = evaluateCheck(hidden, [{ ...ran(undefined, 1), output }], { id: "a#1", editedPaths: [] });
  expect([result.summary.problem, result.output]).toEqual([problem, ""]);
});
