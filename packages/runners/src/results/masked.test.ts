import { expect, test } from "vitest";
import { evaluateCheck } from "./evaluate.ts";
import { maskedFailures } from "./masked.ts";

const check = { kind: "command" as const, run: "test", timeoutMs: 1, report: "junit.xml" };

/** "a b!": test a passes, and b fails. */
function resultOf(cases: string, code = cases.includes("!") ? 1 : 0, output = "") {
  const xml = cases
    .split(" ")
    .map((each) => `<testcase name="${each.replace("!", "")}">${each.endsWith("!") ? "<failure/>" : ""}</testcase>`);
  const reports = [{ path: "junit.xml", xml: `<testsuites>${xml.join("")}</testsuites>` }];
  return evaluateCheck(check, [{ exit: { kind: "exit", code }, output, stdout: "", reports }], {
    id: "a",
    editedPaths: [],
  });
}

test("a failure is masked only if the edited tests do not show it", () => {
  const masked = (edited: string, original: string) => maskedFailures(resultOf(edited), resultOf(original), new Map());
  expect(masked("adds! parses new!", "adds! parses")).toEqual([]);
  expect(masked("adds! parses", "adds! parses!")).toEqual([expect.stringContaining("parses")]);
});

test("the old tests may fall short of a coverage threshold, if the report shows that they all ran", () => {
  const SHORT = "ERROR: Coverage for lines (80%) does not meet global threshold (100%)";
  const isMasked = (output: string, text: string, path = "test/a.js") =>
    maskedFailures(resultOf("adds new"), resultOf("adds", 1, output), new Map([[path, text]])).length > 0;
  expect(isMasked(SHORT, 'test("adds")')).toBe(false);
  expect(isMasked(SHORT, "assert(exitCode === 0)")).toBe(true);
  expect(isMasked(SHORT, "adds", "test/__snapshots__/a.js.snap")).toBe(false);
  expect(isMasked(SHORT, "adds", "test/expected.txt")).toBe(true);
  expect(isMasked("> jest --coverage --coverageThreshold=90 && tsc", 'test("adds")')).toBe(true);
});
