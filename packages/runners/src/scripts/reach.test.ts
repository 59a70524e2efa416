import { expect, test } from "vitest";
import { runsNoTests } from "./inspectors.ts";
import { Project } from "./project.ts";
import { Reach } from "./reach.ts";

const pkg = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });
const single = {
  "package.json": pkg(
    {
      test: "npm run -s unit && tsc",
      unit: "jest",
      "test:a": "x",
      "test:b": "yarn lint",
      lint: "eslint . && prettier --check .",
      build: "vite build",
      prepare: "npm run build",
      release: "./release.sh",
      ci: "run unit",
    },
    { devDependencies: { jest: "29" } },
  ),
  "plain.js": "console.log(1)",
  "spawner.js": 'require("node:child_process").execSync(process.argv[2])',
  tool: "#!/bin/sh\nnpm run build",
};
const own = { test: "vitest", build: "tsc", dev: "vite" };
const monorepo = {
  "package.json": pkg({ test: "jest", docs: "x", "g:tsc": "tsc" }, { workspaces: ["packages/*"] }),
  "packages/a/package.json": pkg(own, { name: "@x/a" }),
  "packages/b/package.json": pkg(own, { name: "b" }),
  "examples/c/package.json": pkg(own),
  "turbo.json": '{\n\t// Built first.\n\t"tasks": { "test": { "dependsOn": ["^build"] }, "dev": {}, }\n}',
};

async function reachOf(files: Record<string, string>, command: string, code = "") {
  const reach = new Reach(new Project(Object.keys(files), async (path) => files[path]));
  await reach.follow(command, "");
  await reach.followCode(code);
  return reach;
}

/** The existing scripts that are reached, each after the last letter of its folder. */
async function reached(files: Record<string, string>, command: string, code = "") {
  const reach = await reachOf(files, command, code);
  if (reach.unfollowed) return "all";
  return Object.keys(files)
    .filter((path) => path.endsWith("package.json"))
    .flatMap((path) => {
      const folder = path.slice(0, -13);
      const names = Object.keys(JSON.parse(files[path]).scripts).filter((name) => reach.covers(folder, name));
      return names.map((name) => (folder ? `${folder.at(-1)}/${name}` : name));
    })
    .join(" ");
}

test.each([
  ["npm test", "test unit"],
  ["npm t -- --reporter=build > build 2>&1 # npm run lint", "test unit"],
  ["CI=1 c8 --100 pnpm --loglevel warn run unit build", "unit"],
  ["yarn unit\nbun run lint", "unit lint"],
  ["node --run unit", "unit"],
  ["sh -c 'npm run unit || npm run lint'", "unit lint"],
  ['echo "$(npm run unit)"', "unit"],
  ["run-s test:*", "test:a test:b lint"],
  ['npm-run-all -p "unit -- -u" test:a', "unit test:a"],
  ['concurrently "npm:test:*" "pnpm unit"', "unit test:a test:b lint"],
  ["npm ci", "build prepare"],
  ["yarn --frozen-lockfile", "build prepare"],
  ["npm ci --ignore-scripts", ""],
  ["npx vite build && go build ./... && node plain.js && pytest", ""],
  ["yarn ci", "unit ci"],
  ["start-test 8080", "test unit"],
  ["bash -lc 'make test'", "all"],
  ["npm run -s -- unit", "unit"],
  ["cnpm rum unit && npm.cmd run lint", "unit lint"],
  ["node node_modules/npm-run-all/bin/run-s/index.js unit", "all"],
  ["env -C web npm test", "all"],
  ["make test", "all"],
  ["npm run release", "all"],
  ["bash ci", "all"],
  ["./tool", "all"],
  ["node --no-warnings spawner", "all"],
  ["npm run $SUITE", "all"],
  ["npm run test:$(cat suite)", "all"],
  ["npm run `cat suite`", "all"],
  ["$RUN unit", "all"],
])("%j reaches %j", async (command, scripts) => {
  expect(await reached(single, command)).toBe(scripts);
});

test.each([
  ["npm test", "test"],
  ["cd packages/a && npm test", "a/test"],
  ["(cd packages/a/src; npm run build) && npm test", "test a/build"],
  ["cd $WHERE && npm run build", "a/build b/build c/build"],
  ["npm --prefix examples/c test", "c/test"],
  ["npm run build -w packages/b", "b/build"],
  ["npm run build --workspaces", "a/build b/build"],
  ["pnpm --filter @x/a build", "a/build"],
  ["pnpm --filter=b... build", "a/build b/build"],
  ["pnpm -r run build", "a/build b/build"],
  ["yarn workspace b test", "b/test"],
  ["yarn workspaces foreach -A run build", "a/build b/build"],
  ["pnpm turbo run test", "test a/test a/build b/test b/build"],
  ["nx run b:dev", "a/dev b/dev"],
  ["bash -ec 'cd packages/a && npm test'", "a/test"],
  ["npm test -w b --include-workspace-root", "test b/test"],
  ["cd packages/a && pnpm -w docs", "docs"],
  ["cd packages/a && yarn g:tsc", "g:tsc"],
  ["yarn packages/a dev", "a/dev b/dev"],
  ["lerna run build --stream", "a/build b/build"],
  ["pnpm -r exec npm run dev", "a/dev b/dev"],
])("in a workspace, %j reaches %j", async (command, scripts) => {
  expect(await reached(monorepo, command)).toBe(scripts);
});

test.each([
  ['execSync("npm run build")', "build"],
  ['spawn("npm", ["run", "unit"], { cwd })', "unit"],
  ['subprocess.run(["yarn", "lint"])', "lint"],
  ['execSync("cd app && npm run build")', "build"],
  ["execSync(`CI=1 yarn lint`)", "lint"],
  ['execSync("npx run-s unit")', "unit"],
  ['spawnSync(npmCommand, ["run", "build"])', "build"],
  ['exec.Command("npm", "run", "build")', "build"],
  ['test("says to use npm run build")', ""],
  ['spawn("npm", ["run", name])', "all"],
  ['execSync("npm run " + name)', "all"],
])("a test that calls %s reaches %j", async (code, scripts) => {
  expect(await reached(single, "", code)).toBe(scripts);
});

test.each([
  ["npm test", "preunit", true],
  ["npm test", "prebuild", false],
  ["run-p test:*", "test:new", true],
  ["npm run e2e --if-present", "e2e", true],
  ["yarn jest", "jest", true],
  ["yarn e2e", "e2e", false],
])("whether %j would run a new script %s that it can do without: %s", async (command, name, covered) => {
  expect((await reachOf(single, command)).covers("", name)).toBe(covered);
});

test.each([
  ["npm run lint", true],
  ["grep -q negative test/a.js", true],
  ["grep -qf test/expected out", false],
  ['test "$(cat out)" = "$(cat test/expected)"', false],
  ["npm run lint && npm test", false],
])("whether %j only looks at files: %s", async (command, answer) => {
  expect(await runsNoTests(command, Object.keys(single), async (path) => single[path])).toBe(answer);
});
