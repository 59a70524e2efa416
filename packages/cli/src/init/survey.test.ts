import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { type Files, projectOf, surveyOf } from "../../test/project.ts";
import { newerNodeNeeded } from "./node/version.ts";
import { renderManifest } from "./render.ts";
import { findServices } from "./services.ts";
import { findWorkflow } from "./workflow.ts";

/** Each check, with the runners' long options as a word, and with its report after an arrow. */
async function checksOf(files: Files, folder?: string) {
  return (await surveyOf(files, folder)).checks.map(({ run, report }) =>
    `${run}${report ? ` > ${report}` : ""}`
      .replace(/export PATH="[^"]*" &&/, "BIN")
      .replace(/JEST_JUNIT_OUTPUT_FILE=.*?ERRORS=true /, "")
      .replace(/--ci .*?jest-junit"|--reporter "\$HOME[^"]*"|--reporter=default .*?xml"/, "REPORT")
      .replace(/NODE_OPTIONS="--test-rep[^"]*"|--test-reporter=spec .*?=junit.xml/, "REPORT"),
  );
}

describe("Node", () => {
  test.each<[Record<string, string>, ...string[]]>([
    [{ test: "mocha --reporter spec test/" }, "npm test -- REPORT > junit.xml"],
    [{ test: "tsc && cross-env A=1 c8 -r text vitest" }, "npm test -- --run REPORT > junit.xml"],
    [{ test: "node --experimental-vm-modules node_modules/jest/bin/jest.js" }, "npm test -- REPORT > junit.xml"],
    [
      { pretest: "tsc", test: "jest && tsc", posttest: "x" },
      "BIN npm run pretest && jest REPORT && tsc && npm run posttest > junit.xml",
    ],
    [{ test: "npm run unit -- --bail", unit: "jest" }, "npm run unit -- --bail REPORT > junit.xml"],
    [{ test: "nyc npm run unit", unit: "mocha" }, "BIN nyc npm run unit -- REPORT > junit.xml"],
    [{ test: "c8 npm run unit", unit: "mocha && tsc" }, "BIN c8 sh -c 'mocha REPORT && tsc' > junit.xml"],
    [{ test: "node --test && npm run lint", lint: "x" }, "REPORT npm test > junit.xml"],
    [{ test: "tsx --test --test-reporter dot a.ts" }, "BIN tsx --test REPORT a.ts > junit.xml"],
    [{ test: "rm -f 'a;b'; mocha || echo no" }, "BIN ( rm -f 'a;b'; mocha REPORT || echo no ) > junit.xml"],
    [
      {
        test: "run-s -l lint test:*",
        lint: "eslint jest",
        "test:a": "vitest run",
        "test:b": "jest",
        "test:b:watch": "jest",
      },
      "npm run lint && npm run test:a -- REPORT > junit.xml",
      "npm run test:b -- REPORT > junit.xml",
    ],
    [{ test: "mocha $(find test -name '*.js')" }, "npm test -- REPORT > junit.xml"],
    [{ test: "jest a#b # all (for now)" }, "BIN jest a#b REPORT > junit.xml"],
    [{ test: "jest -i -- test" }, "BIN jest -i REPORT -- test > junit.xml"],
    [{ test: "mocha -w test" }, "BIN mocha test REPORT > junit.xml"],
    [{ test: "vitest run --outputFile=out.xml" }, "BIN vitest run REPORT > junit.xml"],
    [{ test: "echo 'no test db' && jest" }, "npm test -- REPORT > junit.xml"],
    [{ test: "exit 0" }, "REPORT node --test > junit.xml"],
    [{ test: "npm install mocha && node a.js" }, "npm test"],
    [{ test: "cd $DIR && jest" }, "npm test"],
    [{ test: "concurrently -n a,b npm:a npm:b", a: "true", b: "jest" }, "npm run a && npm run b -- REPORT > junit.xml"],
    [{ test: "npm run again", again: "npm test" }, "npm test"],
  ])("%j is followed to its runner", async (scripts, ...checks) => {
    expect(await checksOf({ "package.json": { scripts }, "test/a.js": "" })).toEqual(checks);
  });

  test("a script that goes into the tests' folder still finds the package's programs", async () => {
    const { checks } = await surveyOf({ "package.json": { scripts: { test: "cd test && mocha ." } }, "test/a.js": "" });
    expect(checks).toEqual([{ run: expect.stringContaining("$PWD/../node_modules/.bin"), report: "test/junit.xml" }]);
  });

  test("a script of several lines stays one value in the manifest", async () => {
    const survey = await surveyOf({ "package.json": { scripts: { test: "jest\ntsc" } }, "a.test.js": "" });
    const text = renderManifest("", { survey, workflow: findWorkflow(survey.project), protect: [], envFiles: [] });
    expect(parse(text).loops[0].checks).toEqual(survey.checks);
  });

  test("a runner with nothing to run is no check", async () => {
    expect(await checksOf({ "package.json": { scripts: { test: "ava", lint: "xo" } } })).toEqual(["npm run lint"]);
  });

  test("a runner with no report is named, with what to write", async () => {
    const { checks, notes } = await surveyOf({
      "package.json": { scripts: { test: "xo && ava" }, devDependencies: { ava: "6" } },
      "test.js": "",
    });
    expect(checks).toEqual([{ run: "npm test" }]);
    expect(notes.join()).toMatch(/has no report.*`xo && ava`.*TAP.*`report: junit.xml`/);
  });

  const lockedVitest = { packages: { "node_modules/vitest": { engines: { node: ">=22.12" } } } };
  test.each<[Files, string | undefined]>([
    [{}, "node:26"],
    [{ ".nvmrc": "\ufeffv24.1.0\r\n" }, "node:24.1.0"],
    [{ ".nvmrc": "# ours\nlts/Jod" }, "node:22"],
    [{ ".nvmrc": "lts/-1" }, "node:24"],
    [{ ".node-version": "20" }, undefined],
    [{ ".tool-versions": "ruby 3.3\nnodejs 22.3.0 20" }, "node:22.3.0"],
    [{ "mise.toml": '[tools]\nnode = { version = "24" }' }, "node:24"],
    [{ "package.json": { volta: { node: "18.20.4" } } }, "node:18.20.4"],
    [{ "package.json": { engines: { node: ">=18" } } }, undefined],
    [{ "package.json": { engines: { node: "^22 || ^24" } } }, "node:24"],
    [{ "package.json": { engines: { node: ">=18" }, packageManager: "pnpm@11.1.0" } }, "node:26"],
    [
      {
        "package.json": { engines: { node: ">=18" }, devDependencies: { vitest: "5" } },
        "package-lock.json": lockedVitest,
      },
      "node:26",
    ],
  ])("%j gets the image %s", async (files, image) => {
    expect((await surveyOf({ "package.json": {}, ...files })).environment.image).toBe(image);
  });

  test("only a need for a later Node than the default is warned of", () => {
    expect(newerNodeNeeded(projectOf({ ".nvmrc": "24" }))).toEqual({ file: ".nvmrc", version: "24", image: "node:24" });
    expect(newerNodeNeeded(projectOf({ "package.json": { packageManager: "pnpm@11.0.0" } }))?.file).toContain(
      "pnpm 11",
    );
    expect(
      newerNodeNeeded(projectOf({ ".nvmrc": "18", "package.json": { engines: { node: ">=20.9" } } })),
    ).toBeUndefined();
  });

  const monorepo = (test: string): Files => ({
    "package.json": { scripts: { test } },
    "pnpm-workspace.yaml": "packages: [apps/*, libs/*, '!**/old']",
    "pnpm-lock.yaml": "",
    "apps/web/package.json": { name: "web", scripts: { test: "vitest run" }, dependencies: { ui: "workspace:*" } },
    "apps/web/src/a.test.ts": "",
    "apps/old/package.json": { scripts: { test: "jest" } },
    "libs/ui/package.json": { name: "ui", main: "dist/index.js", scripts: { build: "tsc", test: "jest" } },
    "libs/ui/a.test.js": "",
  });
  const [buildUi, testWeb] = [
    "cd libs/ui && pnpm run build",
    "cd apps/web && pnpm run test REPORT > apps/web/junit.xml",
  ];

  test("a package of a workspace is installed from the root, and what it imports is built", async () => {
    const { folder, environment } = await surveyOf(monorepo(""), "apps/web/src");
    expect({ folder, run: environment.setup?.run }).toEqual({
      folder: "apps/web",
      run: expect.stringMatching(/pnpm@10 && pnpm install/),
    });
    expect(await checksOf(monorepo(""), "apps/web")).toEqual([buildUi, testWeb]);
    expect(await checksOf(monorepo("pnpm --filter web test"))).toEqual([buildUi, testWeb]);
  });

  test.each([
    "",
    "pnpm -r test",
    "turbo run test --concurrency 2",
    "npm test --workspaces --if-present",
    "nx run-many -t test",
  ])("the root of a workspace whose script is `%s` has a check for each package", async (script) => {
    expect(await checksOf(monorepo(script))).toEqual([
      buildUi,
      testWeb,
      "cd libs/ui && pnpm run test REPORT > libs/ui/junit.xml",
    ]);
  });

  test("tests that import the build get one", async () => {
    const json = { main: "lib/a.js", scripts: { build: "tsc", test: "mocha" } };
    expect(await checksOf({ "package.json": json, "tests.js": 'require("./")' })).toEqual([
      "npm run build && npm test -- REPORT > junit.xml",
    ]);
  });
});

describe("Python", () => {
  const app = '[project]\nname = "a"\n';
  const groups = '[dependency-groups]\ndocs = []\ntest = ["pytest-mock", "pytest>=8"]\n';
  test.each<[Files, string]>([
    [
      { "pyproject.toml": `${app}[project.optional-dependencies]\ndocs = []\ntest = ["x"]\n` },
      "pip install --user pytest -e '.[test]'",
    ],
    [
      { "pyproject.toml": '\ufeff[ project ]\r\nname = "a"\r\noptional-dependencies = { "dev" = ["x"] }\r\n' },
      "pytest -e '.[dev]'",
    ],
    [{ "pyproject.toml": '[tool.ruff]\nhelp = """\n[project]\n"""\n' }, "pip install --user pytest"],
    [
      { "setup.py": "", "requirements/test.txt": "", "requirements-docs.txt": "" },
      "pytest -r requirements/test.txt -e .",
    ],
    [{ "pyproject.toml": app + groups }, "-e . --group test"],
    [{ "pyproject.toml": app + groups, "uv.lock": "" }, "uv sync --frozen --group test"],
    [{ "pyproject.toml": app, "app/a.py": "", "migrations/a.py": "" }, "uv sync && uv pip install pytest"],
    [
      {
        "pyproject.toml":
          '[tool.poetry]\npackage-mode = false\n[tool.poetry.group.test]\noptional = true\ndependencies.pytest = "*"',
      },
      "poetry install --no-interaction --with test",
    ],
  ])("the files say what to install (%#)", async (files, end) => {
    expect((await surveyOf(files)).environment.setup?.run.slice(-end.length)).toBe(end);
  });

  test.each([
    [">=3.9", "3.12"],
    [">=3.13.2", "3.13"],
    ["~=3.10.0", "3.10"],
    [">=3.8, <3.12", "3.11"],
    ["==3.11.*", "3.11"],
    [">=3.11,!=3.12.*", "3.13"],
  ])("requires-python %s gets %s", async (range, version) => {
    const { environment } = await surveyOf({ "pyproject.toml": `${app}requires-python = "${range}"` });
    expect(environment.image).toBe(`python:${version}`);
  });

  test("a pyproject.toml that is not TOML is refused with its line", async () => {
    await expect(surveyOf({ "pyproject.toml": "[project]\nname = a\n" })).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining("pyproject.toml:2: this is not valid TOML"),
    });
  });
});

