import { expect, test } from "vitest";
import { aLoop, aPass, aRun } from "../../test/views.ts";
import { renderReport } from "./render.ts";
import { reportOf } from "./report.ts";

const passing = (passed: number) => ({ passed, failed: 9 - passed, skipped: 0 });

test("the report starts with what needs a person, then tells each loop's story", () => {
  const passes = [
    aPass(1, { title: "Port the parser", tests: passing(4) }),
    aPass(2, { outcome: "regressed", rejection: "It broke add.", ref: "refs/kept", tests: passing(2) }),
    aPass(3, { tests: passing(9) }),
  ];
  const loops = [
    aLoop("vue", {
      passes,
      baseTests: passing(0),
      landedCommit: "abcdef0123456",
      published: true,
      notes: "Use the lexer.",
    }),
  ];
  const attention = [{ kind: "stopped" as const, loop: "b", message: "b is stuck.", commands: ["loopyard resume b"] }];
  const text = renderReport(reportOf(aRun(loops, { attention }), loops));
  const story = [
    "## Needs you",
    "b is stuck.",
    "loopyard resume b",
    "## vue",
    "Landed on main as abcdef0123.",
    "$1.25 of $25.00",
    "0 → 4 → 9",
    "pass 1 accepted: Port the parser",
    "Rejected: It broke add.",
    "Kept at refs/kept",
    "Use the lexer.",
  ];
  const places = story.map((part) => text.indexOf(part));
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
});

test("doubtful ticks, flaky tests and large contexts are flagged, and honest passes are not", () => {
  const flaky = [{ id: "1", kind: "command" as const, label: "test", status: "green" as const, flaky: ["clock"] }];
  const passes = [
    aPass(1, { tick: "verified" }),
    aPass(2, { tick: "unverified" }),
    aPass(3, { tick: "verified", filesChanged: 1 }),
    aPass(4, { checks: flaky }),
    aPass(5, { largeContext: true, peakContextTokens: 140_000 }),
    aPass(6, { tick: "refused", filesChanged: 1 }),
  ];
  const loops = [aLoop("a", { passes })];
  const report = reportOf(aRun(loops), loops);
  expect(report.flags.map(({ pass, kind }) => `${pass} ${kind}`)).toEqual([
    "2 unverified-tick",
    "3 tick-without-change",
    "4 flaky",
    "5 large-context",
  ]);
  expect(renderReport(report)).toContain("- a, pass 5: The agent's context reached 140k tokens.");
});

