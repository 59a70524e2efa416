import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { CommandCheck, ScoreCheck } from "../spec/spec.ts";
import {
  type CheckResult,
  evaluateCheck,
  evaluateReview,
  madeProgress,
  type Observation,
  regressionOf,
  reviewPrompt,
} from "./index.ts";

const check: CommandCheck = { kind: "command", run: "npm test", timeoutMs: 1, report: "junit.xml" };
const ran = (xml?: string, code = 0): Observation => ({
  exit: { kind: "exit", code },
  output: "secret",
  stdout: "",
  reports: xml === undefined ? [] : [{ path: "junit.xml", xml }],
});
const fixture = (runner: string) =>
  ran(readFileSync(new URL(`../../test/junit/${runner}.xml`, import.meta.url), "utf8"), 1);
const bodies: Record<string, string> = { "!": "<failure/>", "?": "<skipped/>" };
/** "a b! c?": a passes, b fails and c is skipped. */
const suite = (cases: string, extra = "") =>
  ran(
    `<testsuites>${extra}${cases
      .split(" ")
      .map(
        (each) =>
          `<testcase classname="test" name="${each.replace(/[!?]/, "")}">${bodies[each.slice(-1)] ?? ""}</testcase>`,
      )
      .join("")}</testsuites>`,
    cases.includes("!") ? 1 : 0,
  );
const judge = (run: Observation, previous?: CheckResult, editedPaths: string[] = []) =>
  evaluateCheck(check, [run], { id: "a#1", previous: previous && JSON.parse(JSON.stringify(previous)), editedPaths });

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

test("an agent may rename its own test, but not lose it by editing the code", () => {
  const added = judge(suite("a mine"), judge(suite("a")), ["test/new.test.js"]);
  expect(judge(suite("a renamed"), added, ["test/new.test.js"]).summary.status).toBe("green");
  expect(judge(suite("a"), added, ["src/x.js"]).summary.status).toBe("red");
});

test("a protected test that began to load is not the agent's own", () => {
  const base = judge(suite("a", '<testcase name="/workspace/test/b.js"><failure/></testcase>'));
  const loaded = judge(suite("a b"), base, ["src/b.js", "test/new.test.js"]);
  expect(judge(suite("a"), loaded, ["test/new.test.js"]).summary.status).toBe("red");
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
