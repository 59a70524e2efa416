import type { Observation, Outcome, TestCase } from "@loopyard/core";
import { XMLParser, XMLValidator } from "fast-xml-parser";

interface Element {
  "@name"?: string;
  "@classname"?: string;
  "@file"?: string;
  "@time"?: string;
  "@tests"?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: Reason[];
  error?: Reason[];
}

/** A <failure> or <error>. Its content is left as it was written, and is a bare string if there are no attributes. */
type Reason = string | { "@message"?: string; "#text"?: string };

/** A failure in the runner's own words, decoded and otherwise untouched. */
export interface ReportedFailure {
  /** The id of a test, or the name of a file that failed as a whole. */
  test: string;
  message: string;
  body: string;
}

export interface TestResults {
  tests: TestCase[];
  /** Files and packages that failed as a whole. */
  broken: string[];
  /** Files that passed or were skipped as a whole, and so ran no test. */
  hollow: string[];
  /** Tests that the runner itself retried until they passed. */
  flaky: string[];
  failures: ReportedFailure[];
  problem?: string;
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  // Entities are decoded below, so that a report cannot define its own.
  processEntities: false,
  // The parser would join CDATA to the text around it, and only that text has entities.
  stopNodes: ["*.failure", "*.error"],
  isArray: (_name, _path, _leaf, isAttribute) => !isAttribute,
});
const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&apos;": "'" };
const SOURCE_FILE = /^(?:\/.*|\S+)\.[cm]?[jt]sx?$/;

function decode(text = ""): string {
  return text.replace(/&(?:[a-z]+|#(\d{1,6}|x[\da-fA-F]{1,5}));/g, (entity, code?: string) =>
    code ? String.fromCodePoint(Number(code.replace("x", "0x"))) : (ENTITIES[entity] ?? entity),
  );
}

function decodeContent(xml = ""): string {
  const pieces = xml.split(/<!\[CDATA\[(.*?)\]\]>/s);
  return pieces.map((piece, index) => (index % 2 === 0 ? decode(piece) : piece)).join("");
}

function failureOf(test: string, { failure = [], error = [] }: Element): ReportedFailure {
  const reasons = [...failure, ...error].map((each) => (typeof each === "string" ? { "#text": each } : each));
  const body = reasons.map((each) => decodeContent(each["#text"])).join("\n");
  return { test, message: decode(reasons[0]?.["@message"]), body };
}

function outcomeOf(element: Element): Outcome {
  // node:test writes a todo that fails with both elements, and does not count it as a failure.
  if ("skipped" in element) return "skipped";
  return "failure" in element || "error" in element ? "failed" : "passed";
}

function standsForFile(name: string, classname: string, suites: string[]): boolean {
  const node = suites.length === 0 && SOURCE_FILE.test(name);
  const vitest = name === classname && SOURCE_FILE.test(name);
  const pytest = classname === "" && suites.at(-1) === "pytest";
  const jest = classname === "Test suite failed to run" && name !== classname;
  return node || vitest || pytest || jest;
}

/** What Go's writers and jest-junit call the case that they make up for a package or file which could not run. */
const STAND_IN = /^(TestMain$|Failure$|\[(build|setup) failed\]|Test suite failed to run)/;

const noResults = (): TestResults => ({ tests: [], broken: [], hollow: [], flaky: [], failures: [] });

/** Reads one run's JUnit files. It counts cases, and never trusts the totals. */
export function readReports(files: Observation["reports"]): TestResults {
  const report = noResults();
  const seen = new Map<string, number>();
  const addBroken = (file: string, element: Element): void => {
    // jest-junit writes two cases for one file, and the first is the readable one.
    if (report.broken.at(-1) === file) return;
    report.broken.push(file);
    report.failures.push(failureOf(file, element));
  };
  const visit = (parent: Element, suites: string[]): void => {
    const hasTodos = Number(parent["@tests"]) < (parent.testcase?.length ?? 0);
    for (const element of parent.testcase ?? []) {
      const name = decode(element["@name"]).trim();
      const classname = decode(element["@classname"]).trim();
      const body = typeof element === "object" ? element : {};
      const outcome = outcomeOf(body);
      if (standsForFile(name, classname, suites)) {
        if (outcome === "failed") addBroken(name, body);
        else report.hollow.push(name);
        continue;
      }
      if (outcome === "failed" && classname !== "test" && STAND_IN.test(name)) {
        addBroken(decode(element["@file"]) || suites.at(-1) || classname || name, body);
        continue;
      }
      // node:test gives every case the class "test".
      const group = classname === name || classname === "test" ? "" : classname;
      // jest-junit names a suite after its first test's group, which changes as tests are added.
      const key = [...new Set([...(classname === name ? [] : suites), group]), name].filter(Boolean).join(" > ");
      const count = (seen.get(key) ?? 0) + 1;
      seen.set(key, count);
      const origin = decode(element["@file"]) || group;
      const todo = hasTodos && element["@time"] === "0" ? { maybeTodo: true as const } : {};
      const id = count > 1 ? `${key} (#${count})` : key;
      report.tests.push({ ...todo, id, name, origin, outcome });
      if (outcome === "failed") report.failures.push(failureOf(id, body));
      if (outcome === "passed" && ("flakyFailure" in body || "flakyError" in body)) report.flaky.push(id);
    }
    for (const suite of parent.testsuite ?? []) visit(suite, [...suites, decode(suite["@name"])]);
    for (const root of parent.testsuites ?? []) visit(root, suites);
  };
  for (const { path, xml } of files.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const unreadable = { ...noResults(), problem: `the report ${path} is empty, cut short or not JUnit XML` };
    try {
      if (XMLValidator.validate(xml.trim()) !== true) return unreadable;
      visit(parser.parse(xml.trim()), []);
    } catch {
      return unreadable;
    }
  }
  if (files.length === 0) report.problem = "the check wrote no report";
  else if (report.tests.length + report.broken.length === 0) report.problem = "the report holds no tests";
  return report;
}