test("Go has its own version, and only its setup reaches the proxy's storage", async () => {
  const { environment, checks } = await surveyOf({
    "go.work": "go 1.22\nuse (\n\t./a // first\n\tb\n)\n",
    "a/a_test.go": "",
  });
  expect(environment).toMatchObject({ image: "golang:1.22", network: ["proxy.golang.org", "sum.golang.org"] });
  expect(environment.setup?.network).toContain("storage.googleapis.com");
  expect(checks[0]?.run).toMatch(/ \.\/a\/\.\.\. \.\/b\/\.\.\.$/);
});

test("Cargo's mirror is the one that replaces crates.io", async () => {
  const config = `[source.unused]\nregistry = "sparse+https://old.example.com/"
[source.crates-io]\nreplace-with = "ours"\n[registries]\nours = { index = 'sparse+https://new.example.com/' }\n`;
  const { environment } = await surveyOf({ "Cargo.toml": "", ".cargo/config.toml": config });
  expect(environment.network).toEqual(["new.example.com"]);
});

test.each<Files>([
  { "package.json": { scripts: { test: "jest" } } },
  { "setup.py": "" },
  { "go.mod": "" },
  { "Cargo.toml": "" },
])("with no tests beside %j, no check needs a report, and the user is told", async (files) => {
  const { checks, notes } = await surveyOf(files);
  expect(new Set(checks.map(({ report }) => report))).toEqual(new Set([undefined]));
  expect(notes.join()).toMatch(/Found no tests.*report: ".*junit.xml"/s);
});

