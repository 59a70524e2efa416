import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  containersOf,
  fileLoop,
  loopOf,
  MODEL_KEY,
  outcomes,
  shell,
  startLatch,
  startYard,
  writeFiles,
} from "../support/index.ts";
import { type Machine, startMachine } from "./machine.ts";
import { deploy, pointAt, untilWorkers } from "./stack.ts";

const ASK_MODEL = `curl -fsS "$ANTHROPIC_BASE_URL/v1/messages" -H 'content-type: application/json' -o answer.json \\
  -d '{"model":"claude-sonnet-4-5","max_tokens":100,"messages":[{"role":"user","content":"Hello"}]}'`;

let machine: Machine;
beforeAll(async () => {
  machine = await startMachine();
}, 900_000);
afterAll(() => machine?.stop());

test("a run sent from a laptop is paused, killed in part, outlives the stack, and comes back as a green main", async () => {
  await using latch = await startLatch();
  const hidden = { run: "sh hidden/check.sh", hidden: { from: "../held-out", at: "hidden" } };
  await using yard = await startYard({
    model: () => ({ text: "Hello from the model." }),
    manifest: {
      defaults: { network: [latch.host] },
      loops: [
        fileLoop("asks", ASK_MODEL, {
          prompt: undefined,
          promptFile: "../PROMPT.md",
          checks: ["test -f asks.txt", hidden],
        }),
        fileLoop("paused", `${latch.wait("paused")}; [ $LOOPYARD_PASS != 1 ] || { touch half.txt; exit; }`),
        fileLoop("killed", `echo so far > draft.txt; ${latch.wait("killed")}`),
        fileLoop("drained", latch.wait("drained")),
      ],
    },
  });
  writeFiles(yard.root, { "PROMPT.md": "Ask the model.", "held-out/check.sh": "grep -q 'from the model' answer.json" });
  const modelUrl = yard.model?.url as string;
  const stack = await deploy(machine, { LOOPYARD_ANTHROPIC_API_KEY: MODEL_KEY, LOOPYARD_ANTHROPIC_BASE_URL: modelUrl });
  await stack.up();
  await stack.lend(latch.host, modelUrl);

  const [[redis], [controller], [worker]] = await Promise.all(["redis", "controller", "worker"].map(stack.containers));
  for (const { State, HostConfig } of [redis, controller, worker]) {
    expect([State.Health.Status, HostConfig.RestartPolicy.Name]).toEqual(["healthy", "unless-stopped"]);
  }
  expect({ ...redis.HostConfig.PortBindings, ...worker.HostConfig.PortBindings }).toEqual({});
  expect(controller.HostConfig.PortBindings).toEqual({ "7717/tcp": [{ HostIp: "127.0.0.1", HostPort: "7717" }] });
  expect(controller.Mounts.map(({ Type }) => Type)).toEqual(["volume", "volume"]);
  expect(JSON.stringify(controller)).not.toContain(MODEL_KEY);
  const settings = await stack.compose("exec", "-T", "redis", "redis-cli", "info");
  expect(settings).toContain("aof_enabled:1");
  expect(settings).toContain("maxmemory_policy:noeviction");

  const token = await stack.token();
  using server = pointAt(yard, await machine.tunnel("127.0.0.1", 7717), token);
  expect((await fetch(`${server.url}/api/v1/runs`)).status).toBe(401);
  const base = yard.repo.head();
  expect(await yard.cli("run", "--detach")).toMatchObject({ code: 0 });
  await Promise.all(["paused", "killed", "drained"].map(latch.reached));

  expect(await yard.cli("pause", "paused")).toMatchObject({ code: 0 });
  latch.release("paused");
  expect(await yard.cli("kill", "killed")).toMatchObject({ code: 0 });
  await yard.untilLoop("paused", ({ state }) => state === "paused");
  await yard.untilLoop("asks", ({ reason }) => reason);

  const down = stack.compose("down");
  const [before] = await untilWorkers(yard, ([only]) => only?.draining);
  latch.release("drained");
  await down;
  await stack.up("--scale", "worker=3");
  await stack.lend(latch.host);

  expect(await stack.token()).toBe(token);
  const workers = await untilWorkers(yard, (all) => all.length === 3);
  expect(workers.map(({ id }) => id)).toContain(before.id);
  expect(outcomes(await yard.untilLoop("drained", ({ reason }) => reason))).toEqual({
    asks: "landed: accepted",
    paused: "paused: accepted",
    killed: "killed: interrupted",
    drained: "landed: accepted",
  });
  expect(await yard.cli("resume", "paused")).toMatchObject({ code: 0 });
  const run = await yard.until(({ state }) => state === "finished");
  expect(run).toMatchObject({ published: false, spendUsd: expect.toSatisfy((usd) => usd > 0) });
  expect(yard.repo.head()).toBe(base);

  expect(await yard.cli("pull")).toMatchObject({ code: 0 });
  expect(yard.repo.head("main")).toBe(run.landedCommit);
  expect(yard.repo.files()).toEqual([
    "answer.json",
    "asks.txt",
    "drained.txt",
    "half.txt",
    "loopyard.yaml",
    "paused.txt",
  ]);
  expect(yard.repo.git("status", "--porcelain")).toBe("");
  expect(yard.repo.show("draft.txt", loopOf(run, "killed").passes[0].commit as string)).toBe("so far");
  expect((await yard.status()).published).toBe(true);
  expect(existsSync(yard.home)).toBe(false);
}, 1_200_000);

