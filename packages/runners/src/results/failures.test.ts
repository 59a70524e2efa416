import { byteLength, type CheckResult, failuresOf, failureText, formatFailures, pendingCheck } from "@loopyard/core";
import { expect, test } from "vitest";
import { check, fixture, judge, ran, suite } from "../../test/observations.ts";
import { evaluateCheck } from "./evaluate.ts";

const failureOf = ({ failures }: CheckResult, name: string) => failures?.find(({ test }) => test.includes(name));
const failing = (...reasons: string[]) =>
  ran(`<testsuite>${reasons.map((each, n) => `<testcase name="t${n}">${each}</testcase>`).join("")}</testsuite>`, 1);

// Each of these reports is a runner's own, of the same tests, with colours turned on.
test.each(["mocha", "node", "jest", "vitest", "pytest"])("%s: a failure has its message and its place", (runner) => {
  const result = judge(fixture(`failures/${runner}`));
  expect(result.failures).toHaveLength(result.summary.tests?.failed ?? 0);
  expect(failureOf(result, "compares")?.message).toMatch(/a['"]?: 2/);
  expect(failureOf(result, "colours")?.message).toMatch(/^TypeError[^:]*: red ]]> &lt; é 😀\nsecond line$/);
  expect(failureOf(result, "colours")?.stack).toMatch(/^.*(sum\.test\.m?js:5|test_sum\.py:6)/);
  expect(failureText(result)).not.toMatch(/(?<!\\x1b)\[\d+m|#x1B|node:internal|node_modules|&quot;/);
});

test.each([
  ["failures/jest", "test/load.test.js", "Cannot find module './nope'"],
  ["failures/vitest", "test/load.test.mjs", "Cannot find module './nope.js'"],
  ["failures/pytest", "test.test_load", "No module named 'nope'"],
  ["failures/node", "/workspace/test/load.test.js", "exitCode: 1"],
  ["gotestsum", "example.com/calc/parse", "[build failed]"],
  ["go-junit-report", "example.com/calc/parse", "parse_test.go:6:2: undefined: Parse"],
])("%s: a file that failed to load comes first, with the reason", (runner, file, reason) => {
  const { failures, broken } = judge(fixture(runner));
  expect(failures?.[0]).toMatchObject({ test: file, message: expect.stringContaining(reason) });
  expect(broken).toContain(file);
});

test.each([
  ["gotestsum", "negative", "sum_test.go:14: got 3"],
  ["go-junit-report", "TestSum", "No test result found"],
  ["nextest", "divides", "attempt to divide by zero"],
])("%s: the message is the test's own", (writer, name, message) => {
  expect(failureOf(judge(fixture(writer)), name)?.message).toBe(message);
});

test.each([
  ["<failure>a &lt; b<![CDATA[ &lt; </failure> ]]>&amp; c</failure>", "a < b &lt; </failure> & c", ""],
  ["<failure>\r\n&#27;[31m007&#x1B;[0m&#7;\r\n\tat a.B.c(B.java:3)\r\n</failure>", "007", "at a.B.c(B.java:3)"],
  ['<error message="lost > found"/>', "lost > found", ""],
  ['<failure message="too slow">took 3s</failure>', "too slow\ntook 3s", ""],
  ["<failure>expected\n  at least one row</failure>", "expected\n  at least one row", ""],
  ["<failure>no\n  at f (a.js:1:1)\n  at node:internal/a:1:1</failure>", "no", "at f (a.js:1:1)"],
  ["<failure/>", "", ""],
])("reads %j", (xml, message, stack) => {
  expect(judge(failing(xml)).failures).toEqual([{ test: "t0", message, stack }]);
});

test("failures are bounded in size and number, stay out of the summary, and the rest are counted", () => {
  const huge = `<failure>${"why ".repeat(5_000)}\n${"    at f (a.js:1:1)\n".repeat(1_000)}</failure>`;
  const result = judge(failing(...Array(70).fill(huge)));
  expect(byteLength(JSON.stringify(result.failures))).toBeLessThan(220_000);
  expect(JSON.stringify(result.summary)).not.toContain("why");
  expect(failureText(result)).toMatch(/\n20 more failures are left out\.\n$/);
});

test("in little room, every message comes before any stack, and later failures give way", () => {
  const reason = (n: number) => `<failure>reason ${n}\n${"    at f (a.js:1:1)\n".repeat(50)}</failure>`;
  const checks = failuresOf([judge(failing(...Array.from({ length: 30 }, (_, n) => reason(n))))]);
  const within = (room: number): string => {
    const text = checks.map((each) => formatFailures(each, room)).join("");
    expect(byteLength(text)).toBeLessThanOrEqual(room);
    return text;
  };
  expect(within(3_000).match(/reason \d+\n {4}at f \(a\.js:1:1\)/g)).toHaveLength(30);
  expect(within(700).match(/reason \d+/g)).toHaveLength(30);
  expect(within(700).match(/at f/g)).toHaveLength(3);
  for (let room = 3; room < 1_500; room++) within(room);
  expect(within(90)).toBe(
    "FAIL t0\n  reason 0\nFAIL t1\n  reason 1\nFAIL t2\n  reason 2\n27 more failures are left out.",
  );
});

test("a long message does not crowd out the place of the failure", () => {
  const [check] = failuresOf([judge(failing(`<failure>${"diff\n".repeat(999)}    at f (a.js:1:1)</failure>`))]);
  expect(check && formatFailures(check, 600)).toMatch(/^FAIL t0\n {2}diff.*…\n {4}at f \(a\.js:1:1\)$/s);
});

test("a test that has just broken comes before any number of old failures", () => {
  const old = Array.from({ length: 60 }, (_, n) => `old${n}!`).join(" ");
  expect(judge(suite(`${old} fresh!`), judge(suite(`${old} fresh`))).failures?.[0]?.test).toBe("fresh");
});

test("failures are of this run alone, and a hidden check has none", () => {
  const red = judge(suite("a!"));
  const hidden = { ...check, hidden: { blob: "", at: "hidden" } };
  const silent = [
    judge(suite("a"), red),
    judge({ ...ran(), exit: { kind: "timeout" } }, red),
    pendingCheck(check, "a#1", red),
    evaluateCheck(hidden, [fixture("failures/mocha")], { id: "a#1", editedPaths: [] }),
  ];
  for (const result of silent) expect([result.failures, failureText(result)]).toEqual([undefined, ""]);
});
