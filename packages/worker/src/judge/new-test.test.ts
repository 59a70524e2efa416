// `requireNewTest`, on real git and node:test.
import { expect, test } from "vitest";
import { localRun } from "../../test/local-run.ts";

const run = "cat test/*.js | cat head.js - > all.js; node --test-reporter=junit all.js > junit.xml";
const checks = [{ run, report: "junit.xml", requireNewTest: true }];
const FILES = {
  "head.js": 'const { test } = require("node:test"), { equal } = require("node:assert"), sum = require("./sum.js");\n',
  "sum.js": "module.exports = (a) => a;",
  "test/old.js": 'test("adds zero", () => equal(sum(2, 0), 2));\n',
};
const FIX = { "sum.js": "module.exports = (a, b) => a + b;" };
const withTest = (text: string) => ({ ...FIX, "test/new.js": `${text}\n` });

test.each([
  ["the base", undefined, /^no new test: add one/],
  ["a fix alone", FIX, /^no new test: add one/],
  ["a test that the base passes", withTest('test("adds none", () => equal(sum(0, 0), 0));'), /on the base .*adds none/],
  ["a skipped test", withTest('test.skip("adds two", () => equal(sum(2, 3), 5));'), /^no new test: add one/],
  ["a test that needs the fix", withTest('test("adds two", () => equal(sum(2, 3), 5));'), /^green$/],
  [
    "a test that cannot load on the base",
    {
      "mean.js": "exports.one = 1;",
      ...withTest('const { one } = require("./mean.js"); test("one", () => equal(one, 1));'),
    },
    /^green$/,
  ],
])("%s", async (_, edits, expected) => {
  const local = await localRun({ loops: [{ name: "a", checks }] }, FILES);
  const [{ summary }] = await local.verdictOn("a", edits ? await local.commit(edits) : local.base);
  expect(summary.problem ?? summary.status).toMatch(expected);
});