test("a root with no project takes the only one below it, and names them if there are more", async () => {
  const api = { "api/go.mod": "", "api/a_test.go": "", "docs/package.json": {} };
  expect(await surveyOf(api)).toMatchObject({ folder: "", checks: [{ report: "api/junit.xml" }] });
  expect(await surveyOf({ ...api, "web/package.json": {} })).toMatchObject({
    checks: [],
    notes: [expect.stringContaining("api and web")],
  });
});

test.each<[string, unknown, string]>([
  [
    '// ours\r\n{ "image": "example.com/node:22", /* and */ "postCreateCommand": "x", }',
    "example.com/node:22",
    "postCreateCommand will not",
  ],
  ['{ "build": { "dockerfile": "Dockerfile" } }', { build: ".devcontainer/Dockerfile" }, "The image is that of"],
  ['{ "image": "debian", "features": { "example.com/features/node:1": {} } }', "node:26", "`features`"],
  ['{ "image": "node:22-alpine" }', "node:26", "Alpine"],
  ['{ "image": ', "node:26", "not valid JSON"],
])("the dev container %s", async (config, image, note) => {
  const files = {
    "package.json": {},
    ".devcontainer/devcontainer.json": config,
    ".devcontainer/Dockerfile": "FROM node:24",
  };
  const { environment, notes } = await surveyOf(files);
  expect(environment.image).toEqual(image);
  expect(notes.join()).toContain(note);
});