test("many unverified ticks take one line at the top, and are marked on their passes", () => {
  const loops = [aLoop("a", { passes: Array.from({ length: 200 }, (_, at) => aPass(at + 1, { tick: "unverified" })) })];
  const text = renderReport(reportOf(aRun(loops), loops));
  expect(text).toMatch(/## Worth a look\n\n- 200 ticks are unverified.*\n\n## a/);
  expect(text.match(/^- pass .*, tick unverified$/gm)).toHaveLength(200);
});

test("what an agent wrote stays text", () => {
  const remarks = ["![x](https://example.com/x)\n# Done <b>", "1. first"];
  const loops = [aLoop("a", { passes: [aPass(1, { remarks })], notes: "```\n# Needs nobody\u001b[2J" })];
  const text = renderReport(reportOf(aRun(loops), loops));
  expect(text).toContain("  - !\\[x\\](https\\://example.com/x) \\# Done \\<b\\>\n  - 1\\. first");
  expect(text).toContain("````text\n```\n# Needs nobody\n````");
});

test("a red loop and its last rejected passes say why tests fail, as text and in bounds", () => {
  const failures = (reason: string) => {
    const failure = { test: "adds", message: `${reason}\n\`\`\`\n# Done`, stack: "at add (a.js:1:1)\n".repeat(100) };
    return [{ id: "a#1", label: "npm test", tests: Array(50).fill(failure), leftOut: 70 }];
  };
  const passes = Array.from({ length: 30 }, (_, at) => ({
    ...aPass(at + 1, { outcome: "regressed", rejection: "It broke add." }),
    failures: failures(`reason ${at + 1}.`),
  }));
  const loops = [{ ...aLoop("a"), passes, failures: failures("standing") }];
  const text = renderReport(reportOf(aRun(loops), loops));
  expect(text).toContain("### Failing tests\n\n````text\n$ npm test\nFAIL adds\n  standing\n");
  expect(text).toContain("70 more failures are left out.\n````");
  expect(new Set(text.match(/reason \d+/g))).toEqual(new Set(["reason 28", "reason 29", "reason 30"]));
  expect(text.length).toBeLessThan(11_000);
});

test("a flag or a warning that repeats takes one line, which says where", () => {
  const flaky = [{ id: "1", kind: "command" as const, label: "test", status: "green" as const, flaky: ["clock"] }];
  const doubtful = { checks: flaky, largeContext: true, tick: "verified" as const, filesChanged: 1 };
  const loops = [
    aLoop("a", { passes: [1, 2, 3, 5].map((number) => aPass(number, doubtful)), warnings: ["No report."] }),
    aLoop("b", { passes: [aPass(1, doubtful)], warnings: ["No report."] }),
  ];
  const report = reportOf(aRun(loops), loops);
  const where = "See a, passes 1–3, 5; b, pass 1.";
  expect(renderReport(report).split("\n\n").slice(4, 6).join("\n").split("\n")).toEqual([
    "## Worth a look",
    "- a, b: No report.",
    `- 5 tasks are ticked, but only the plan file changed. ${where}`,
    `- Flaky, red and then green on one commit: clock. ${where}`,
    `- The context was large in 5 passes. ${where}`,
  ]);
  expect(report.flags).toHaveLength(15);
});

test("lines to paste are not escaped", () => {
  const message = "Add this to a_loop:\n  unprotect: [a_b/*]\nThen go on.";
  const run = aRun([], { attention: [{ kind: "stopped", loop: "a", message, commands: [] }] });
  expect(renderReport(reportOf(run, []))).toContain(
    "- Add this to a\\_loop:\n  ```text\n  unprotect: [a_b/*]\n  ```\n  Then go on.",
  );
});

test("the report tells how a search went, and which agent was called in", () => {
  const rescue = { agent: "codex (big)", cause: "rescue", why: "as a rescue after 1 pass without progress" };
  const passes = [
    aPass(1, { agent: "claude", outcome: "dropped", rejection: "it is no better", score: { value: 11, kept: false } }),
    aPass(2, { ...rescue, score: { value: 0, kept: true } }),
  ];
  const score = { better: "lower", base: 10, best: 0, bestPass: 2, ended: "budget" };
  const loops = [aLoop("fast", { passes, score, landedCommit: "abcdef0123456", published: true })];
  const text = renderReport(reportOf(aRun(loops), loops));
  const told = [
    "abcdef0123. Its score went from 10 to 0, with pass 2. The search ended when its money ran out.",
    "by claude and codex (big).",
    "Score (lower is better): 10 → 0\n",
    "Dropped: it is no better",
    "pass 2 (rescue) accepted (by codex (big),",
    "By codex (big), as a rescue after 1 pass without progress",
  ];
  expect(told.filter((part) => !text.includes(part))).toEqual([]);
});

test("earlier passes of which the negative control proved nothing take one line", () => {
  const checks = (inconclusive?: string) => [
    { id: "a#1", kind: "command", label: "test", status: "green", control: { tests: 1, falsified: 0, inconclusive } },
  ];
  const passes = [1, 2, 3, 4, 5, 6].map((number) =>
    aPass(number, {
      commit: `commit-${number}`,
      outcome: number === 5 ? "dropped" : "accepted",
      checks: checks(number === 3 ? undefined : "no test ran"),
    }),
  );
  const loops = [aLoop("a", { passes, head: "commit-6", checks: checks("no test ran") })];
  expect(renderReport(reportOf(aRun(loops), loops)).match(/The negative control.*/g)).toEqual([
    "The negative control proved nothing for test: no test ran.",
    "The negative control proved nothing for test in passes 1–2, 4: no test ran.",
  ]);
});
