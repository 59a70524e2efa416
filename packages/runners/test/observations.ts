import { readFileSync } from "node:fs";
import type { CheckResult, CommandCheck, Observation } from "@loopyard/core";
import { evaluateCheck } from "../src/results/evaluate.ts";
import { sourcesToRead } from "../src/results/sources.ts";

export const check: CommandCheck = { kind: "command", run: "npm test", timeoutMs: 1, report: "junit.xml" };
export const ran = (xml?: string, code = 0): Observation => ({
  exit: { kind: "exit", code },
  output: "secret",
  stdout: "",
  reports: xml === undefined ? [] : [{ path: "junit.xml", xml }],
});
export const fixture = (runner: string) =>
  ran(readFileSync(new URL(`./junit/${runner}.xml`, import.meta.url), "utf8"), 1);
const bodies: Record<string, string> = { "!": "<failure/>", "?": "<skipped/>" };
/** "a b! c?": a passes, b fails and c is skipped. */
export const suite = (cases: string, extra = "") =>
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

type Texts = Record<string, string>;
/** `edits` are paths, or paths with their new text. `base` holds the base's test files. */
export function judge(run: Observation, previous?: CheckResult, edits: string[] | Texts = [], base: Texts = {}) {
  const now = new Map(Array.isArray(edits) ? edits.map((path) => [path, ""]) : Object.entries(edits));
  const editedPaths = [...now.keys()];
  const basePaths = Object.keys(base);
  const wanted = sourcesToRead(previous ? [previous] : [], editedPaths, basePaths).base;
  return evaluateCheck(check, [run], {
    id: "a#1",
    previous: previous && JSON.parse(JSON.stringify(previous)),
    editedPaths,
    sources: { basePaths, now, base: new Map(Object.entries(base).filter(([path]) => wanted.includes(path))) },
  });
}