test("a loop stays with its worker, moves to another host when that dies, and moves back when the other drains", async () => {
  await using latch = await startLatch();
  // The latch is lent to a container only once that is up.
  const step = `echo "pass $LOOPYARD_PASS" | tee -a steps.txt; until ${latch.wait("$LOOPYARD_PASS")}; do sleep 0.2; done`;
  const loop = { name: "walk", prompt: "Take a step.", agent: shell(step), network: [latch.host] };
  await using yard = await startYard({ manifest: { loops: [{ ...loop, checks: ["test $(wc -l < steps.txt) = 6"] }] } });
  const secrets = { LOOPYARD_TOKEN: "a-token-that-was-given", LOOPYARD_REDIS_PASSWORD: "made0up" };
  const stack = await deploy(machine, {
    ...secrets,
    COMPOSE_FILE: "compose.yaml:compose.workers.yaml",
    LOOPYARD_PRIVATE_ADDRESS: "127.0.0.2",
  });
  await stack.up("controller");
  const redis = `127.0.0.1:${await machine.tunnel("127.0.0.2", 6379)}`;
  using _server = pointAt(yard, await machine.tunnel("127.0.0.2", 7717), secrets.LOOPYARD_TOKEN);

  const home = join(yard.root, "other-host");
  const otherHost = { LOOPYARD_HOME: home, DOCKER_HOST: process.env.DOCKER_HOST };
  const startOther = (password: string) =>
    yard.start(["worker"], { env: { ...otherHost, LOOPYARD_REDIS_URL: `redis://:${password}@${redis}` } });
  const refused = await startOther("").ended;
  expect(refused).toMatchObject({ code: 3, stderr: expect.stringContaining("NOAUTH") });
  const other = startOther(secrets.LOOPYARD_REDIS_PASSWORD);
  const [{ id: far }] = await untilWorkers(yard, (all) => all.length === 1);

  async function workerOf(pass: number) {
    await latch.reached(String(pass));
    return loopOf(await yard.status(), "walk").current?.worker;
  }
  const follower = yard.startRun();
  expect(await workerOf(1)).toBe(far);
  await stack.up();
  await stack.lend(latch.host);
  const near = (await untilWorkers(yard, (all) => all.length === 2)).find(({ id }) => id !== far).id;
  for (const pass of [2, 3, 4, 5]) {
    latch.release(String(pass - 1));
    expect(await workerOf(pass)).toBe(far);
  }
  expect(await containersOf(far, machine.host)).toEqual([]);

  await other.kill("SIGKILL");
  await latch.left("5");
  expect(await workerOf(6)).toBe(near);
  expect(await containersOf(near, machine.host)).not.toEqual([]);

  const returned = startOther(secrets.LOOPYARD_REDIS_PASSWORD);
  const stopped = stack.compose("stop", "worker");
  await untilWorkers(yard, (all) => all.length === 2 && all.some(({ id, draining }) => id === near && draining));
  latch.release("6");
  await stopped;
  expect((await stack.containers("worker"))[0].State.ExitCode).toBe(0);
  expect(await containersOf(near, machine.host)).toEqual([]);
  expect(await workerOf(7)).toBe(far);
  latch.release("7");

  const { code, run } = await follower.result();
  expect(code).toBe(0);
  expect(outcomes(run)).toEqual({ walk: "landed: accepted accepted accepted accepted interrupted accepted accepted" });
  expect((await yard.cli("logs", "walk", "--pass", "6")).stdout).toContain("pass 6");
  expect(await yard.cli("pull")).toMatchObject({ code: 0 });
  expect(yard.repo.show("steps.txt")).toBe([1, 2, 3, 4, 6, 7].map((pass) => `pass ${pass}`).join("\n"));
  expect(await returned.kill("SIGTERM")).toMatchObject({ code: 0 });
  expect(await containersOf(far)).toEqual([]);
}, 1_200_000);
