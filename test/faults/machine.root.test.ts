// These need root: one starts a Docker engine, and one mounts a file system.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { output } from "../chaos/cluster.ts";
import { docker, startLatch, startYard } from "../support/index.ts";
import { expectNothingLost, interruptedLoop } from "./interrupted.ts";

/** Its images are kept for this checkout's next test run. */
const ENGINE = `restarts-${createHash("sha256").update(process.cwd()).digest("hex").slice(0, 8)}`;
const engine = (action: string) => output("node", ["scripts/engine.mjs", action, ENGINE]);

async function copyBaseImage(to: string) {
  const image = process.env.LOOPYARD_BASE_IMAGE ?? "node:20-bookworm";
  if ((await docker(`/images/${image}/json`, to)).Id) return;
  const at = (host: string, method: string, path: string) =>
    request({ socketPath: new URL(host).pathname, method, path });
  const [saved] = await once(at(process.env.DOCKER_HOST, "GET", `/images/${image}/get`).end(), "response");
  const [loaded] = await once(saved.pipe(at(to, "POST", "/images/load")), "response");
  expect(await text(loaded)).toContain("Loaded image");
}

test("a run goes on by itself after the engine restarts under a pass", async () => {
  const host = await engine("start");
  onTestFinished(() => engine("stop"));
  await copyBaseImage(host);
  await using latch = await startLatch();
  await using yard = await startYard({ manifest: { loops: [interruptedLoop(latch)] }, env: { DOCKER_HOST: host } });
  const running = yard.startRun();
  await latch.reached("pass-1");

  await engine("stop");
  await yard.untilLoop("a", ({ passes }) => passes[0]?.outcome === "interrupted");
  await engine("start");

  await expectNothingLost(yard, (await running.result()).run);
});

test("on a full disk the run pauses and says why, and with room again it loses nothing", async () => {
  await using latch = await startLatch();
  const yard = await startYard({ manifest: { loops: [interruptedLoop(latch)] } });
  mkdirSync(yard.home);
  await output("mount", ["-t", "tmpfs", "-o", "size=32m", "tmpfs", yard.home]);
  await using _mounted = {
    async [Symbol.asyncDispose]() {
      await running.kill("SIGINT");
      await output("umount", ["--lazy", yard.home]);
    },
  };
  const running = yard.startRun();
  await latch.reached("pass-1");

  const filler = join(yard.home, "filler");
  expect(() => writeFileSync(filler, Buffer.alloc(32 * 1024 ** 2))).toThrow("ENOSPC");
  latch.release("pass-1");
  await running.untilOutput(/no space left on device/i);
  expect((await yard.status()).pause).toMatchObject({
    cause: "fault",
    message: expect.stringMatching(/no space left/i),
  });
  // The worker has seen the pass out, so it is not only Redis that met the full disk.
  await expect.poll(() => yard.containers(), { timeout: 200_000 }).toEqual([]);
  rmSync(filler);
  await yard.untilLoop("a", ({ passes }) => passes[0]?.outcome === "interrupted");
  await yard.cli("resume", "--all");

  await expectNothingLost(yard, (await running.result()).run);
});
