import { expect, test } from "vitest";
import { pathsComplainedOf } from "./complaint.ts";

const files = ["test.js", "test/sum.test.js", "test/[id].test.js", ".github/workflows/ci.yml"];

test.each([
  ["I cannot write to sum.test.js.", true, ["test/sum.test.js"]],
  ["EROFS: open '/workspace/test/sum.test.js'", false, ["test/sum.test.js"]],
  ["`./test/[id].test.js:12` expects the old name", true, ["test/[id].test.js"]],
  ["I need to add .github/workflows/release.yml", true, [".github/workflows/release.yml"]],
  ["test/sum.test.js needs a database, and there is none", true, []],
  ["I made no change, as test/sum.test.js passes", false, []],
  ["src/latest.js is read-only", true, []],
])("%j (blocked: %s) asks for a change to %j", (text, blocked, paths) => {
  expect(pathsComplainedOf({ text, blocked }, files, [".github/workflows", "test.js"])).toEqual(paths);
});
