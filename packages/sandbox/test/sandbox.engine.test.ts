import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect, createServer as createRelay, type Socket } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { MissingError } from "@loopyard/core";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { connectDocker } from "../src/docker/client.ts";
import { Exchange, GATEWAY_URL, ProgramMissingError, sandboxUser } from "../src/index.ts";
import { boxDefaults, quiet, sh, testEngine } from "./engine.ts";

const yard = testEngine();
afterAll(() => yard[Symbol.asyncDispose]());

async function open(options = {}, engine = yard.engine) {
  const prepared = await engine.prepareImage(await engine.image({ kind: "default" }, quiet));
  return engine.openSandbox({ ...boxDefaults, prepared, workspace: yard.folder(), onConnection: quiet, ...options });
}

function containersOf(runId: string) {
  const label = [`loopyard.installation=${yard.installation}`, `loopyard.run=${runId}`];
  return connectDocker().listContainers({ all: true, filters: { label } });
}

test("an agent has no privilege, no network and none of our environment, but can commit", async () => {
  const workspace = yard.folder();
  await using box = await open({ workspace, resources: { memoryBytes: 2 ** 28, cpus: 999 } });
  const { stdout } = await sh(box, "id -u; whoami; ls /sys/class/net; grep -E 'CapBnd|NoNewPrivs' /proc/self/status");
  expect(stdout).toMatch(new RegExp(`^${sandboxUser.uid}\n\\w+\nlo\nCapBnd:\t0+\nNoNewPrivs:\t1\n$`));
  expect(await sh(box, "getent hosts localhost && getent hosts $(hostname)")).toMatchObject({ code: 0 });
  expect((await sh(box, "env")).stdout).not.toMatch(/loopyard_|docker_host|vitest/i);
  const work = await sh(box, "touch ~/a /tmp/a && echo hi > a && git init -q && git add a && git commit -qm a");
  expect(work).toMatchObject({ code: 0 });
  expect(readFileSync(join(workspace, "a"), "utf8")).toBe("hi\n");
});

test("a long prompt arrives unchanged, and the standard streams can be opened by name", async () => {
  await using box = await open();
  const stdin = '"é" `a` $(b) \'\n'.repeat(15_000);
  const result = await sh(box, "cat /dev/stdin > /dev/stdout; echo oops > /dev/stderr; exit 3", { stdin });
  expect(result).toEqual({ kind: "exit", code: 3, stdout: stdin, stderr: "oops\n" });
  await expect(box.exec({ argv: ["aider"], onOutput: quiet })).rejects.toThrow(ProgramMissingError);
});

test("a child that holds the output delays nothing, and survives only in the background", async () => {
  await using box = await open();
  const killed = (await sh(box, "sleep 999 & echo $!")).stdout.trim();
  const kept = (await sh(box, "yes >&2 & echo $!", { background: true })).stdout.trim();
  expect(await sh(box, `while kill -0 ${killed}; do :; done; kill -0 ${kept}`)).toMatchObject({ code: 0 });
});

test("an abort ends a process that ignores SIGTERM, and returns even if the shim is frozen", async () => {
  await using box = await open();
  const abortOnOutput = (script: string) => {
    const abort = new AbortController();
    return sh(box, script, { signal: abort.signal, onOutput: () => abort.abort() });
  };
  expect((await abortOnOutput("trap '' TERM; echo $$ > pid; echo up; sleep 999")).kind).toBe("aborted");
  expect(await sh(box, "while kill -0 $(cat pid); do :; done")).toMatchObject({ code: 0 });
  await sh(box, "(sleep 0.2; kill -STOP $PPID) &", { background: true });
  expect((await sh(box, "sleep 999", { signal: AbortSignal.timeout(1000) })).kind).toBe("aborted");
});

test("a reader that is stuck holds the process back, and then gets every byte", async () => {
  await using box = await open();
  let release = quiet;
  const released = new Promise<void>((resolve) => (release = resolve));
  let bytes = 0;
  const flood = sh(box, "head -c 50000000 /dev/zero; touch done", {
    onOutput: async (chunk) => {
      await released;
      bytes += chunk.length;
    },
  });
  expect(await sh(box, "sleep 1; test -e done")).toMatchObject({ code: 1 });
  release();
  expect(await flood).toMatchObject({ code: 0 });
  expect(bytes).toBe(50_000_000);
});

