import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byPass, fileLoop, loopOf, outcomes, shell, startYard } from "../support/index.ts";
import { listen } from "../support/listen.ts";

const startHost = () => listen(createServer((_, response) => response.end()));
const counts = { name: "a", prompt: "Count.", agent: shell('echo "$LOOPYARD_PASS" > count') };

test("a loop whose setup may not reach a host stops before its first pass, though another loop's has passed", async () => {
  const [host, other] = [await startHost(), await startHost()];
  const setup = `curl -fsS http://${host}/ && cat /proc/sys/kernel/random/uuid > installed`;
  const loops = [
    fileLoop("allowed", "cp installed allowed.seen", { network: [host, other] }),
    fileLoop("alike", "cp installed alike.seen", { network: [other, host] }),
    fileLoop("barred", ":", { network: [other] }),
  ];
  await using yard = await startYard({ manifest: { parallel: 1, defaults: { setup }, loops } });
  yard.startRun();

  const run = await yard.until(({ state, pause }) => pause || state === "finished");

  expect(outcomes(run)).toEqual({ allowed: "landed: accepted", alike: "landed: accepted", barred: "setup-failed:" });
  expect(loopOf(run, "barred").warnings).toEqual([expect.stringContaining(`${host} was refused`)]);
  expect(yard.repo.show("alike.seen")).toBe(yard.repo.show("allowed.seen"));
});

test("the setup of `merge.checks` reaches a registry that only the loops name", async () => {
  const host = await startHost();
  const defaults = { setup: `curl -fsS http://${host}/ && touch installed` };
  const loops = [fileLoop("a", ":", { network: [host] })];
  await using yard = await startYard({ manifest: { defaults, loops, merge: { checks: ["test -f installed"] } } });

  expect(outcomes((await yard.run()).run)).toEqual({ a: "landed: accepted" });
});

test.for([
  ["a pass", "cp count built", "setup-failed: interrupted"],
  ["the gate", "touch built", "setup-failed: accepted"],
])("a registry that starts to redirect to a host that is not allowed is no outage, at %s", async ([, build, end]) => {
  const mirror = await startHost();
  const answers = [200];
  const host = await listen(
    createServer((_, response) => response.writeHead(answers.shift() ?? 302, { location: `http://${mirror}/` }).end()),
  );
  const setup = { run: `curl -fsSL http://${host}/ && ${build}`, timeout: "20s" };
  const loop = { ...counts, setup, network: [host], checks: ["grep 1 count"] };
  await using yard = await startYard({ files: { count: "0\n" }, manifest: { loops: [loop] } });
  yard.startRun();

  const run = await yard.until(({ state, pause }) => pause || state === "finished");

  expect(outcomes(run)).toEqual({ a: end });
  expect(loopOf(run, "a").detail).toContain(mirror);
});

test("a refused host that setup has done without does not hide an outage, even after a restart", async () => {
  const telemetry = await startHost();
  const answers = [200, 503, 503];
  const host = await listen(createServer((_, response) => response.writeHead(answers.shift() ?? 200).end()));
  const setup = `curl -fsS http://${telemetry}/; curl -fsS http://${host}/ && cp count built`;
  const loop = { ...counts, setup, network: [host], checks: ["grep 2 built"] };
  const agent = byPass("touch other", "echo 2 > count");
  await using yard = await startYard({ files: { count: "0\n" }, manifest: { loops: [{ ...loop, agent }] } });
  await yard.cli("run", "--passes", "1");
  expect(answers).toEqual([503, 503]);

  expect(outcomes((await yard.run()).run)).toEqual({ a: "landed: accepted accepted" });
});

test("generated code can be committed on a worker that lacks the base's result, as after an upgrade", async () => {
  const loop = {
    name: "a",
    prompt: "Work.",
    setup: "for name in $(ls spec); do mkdir -p gen/$name; cp spec/$name gen/$name/code; done",
    agent: byPass("echo b > spec/b", "echo helps > gen/b/helper"),
    checks: ["git ls-files --error-unmatch gen/b/helper"],
  };
  await using yard = await startYard({
    files: { "spec/a": "a\n", "gen/a/code": "a\n" },
    manifest: { loops: [{ ...loop, limits: { passes: 1 } }] },
  });
  await yard.run();
  await expect.poll(() => yard.controller(), { timeout: 60_000 }).toBeUndefined();
  rmSync(join(yard.home, "worker", "engine", "results"), { recursive: true });

  await yard.cli("resume", "a", "--passes", "2");

  expect(outcomes(await yard.until(({ state }) => state === "finished"))).toEqual({ a: "landed: accepted accepted" });
  expect(yard.log("a", 2)).toContain("Setup runs on the base");
});
