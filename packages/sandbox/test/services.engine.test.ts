import { Readable } from "node:stream";
import type { ServiceSpec } from "@loopyard/core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ensureRedisServiceImage } from "../../../scripts/setup/service-images.mjs";
import { connectDocker } from "../src/docker/client.ts";
import { follow } from "../src/images/fetch.ts";
import { boxDefaults, quiet, sh, testEngine } from "./engine.ts";

const yard = testEngine();
const { engine } = yard;
const docker = connectDocker();
let redis: string;

beforeAll(async () => {
  redis = await ensureRedisServiceImage(process.env.DOCKER_HOST);
}, 600_000);
afterAll(() => yard[Symbol.asyncDispose]());

async function openJudge() {
  const prepared = await engine.prepareImage(await engine.image({ kind: "default" }, quiet));
  const resources = { memoryBytes: 256 * 1024 ** 2, cpus: 1, services: { cache: {} } };
  const judge = await engine.openJudge({ ...boxDefaults, prepared, resources });
  const services = engine.servicesOf(judge);
  async function start(name: string, more: Partial<ServiceSpec>, readyMs?: number) {
    const spec = { image: redis, env: {}, ...more };
    const image = await engine.serviceImage({ name, image: spec.image }, quiet);
    await services.start({ name, spec, image }, { signal: new AbortController().signal, readyMs });
  }
  return { judge, services, start, [Symbol.asyncDispose]: () => judge.stop() };
}

function containers(...more: string[]) {
  return docker.listContainers({
    all: true,
    filters: { label: [`loopyard.installation=${yard.installation}`, ...more] },
  });
}

test("a service shares only its owner's loopback, has its limits, and goes with it, volume and all", async () => {
  await using owner = await openJudge();
  const { judge, services, start } = owner;
  const looks = 'ls /sys/class/net /workspace; getent hosts localhost cache; echo "options $NODE_OPTIONS"';
  const command = ["sh", "-c", `exec 2>&1; ${looks}; id -un; exec redis-server`];
  await start("cache", { command, env: { NODE_OPTIONS: "--require=/missing.js" } });

  let text = "";
  const readLog = () => {
    text += services.takeLogs()[0]?.text;
    return text;
  };
  await expect.poll(readLog, { timeout: 60_000 }).toContain("Ready to accept connections");
  expect(text).toMatch(/^\/sys\/class\/net:\n(?:(?!eth|veth)\w+\n)*lo\n/m);
  expect(text).toMatch(/workspace.*No such file/);
  expect(text).toMatch(/localhost.*\n127.0.0.1 +cache\noptions --require=\/missing.js\nredis\n/);
  const ask = (host: string, words: string) =>
    sh(judge, `bash -c 'exec 3<>/dev/tcp/${host}/6379; echo ${words} >&3; head -1 <&3'`);
  for (const host of ["localhost", "cache"]) expect((await ask(host, "PING")).stdout).toBe("+PONG\r\n");

  const [{ Id = "" } = {}] = await containers("loopyard.role=service");
  const { HostConfig, Mounts } = await docker.getContainer(Id).inspect();
  if ((await engine.check()).limits.memory)
    expect(HostConfig).toMatchObject({ Memory: 256 * 1024 ** 2, PidsLimit: 4096 });
  expect(await services.stopped()).toBeUndefined();
  await ask("cache", "SHUTDOWN NOSAVE");
  expect(await services.stopped()).toMatchObject({ name: "cache" });

  await judge.stop();
  await engine.idle();
  expect(await containers()).toEqual([]);
  const volume = Mounts.find(({ Destination }) => Destination === "/data")?.Name as string;
  await expect(docker.getVolume(volume).inspect()).rejects.toMatchObject({ statusCode: 404 });
});

test("a service that does not get ready says why", async () => {
  await using owner = await openJudge();
  const { start } = owner;
  // Its `ready` passes before it listens, as pg_isready does. The twin finds the port taken only if that was waited for.
  await start("cache", { ready: "true", command: ["sh", "-c", "sleep 1; exec redis-server"] });
  await expect(start("twin", { port: 6379 })).rejects.toThrow("needs port 6379, which an earlier service has");
  await expect(start("odd", { port: 17_717 })).rejects.toThrow("which Loopyard's gateway has");
  await expect(start("deaf", { port: 1, command: ["sleep", "600"] }, 1)).rejects.toThrow(
    /not ready within 0s: nothing accepted a connection on port 1\./,
  );
  await expect(start("shy", { ready: "false", command: ["sleep", "600"] }, 1)).rejects.toThrow(
    "its `ready` command never exited with 0",
  );
  await expect(start("loud", { port: 2, command: ["sh", "-c", "seq 10000; exit 3"] })).rejects.toMatchObject({
    message: expect.stringMatching(
      /^The service loud .* exited with code 3 before it was ready.*ends:(\n {2}\d+){7}\n {2}10000$/,
    ),
    log: expect.stringMatching(/^\(16126 bytes left out\)/),
  });
});

test("a service's image needs no C library and no shell", async () => {
  const image = `loopyard/test-empty:${yard.installation}`;
  // An empty archive is a tar file's two closing blocks.
  await follow(docker.importImage(Readable.from([Buffer.alloc(1024)]), { repo: image }), "No image", quiet);
  try {
    await using owner = await openJudge();
    const kit = "/opt/loopyard/runtime/kit";
    const server = [
      `${kit}/loader`,
      "--library-path",
      `${kit}/lib`,
      `${kit}/node`,
      "-e",
      "net.createServer().listen(80)",
    ];
    await owner.start("web", { image, port: 80, command: server });
    await expect(owner.start("typo", { image, port: 81, command: ["srever"] })).rejects.toThrow(
      "srever cannot be started: ENOENT",
    );
  } finally {
    await engine.idle();
    await docker.getImage(image).remove();
  }
});
