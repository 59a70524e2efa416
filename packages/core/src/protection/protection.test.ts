import { expect, test } from "vitest";
import type { LoopSpec } from "../spec/spec.ts";
import { type Change, protectionFor } from "./index.ts";

type Files = Record<string, string | undefined>;
const pkg = (more = {}) => JSON.stringify({ scripts: { test: "jest" }, devDependencies: { jest: "^29" }, ...more });
const lock = (resolved: string) => JSON.stringify({ packages: { "node_modules/jest": { resolved } } });
const project: Files = {
  "package.json": pkg(),
  "package-lock.json": lock("https://example.com/jest/-/jest-29.0.0.tgz"),
  "jest.config.js": 'module.exports = { setupFiles: ["<rootDir>/tools/boot.js"] }',
  "test/a.test.js": "a",
  "tools/boot.js": "",
};
const entries = (files: Files) => Object.entries(files).map(([path, oid = ""]) => ({ path, oid, mode: "100644" }));
const loop = (more: Partial<LoopSpec> = {}) => ({ name: "a", after: [], unprotect: [], ...more }) as LoopSpec;
async function refused(edits: Files, loops = [loop()], base = project) {
  const changes = entries(edits).map(
    (entry): Change => ({
      ...entry,
      status: edits[entry.path] === undefined ? "deleted" : entry.path in base ? "modified" : "added",
    }),
  );
  const found = await protectionFor({ loops }, "a", entries(base)).violations(
    changes,
    async (side, path) => (side === "after" ? { ...base, ...edits } : base)[path],
  );
  return found.map(({ path }) => path);
}

test.each([
  ["test/a.test.js", "b"],
  ["test/a.test.js", undefined],
  ["test", "a file"],
  [".github", "a link"],
  ["test/deep/conftest.py", ""],
  ["pytest/__init__.py", ""],
  ["node_modules/jest/index.js", ""],
  ["tools/boot.js", "patch()"],
  [".github/workflows/ci.yml", ""],
  ["pyproject.toml", '[tool]\npytest.ini_options.addopts = "--co"'],
  ["package.json", pkg({ scripts: { test: "true" } })],
  ["package.json", pkg({ scripts: { test: "jest", pretest: "x" } })],
  ["package.json", pkg({ scripts: { test: "jest", postinstall: "x" } })],
  ["package.json", pkg({ devDependencies: { jest: "npm:other@1" } })],
  ["package.json", pkg({ pnpm: { overrides: { jest: "1" } } })],
  ["package-lock.json", lock("file:fake.tgz")],
])("refuses %s becoming %j", async (path, text) => {
  expect(await refused({ [path]: text })).toEqual([path]);
});

test("an honest agent adds tests, scripts, dependencies and projects", async () => {
  const edits = {
    "test/b.test.js": "",
    "package.json": pkg({ scripts: { test: "jest", lint: "biome" }, dependencies: { zod: "^4" } }),
    "package-lock.json": lock("https://example.com/jest/-/jest-29.1.0.tgz"),
    "pyproject.toml": "[tool.ruff]\nfix = true",
    "web/vitest.config.ts": "",
  };
  expect(await refused(edits)).toEqual([]);
  expect(await refused({ "package.json": pkg(), "jest.config.js": "" }, [loop()], {})).toEqual([]);
});

test("unprotect frees a file or one key, and an empty protect frees the tests", async () => {
  const edits = { "package.json": pkg({ scripts: { test: "vitest" } }), "vitest.config.ts": "", ".npmrc": "" };
  expect(await refused(edits, [loop({ unprotect: ["vitest.config.*", "package.json#scripts.test"] })])).toEqual([
    ".npmrc",
  ]);
  expect(await refused({ ...edits, "test/a.test.js": "b" }, [loop({ protect: [] })])).toEqual([]);
});

test("what one loop protects all do, except those that it comes after", async () => {
  const strict = loop({ name: "c", protect: [{ path: "test", allowNew: false }], after: ["b"] });
  const loops = (after: string[]) => [loop({ protect: [] }), loop({ name: "b", protect: [], after }), strict];
  expect(await refused({ "test/b.js": "" }, loops([]))).toEqual(["test/b.js"]);
  expect(await refused({ "test/b.js": "" }, loops(["a"]))).toEqual([]);
  expect(protectionFor({ loops: loops([]) }, "a", entries(project)).mounts).toEqual(["test", "jest.config.js"]);
});
