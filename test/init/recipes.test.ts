import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ensureNextestImage, ensureNodeRunners, ensureUvImage } from "../../scripts/setup/toolchains.mjs";
import { startRegistry } from "../caches/registry.ts";
import { startYard } from "../support/index.ts";
import { initAndTry, publishPytest, publishWheel } from "./try.ts";

test("a uv app in a subfolder is installed from its lockfile, with the group that its tests need", async () => {
  const registry = await startRegistry();
  const lock = `version = 1
requires-python = ">=3.9"

[[package]]
name = "api"
version = "1.0"
source = { virtual = "." }
dev-dependencies = { test = [{ name = "greeting" }, { name = "pytest" }] }
metadata.requires-dev.test = [{ name = "greeting" }, { name = "pytest" }]

${publishWheel(registry, "greeting", { "greeting.py": 'text = "hello"\n' })}
${publishPytest(registry)}`;
  await using yard = await startYard({
    files: {
      "api/pyproject.toml": `[project]\nname = "api"\nversion = "1.0"\nrequires-python = ">=3.9"
[dependency-groups]\ntest = ["pytest", "greeting"]\n`,
      "api/uv.lock": lock,
      "api/app/__init__.py": 'text = "hello"\n',
      "api/migrations/first.py": "",
      "api/tests/test_app.py": "import app, greeting\ndef test_text(): assert app.text == greeting.text\n",
      "web/package.json": "{}",
    },
  });
  const image = await ensureUvImage(process.env.DOCKER_HOST);

  const checks = await initAndTry(yard, { image, folder: "api", env: { UV_DEFAULT_INDEX: `${registry.url}/simple` } });

  expect(checks).toMatchObject([{ status: "green", tests: { passed: 1 } }]);
});

test("a crate gets a report from nextest, which goes on after a failure, and keeps its doctests", async () => {
  await using yard = await startYard({
    files: {
      "Cargo.toml": '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n',
      "src/lib.rs":
        "/// ```\n/// panic!();\n/// ```\npub fn a() {}\n#[test] fn fails() { panic!() }\n#[test] fn passes() {}\n",
    },
  });

  const checks = await initAndTry(yard, { image: await ensureNextestImage(process.env.DOCKER_HOST) });

  expect(checks).toMatchObject([
    { status: "red", tests: { passed: 1, failed: 1 } },
    { status: "red", output: expect.stringContaining("src/lib.rs - a") },
  ]);
});

test("Mocha still prints beside its report, and Jest reports a file that fails to load", async () => {
  const scripts = { test: "npm run unit && jest web && echo after", unit: "mocha --reporter dot checks/" };
  await using yard = await startYard({
    files: {
      "package.json": JSON.stringify({ scripts }),
      "checks/a.js": 'it("adds", () => {});',
      "web/broken.test.js": 'require("./gone");',
    },
  });
  await yard.cli("init");
  const { defaults, loops } = parse(readFileSync(join(yard.repo.dir, "loopyard.yaml"), "utf8"));
  const [home, modules] = [join(yard.root, "user"), await ensureNodeRunners()];
  mkdirSync(join(home, ".local/lib"), { recursive: true });
  for (const folder of [yard.repo.dir, join(home, ".local/lib")]) symlinkSync(modules, join(folder, "node_modules"));
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: yard.root, npm_config_update_notifier: "false" };
  const sh = (command: string) => spawnSync("sh", ["-c", command], { cwd: yard.repo.dir, env, encoding: "utf8" });
  // The packages are there already, so npm has nothing to do in setup.
  expect(sh(`npm() { :; }; ${defaults.setup.run}`).status).toBe(0);

  const [mocha, jest] = loops[0].checks.map(({ run, report }) => ({
    ...sh(run),
    report: readFileSync(join(yard.repo.dir, report), "utf8"),
  }));

  expect(mocha).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("adds"),
    report: expect.stringContaining('name="adds"'),
  });
  expect(jest).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("./gone"),
    report: expect.stringContaining("broken.test.js"),
  });
});

test("the services that init offers are valid once uncommented, and a manifest with no image is told of a newer Node", async () => {
  await using yard = await startYard({
    files: {
      ".nvmrc": "24\n",
      "package.json": "{}",
      "compose.yaml": `services:
  app: { build: ., environment: { DATABASE_URL: "postgres://db/app" } }
  db: { image: "postgres:17", environment: { POSTGRES_PASSWORD: "a: b" }, command: postgres -c fsync=off }\n`,
    },
  });
  expect((await yard.cli("init")).stdout).toContain("compose.yaml starts db");
  const written = readFileSync(join(yard.repo.dir, "loopyard.yaml"), "utf8");
  const edited = written.replace(/^ {2}# /gm, "  ").replace("  image: node:24\n", "");
  yard.repo.write({ "loopyard.yaml": edited });

  const { code, stdout } = await yard.cli("validate", "--json");

  expect(code).toBe(0);
  expect(parse(edited).defaults).toMatchObject({
    agent: { model: JSON.parse(stdout).loops[0].agent.model },
    env: { DATABASE_URL: "postgres://db/app" },
    services: { db: { port: 5432, env: { POSTGRES_PASSWORD: "a: b" }, command: ["postgres", "-c", "fsync=off"] } },
  });
  expect(JSON.parse(stdout).warnings).toContainEqual(
    expect.stringMatching(/\.nvmrc asks for Node 24.*`image: node:24`/),
  );
});

test("plain `npm test` asks for no host", async () => {
  const registry = await startRegistry();
  await using yard = await startYard({
    files: { "package.json": '{ "scripts": { "test": "sleep 1" } }' },
    manifest: {
      loops: [
        { name: "a", prompt: "Work.", env: { npm_config_registry: registry.url }, setup: "npm test", checks: ["true"] },
      ],
    },
  });
  const { stdout } = await yard.cli("validate", "--try", "--json");
  expect(JSON.parse(stdout).try.groups).toMatchObject([{ setupFailure: null, refusedHosts: [] }]);
});