describe("prompts and plans", () => {
  test.each([
    [".taskmaster/tasks/tasks.json", '{"tasks": [{"id": 1, "title": "A", "status": "pending"}]}'],
    [".beads/issues.jsonl", '{"id": "a-1", "title": "A", "status": "open"}\n'],
    [".kiro/specs/login/tasks.md", "- [ ] 1. A"],
    ["specs/002-login/tasks.md", "- [ ] T001 A"],
    ["openspec/changes/login/tasks.md", "- [ ] 1.1 A"],
  ])("%s is the plan, before a finished or an archived one", (plan, text) => {
    const others = { "specs/001-old/tasks.md": "- [x] A", "openspec/changes/archive/old/tasks.md": "- [ ] A" };
    expect(findWorkflow(projectOf({ ...others, [plan]: text }))).toMatchObject({
      plan,
      plannerPromptFile: undefined,
      notes: [],
    });
  });

  test("CLAUDE.md is a prompt only in Ralph's folder, and an ignored plan is named", () => {
    const files = { "CLAUDE.md": "Memory", "scripts/ralph/CLAUDE.md": "Work" };
    expect(findWorkflow(projectOf(files, "", { "prd.json": "[]" }))).toMatchObject({
      promptFile: "scripts/ralph/CLAUDE.md",
      notes: [expect.stringContaining("git ignores prd.json")],
    });
  });
});