test("a signal and a lack of memory are reported as what they are", async () => {
  await using box = await open({ resources: { memoryBytes: 2 ** 27 } });
  // The kernel picks the shell, whose score of 1000 outweighs all the memory that its child can hold.
  const hog = `until grep -qx 1000 /proc/$$/oom_score_adj; do :; done
    (echo 0 > /proc/self/oom_score_adj; exec tail /dev/zero); true`;
  expect((await sh(box, hog)).kind).toBe("out-of-memory");
  expect(await sh(box, "kill -KILL $$")).toMatchObject({ kind: "signal", signal: "SIGKILL" });
  const inspector = await sh(box, "kill -USR1 $PPID; sleep 0.3; grep -c ' 0A ' /proc/net/tcp");
  expect(inspector.stdout).toBe("1\n");
});

test("an agent that kills the shim is ended by a signal, but a container that the engine stops is a fault", async () => {
  await using killed = await open();
  expect(await sh(killed, "kill -KILL $PPID; sleep 999")).toMatchObject({ kind: "signal", signal: "SIGKILL" });

  await using stopped = await open({ owner: { runId: "shutdown" } });
  const [{ Id }] = await containersOf("shutdown");
  const fault = expect(sh(stopped, "sleep 999")).rejects.toThrow("engine stopped a container");
  await Promise.all([fault, connectDocker().getContainer(Id).stop()]);
});

test("a garbled channel is given up when its pulse stops, while a quiet one lives on", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  await using healthy = await open();
  await using garbled = await open();
  let result: unknown;
  sh(garbled, "echo stray bytes > /proc/$PPID/fd/1; sleep 999").then((ending) => (result = ending));
  while (!result) {
    vi.runOnlyPendingTimers();
    expect(await sh(healthy, "true")).toMatchObject({ code: 0 });
  }
  expect(result).toMatchObject({ kind: "signal", signal: "SIGKILL" });
});

test("connections to the gateway's port reach the host, many at once and whole", async () => {
  const server = createServer((request, response) => request.pipe(response));
  await using box = await open({ onConnection: (socket: Duplex) => server.emit("connection", socket) });
  const client = `
    const echo = async (body) => (await (await fetch("${GATEWAY_URL}", { method: "POST", body })).text()) === body;
    const bodies = Array.from({ length: 20 }, (_, n) => String(n).repeat(200000));
    Promise.all(bodies.map(echo)).then((same) => console.log(same.filter(Boolean).length));`;
  expect(await sh(box, "node", { stdin: client })).toMatchObject({ stdout: "20\n", code: 0 });
});

test("stopping a sandbox ends what runs in it and leaves no container", async () => {
  const box = await open({ owner: { runId: "stopped" } });
  const running = sh(box, "sleep 999");
  expect(await containersOf("stopped")).toMatchObject([{ State: "running" }]);
  await Promise.all([box.stop(), box.stop()]);
  expect((await running).kind).toBe("aborted");
  await yard.engine.idle();
  expect(await containersOf("stopped")).toEqual([]);
});

test("when the engine goes away an exec fails as a fault, and the container exits by itself", async () => {
  const engineSocket = await connectDocker().modem.getSocketPath();
  const sockets: Socket[] = [];
  const relay = createRelay({ allowHalfOpen: true }, (near) => {
    const far = connect(engineSocket);
    sockets.push(near.on("error", quiet), far.on("error", quiet));
    near.pipe(far).pipe(near);
  });
  const path = join(yard.folder(), "s");
  await once(relay.listen(path), "listening");
  vi.stubEnv("DOCKER_HOST", `unix://${path}`);
  const engine = yard.reopen();
  vi.unstubAllEnvs();
  const box = await open({ owner: { runId: "orphan" } }, engine);
  const onOutput = () => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  };
  await expect(sh(box, "echo up; sleep 999", { onOutput })).rejects.toThrow("engine went away");
  await expect(engine.check()).rejects.toThrow(MissingError);
  const [orphan] = await containersOf("orphan");
  await connectDocker().getContainer(orphan.Id).wait();
  await yard.engine.reap();
  expect(await containersOf("orphan")).toEqual([]);
});

test("the exchange passes files both ways, and reads no link or FIFO", async () => {
  const exchange = await Exchange.create(yard.folder(), { notes: "old " });
  await using box = await open({ mounts: [exchange.mount] });
  await sh(box, `cd ${exchange.pathOf("")} && printf 'é new' >> notes && ln -s notes link && mkfifo fifo`);
  expect(await exchange.read("notes", 100, "start")).toBe("old é new");
  expect(await exchange.read("notes", 5, "end")).toBe(" new");
  for (const name of ["link", "fifo", "none"]) expect(await exchange.read(name, 100, "start")).toBeUndefined();
});
