import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Tried } from "../../packages/cli/src/try/findings.ts";
import { containersOf, startLatch, startYard, writeFiles, type Yard } from "../support/index.ts";

const TESTS = `import { test } from "node:test";
test("passes", () => {});
test("fails", () => { throw new Error("not yet"); });
`;
const junit = { run: "node --test --test-reporter=junit --test-reporter-destination=junit.xml", report: "junit.xml" };
const defaults = { prompt: "Work.", agent: "claude" };

async function leftBy(yard: Yard) {
  const dir = join(yard.home, "try", "1");
  const containers = await containersOf(readFileSync(join(dir, "id"), "utf8").trim(), yard.env.DOCKER_HOST);
  const folders = ["run", "yard.git"].filter((name) => existsSync(join(dir, name)));
  return [...containers, ...folders, ...readdirSync(join(dir, "engine", "results"))];
}

test("a trial needs no key, counts the base's tests once for loops that are alike, and leaves nothing", async () => {
  const setup = "cp .env.test made";
  const checks = ["test -f made", junit, { run: "sh hidden/check.sh", hidden: { from: "../hidden", at: "hidden" } }];
  await using yard = await startYard({
    manifest: {
      defaults: { ...defaults, setup, files: [".env.test"] },
      loops: [
        { name: "a", checks },
        { name: "b", checks },
        { name: "later", after: ["a"], checks: ["./written-by-a.sh"] },
      ],
      merge: { checks: [{ score: "echo 7", atLeast: 5 }] },
    },
    files: { "a.test.mjs": TESTS, ".gitignore": ".env.test\n" },
    env: { LOOPYARD_SERVER: "http://127.0.0.1:1" },
  });
  writeFiles(yard.root, { "hidden/check.sh": "echo the-secret; exit 1", "yard/.env.test": "A=1\n" });
  const state = () => [yard.repo.git("for-each-ref"), yard.repo.git("status", "--porcelain", "--ignored")];
  const before = state();

  const { code, stdout, stderr } = await yard.cli("validate", "--try", "--json");
  expect(code).toBe(0);
  expect(stderr).toContain("on this machine");
  expect(stderr.match(/: Running setup$/gm)).toHaveLength(1);
  const { loops, try: tried } = JSON.parse(stdout) as { loops: object[]; try: Tried };
  expect(loops).toHaveLength(3);
  expect(tried).toMatchObject({ ok: true, base: yard.repo.git("rev-parse", "main") });
  expect(tried.groups).toMatchObject([
    {
      loops: ["a", "b"],
      ok: true,
      missing: [],
      checks: [
        { status: "green" },
        { status: "red", ran: true, tests: { passed: 1, failed: 1, skipped: 0 } },
        { kind: "hidden", status: "red", ran: true },
      ],
    },
    { loops: ["later"], ok: false, after: ["a"], missing: [{ kind: "command", name: "./written-by-a.sh" }] },
    { title: "the gate", ok: true, checks: [{ status: "green", score: 7 }] },
  ]);
  expect(tried.groups[0]?.steps[0]).toEqual({ what: "setup", durationMs: expect.any(Number) });
  const log = readFileSync(tried.log, "utf8");
  expect(log).toContain("not yet");
  expect(stdout + stderr + log).not.toContain("the-secret");

  expect(state()).toEqual(before);
  expect(await leftBy(yard)).toEqual([]);
  expect(readdirSync(yard.home).sort()).toEqual(["format", "try"]);
});

test("a trial says first what to add, and fails when setup or a check cannot run", async () => {
  const fetches = `curl -fsS --noproxy '' -x "$HTTPS_PROXY" http://packages.example.com/a.tgz`;
  await using yard = await startYard({
    manifest: {
      defaults,
      loops: [
        { name: "offline", setup: fetches, checks: ["true"] },
        { name: "bare", checks: ["no-such-runner", "cat data/seed.json", { run: "true", report: "out.xml" }] },
      ],
    },
    files: { ".gitignore": ".env\ndata\n" },
  });
  yard.repo.write({ ".env": "A=1\n", "data/seed.json": "{}" });

  const { code, stdout } = await yard.cli("validate", "--try");
  expect(code).toBe(1);
  expect(stdout).toMatch(/\noffline\n {2}refused .*network: \["packages\.example\.com"\]\n/);
  expect(stdout).toMatch(/\nbare\n {2}missing +The command no-such-runner was not found/);
  for (const said of ["files: [data/seed.json]", "files: [.env]", "out.xml was not written", "red        cat data"])
    expect(stdout).toContain(said);
  expect(stdout).toContain("Not ready: setup or a check cannot run for offline and bare.");
});

test("a verdict is still the exit status when nobody reads the output", async () => {
  const loop = { name: "a", setup: "false", checks: ["true"] };
  await using yard = await startYard({ manifest: { defaults, loops: [loop] } });
  expect(await yard.start(["validate", "--try"]).stopReading()).toMatchObject({ code: 1 });
  expect(await leftBy(yard)).toEqual([]);

  const env = { LOOPYARD_SERVER: "not a URL" };
  expect(await yard.start(["doctor"], { env }).stopReading()).toMatchObject({ code: 3 });
  expect(await yard.start(["--help"]).stopReading()).toMatchObject({ code: 0, stderr: "" });
});

test("Ctrl-C ends a trial's setup, and removes its containers", async () => {
  await using latch = await startLatch();
  const loop = { name: "a", setup: latch.wait("setup"), network: [latch.host], checks: ["true"] };
  await using yard = await startYard({ manifest: { defaults, loops: [loop] } });
  const trial = yard.start(["validate", "--try"]);
  await latch.reached("setup");
  expect(await trial.kill("SIGINT")).toMatchObject({ code: 130, stderr: expect.stringContaining("Interrupted") });
  expect(await leftBy(yard)).toEqual([]);
});
