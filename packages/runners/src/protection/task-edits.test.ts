import type { Change, LoopSpec } from "@loopyard/core";
import { expect, test } from "vitest";
import { protectionFor } from "./protection.ts";

const turbo = (tasks = {}) => JSON.stringify({ tasks: { test: { dependsOn: ["^build"] }, build: {}, ...tasks } });
const member = (more = {}) => JSON.stringify({ scripts: { test: "jest", seed: "node seed.js" }, ...more });
const targets = (command: string) => ({ targets: { test: { command } } });
const base: Record<string, string> = {
  "package.json": JSON.stringify({ workspaces: ["libs/*"] }),
  "turbo.json": turbo(),
  "libs/a/package.json": member(),
  "libs/a/project.json": JSON.stringify(targets("jest")),
  "libs/a/jest.config.js": 'module.exports = { globalSetup: "./prepare.js" }',
  "libs/a/prepare.js": 'require("child_process").execSync("npm run seed")',
  "libs/a/a.test.js": "",
};

async function entriesNeededFor(path: string, text: string, unprotect: string[] = []) {
  const checks = [{ kind: "command", run: "turbo run test" }];
  const loop = { name: "a", after: [], unprotect, environment: {}, checks } as unknown as LoopSpec;
  const files = Object.keys(base).map((each) => ({ path: each, oid: "old", mode: "100644" }));
  const changes: Change[] = [{ path, oid: "new", mode: "100644", status: path in base ? "modified" : "added" }];
  const found = await protectionFor({ loops: [loop] }, "a", files).violations(
    changes,
    async (side, each) => (side === "after" && each === path ? text : base[each]),
    { sinceBase: changes, taskChecks: async () => [], filesMatching: async () => ["libs/a/prepare.js"] },
  );
  return found.flatMap((violation) => violation.unprotect);
}

test.each([
  ["turbo.json", turbo({ build: { dependsOn: ["patch"] } }), ["tasks.build"]],
  ["turbo.json", turbo({ "//#test": {} }), ["tasks.test"]],
  ["turbo.json", turbo({ build: { outputs: ["dist/**"] }, dev: { dependsOn: ["build"] } }), []],
  ["libs/a/project.json", JSON.stringify(targets("true")), ["tasks.test"]],
  ["libs/a/project.json", "{}", ["tasks.test"]],
  ["libs/a/package.json", member({ nx: targets("true") }), ["tasks.test"]],
  ["libs/a/package.json", member({ scripts: { test: "jest", seed: "true" } }), ["scripts.seed"]],
  ["libs/new/project.json", JSON.stringify(targets("jest")), []],
])("in a workspace, %s may become %s once %j is freed", async (path, text, keys) => {
  const entries = keys.map((key) => `${path}#${key}`);
  expect(await entriesNeededFor(path, text)).toEqual(entries);
  expect(await entriesNeededFor(path, text, entries)).toEqual([]);
});