describe("services", () => {
  test("a Compose file offers what the app needs, in the order of starting", () => {
    const compose = `services:
  app: { build: ., environment: ["DATABASE_URL=postgres://db/app", "MODE=dev"], depends_on: { seed: { condition: service_completed_successfully } } }
  seed: { image: seed }
  cache: { image: redis:7, command: redis-server --save "", depends_on: [db] }
  db:
    image: postgres:\${PG:-17}
    environment: { POSTGRES_PASSWORD: 0123, POSTGRES_USER: $WHO }
    ports: ["127.0.0.1:5433:5432"]
    healthcheck: { test: [CMD, pg_isready, -q] }`;
    const offer = findServices(projectOf({ "compose.yaml": compose }));
    expect(Object.entries(offer?.services ?? {})).toEqual([
      ["db", { image: "postgres:17", env: { POSTGRES_PASSWORD: "0123" }, port: 5432, ready: "pg_isready -q" }],
      ["cache", { image: "redis:7", port: 6379, command: ["redis-server", "--save", ""] }],
    ]);
    expect(offer?.env).toEqual({ DATABASE_URL: "postgres://db/app" });
    expect(offer?.notes).toEqual(["The service db lacks a value for POSTGRES_USER."]);
  });

  test("the offer keeps text as text, and copies nothing that opens a real service", async () => {
    const compose = `services:
  app: { build: ., environment: { MONGO_URL: "mongodb://me:real@example.com/a", DB_PASSWORD: real, PGPASSWORD: "true" } }
  db: { image: postgres, environment: { POSTGRES_PASSWORD: "true", A: "null", B: "b ", LICENSE_KEY: real } }`;
    const survey = await surveyOf({ "compose.yaml": compose });
    const [offer, workflow] = [findServices(survey.project), findWorkflow(survey.project)];
    const text = renderManifest("", { survey, workflow, offer, protect: [], envFiles: [] });
    const { env, services } = parse(text.replace(/^ {2}# /gm, "  ")).defaults;
    expect([env, services.db.env]).toEqual([{ PGPASSWORD: "true" }, { POSTGRES_PASSWORD: "true", A: "null", B: "b " }]);
    expect(offer?.notes.join()).toMatch(/LICENSE_KEY.*MONGO_URL.*DB_PASSWORD/);
  });

  test("a workflow's addresses get the port that the service listens on", () => {
    const workflow = `jobs:
  test:
    services:
      pg: { image: postgres, ports: ["5433:5432"], options: --health-cmd "pg_isready -U me" --health-retries 5 }
    steps: [{ run: npm test, env: { URL: "postgres://me@localhost:5433/a", PGPORT: 5433, PGPASSWORD: "\${{ secrets.A }}" } }]`;
    const offer = findServices(projectOf({ ".github/workflows/ci.yml": workflow }, "apps/web"));
    expect(offer?.services).toEqual({ pg: { image: "postgres", port: 5432, ready: "pg_isready -U me" } });
    expect(offer?.env).toEqual({ URL: "postgres://me@localhost:5432/a", PGPORT: "5432" });
  });
});
