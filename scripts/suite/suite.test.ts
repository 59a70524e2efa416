import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { endLeftovers } from "./leftovers.mjs";
import { lackingNeeds, needsOf } from "./needs.mjs";

test("a test's path says what it needs", () => {
  expect(needsOf("packages/cli/src/home/redis/redis.test.ts")).toEqual([]);
  expect(needsOf("packages/store/src/ledger.redis.test.ts")).toEqual(["redis"]);
  expect(needsOf("test/main-job/landing.test.ts")).toEqual(["engine", "redis"]);
  expect(needsOf("test/faults/machine.root.test.ts")).toEqual(["root", "engine", "redis"]);
});

test("root lacks nothing, whatever its variables say", () => {
  const env = { LOOPYARD_TEST_LACKS: "engine browser" };
  expect(lackingNeeds(env, 0)).toEqual([]);
  expect(lackingNeeds(env, 1000)).toEqual(["root", "engine", "browser"]);
  expect(lackingNeeds({}, 1000)).toEqual(["root"]);
});

test.fails("a unit test that starts Redis fails, even if it ignores the result", () => {
  spawnSync("redis-server", ["--version"]);
});

test.fails("a unit test that calls the engine fails, even if it ignores the result", async () => {
  await once(connect(new URL(process.env.DOCKER_HOST).pathname).resume(), "close");
});

test("only the processes that bear a run's mark are ended", async () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "marks-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [ours, theirs] = [join(root, "run"), join(root, "run-2")];
  const { PATH } = process.env;
  const start = async (cwd: string, env: NodeJS.ProcessEnv) => {
    mkdirSync(cwd, { recursive: true });
    const child = spawn("/bin/cat", { cwd, env });
    onTestFinished(() => void child.kill());
    // Linux shows a process's variables only once its program has started.
    child.stdin.write("\n");
    await once(child.stdout, "data");
    return child;
  };
  const left = await Promise.all([start(root, { PATH, TMPDIR: ours }), start(join(ours, "home/redis"), {})]);
  const others = await Promise.all([start(theirs, {}), start(root, { PATH, TMPDIR: theirs }), start(ours, { PATH })]);
  const ended = Promise.all(left.map((child) => once(child, "exit")));

  const pidsOf = (processes) => processes.map(({ pid }) => pid).sort();
  expect(pidsOf(await endLeftovers(ours, 0))).toEqual(pidsOf(left));
  await ended;
  expect(others.map(({ signalCode }) => signalCode)).toEqual([null, null, null]);
});
