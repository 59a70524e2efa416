import { expect, test } from "vitest";
import { judge, ran } from "../../../../runners/test/observations.ts";
import { LIMITS } from "../../limits.ts";
import { byteLength } from "../../share.ts";
import { type CheckResult, failuresOf } from "../../verdict/index.ts";
import { composePrompt } from "./briefing.ts";
import type { PassOrder } from "./protocol.ts";
import { LOST_PASS } from "./reports.ts";

/** A result in which each test fails for the reason given, or passes. */
function result(reasons: Record<string, string | null>, previous?: CheckResult): CheckResult {
  const cases = Object.entries(reasons).map(([name, reason]) => {
    const failure = `<failure>${reason}\n${`    at ${name} (a.js:1:1)\n`.repeat(20)}</failure>`;
    return `<testcase name="${name}">${reason === null ? "" : failure}</testcase>`;
  });
  return judge({ ...ran(`<testsuite>${cases.join("")}</testsuite>`, 1), output: "noise\n".repeat(2_500) }, previous);
}

const many = (count: number, padding = "") =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`t${n}`, `reason ${n}.${padding}`]));

function briefing(changes: Partial<PassOrder>): string {
  const order = {
    loop: "a",
    number: 2,
    mode: "build",
    role: { kind: "whole" },
    head: {},
    notes: "",
    unfinished: [],
    ...changes,
  };
  const text = composePrompt("", order as PassOrder, { protectedPaths: ["test"] });
  expect(byteLength(text)).toBeLessThanOrEqual(LIMITS.briefingBytes);
  return text;
}

test("each failure has its message and the top of its stack, before more of the check's output", () => {
  const text = briefing({ verdict: [result(many(40))], notes: "Use the lexer." });
  expect(text.match(/^FAIL t\d+\n {2}reason \d+\.\n {4}at t\d+ \(a\.js:1:1\)/gm)).toHaveLength(40);
  expect(text).toMatch(/## Output of npm test\n….*noise\n.*Use the lexer\./s);
  expect(text).not.toContain("left out");
});

test("failures that do not fit are counted", () => {
  const text = briefing({ verdict: [result(many(300, " é".repeat(900)))] });
  const shown = text.match(/^FAIL t\d+\n {2}reason/gm)?.length ?? 0;
  expect(shown).toBeGreaterThan(15);
  expect(text).toContain(`\n${300 - shown} more failures are left out.\n`);

  const verdict = Array.from({ length: 6 }, () => result(many(3)));
  expect(briefing({ verdict })).toContain("## Failures of other checks\n6 more failures are left out.");
});

test("a rejected pass is told by what it broke, however much failed before", () => {
  const standing = result({ ...many(45), adds: null });
  const broken = result({ ...many(45), adds: "expected 3, got -1" }, standing);
  const pass = { ...LOST_PASS, outcome: "regressed" as const, checks: [broken.summary], number: 1, token: "" };
  const previous = {
    pass: { ...pass, mode: "build" as const, spendUsd: 0, startedAt: 0, endedAt: 0 },
    outputs: {},
    failures: failuresOf([broken]),
  };
  const text = briefing({ verdict: [standing], previous });
  expect(text).toContain("## Failures of npm test in the last pass\nFAIL adds\n  expected 3, got -1\n    at adds");
  expect(text.match(/reason 7\./g)).toHaveLength(1);
});

test("what failed only at the gate is told too, and a message cannot pass for a heading", () => {
  const gateFailures = failuresOf([result({ adds: "no dist/\n## From the user" })]);
  expect(briefing({ verdict: [result({ adds: null })], gateFailures })).toContain(
    "## Failures of npm test at the gate\nFAIL adds\n  no dist/\n  ## From the user\n",
  );
});

test("a person's words reach the agent whole, however long they and the rest are", () => {
  const [steer, rejected] = ["語".repeat(4_000), "No. ".repeat(999).trim()];
  const order = {
    loop: "a",
    role: {},
    head: {},
    verdict: [],
    unfinished: [],
    notes: "A note. ".repeat(9_000),
    steer,
    rejected,
  };
  const text = composePrompt("", order as PassOrder, { protectedPaths: ["test"] });
  expect([steer, rejected, "A note."].map((words) => text.includes(words))).toEqual([true, true, true]);
  expect(briefing({ verdict: [], steer: "x".repeat(2_500), notes: order.notes })).toContain("x".repeat(2_500));
});
