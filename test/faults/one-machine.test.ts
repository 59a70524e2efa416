import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { heldCheck } from "../support/held-check.ts";
import { fileLoop, outcomes, startLatch, startYard, type Yard } from "../support/index.ts";
import { expectNothingLost, interruptedLoop } from "./interrupted.ts";

async function killRedis(yard: Yard) {
  const info = await text(connect(join(yard.home, "redis/redis.sock")).end("INFO server\r\n"));
  process.kill(Number(/process_id:(\d+)/.exec(info)[1]), "SIGKILL");
}

test("after kill -9 of all of `loopyard run` in a pass, the agent is gone and the same command goes on", async () => {
  await using latch = await startLatch();
  await using yard = await startYard({ manifest: { loops: [interruptedLoop(latch)] } });
  const first = yard.startRun();
  await latch.reached("pass-1");

  process.kill(first.pid, "SIGSTOP");
  process.kill(yard.controller().pid, "SIGKILL");
  await Promise.all([first.kill("SIGKILL"), killRedis(yard), latch.left("pass-1")]);

  await expectNothingLost(yard, (await yard.run()).run);
});

test("a run outlives its Redis and then its controller, each killed at the gate, and lands once", async () => {
  const gate = heldCheck("gate");
  await using yard = await startYard({ manifest: { loops: [fileLoop("a")], merge: { checks: [gate.run] } } });
  const running = yard.startRun();
  const judge = await gate.reached(yard);

  await killRedis(yard);
  await yard.cli("steer", "a", "This is stored once Redis is back.");
  process.kill(yard.controller().pid, "SIGKILL");
  await expect
    .poll(async () => (await yard.containers()).map(({ Id }) => Id), { timeout: 200_000 })
    .not.toContain(judge);
  await gate.answer(yard, 0);

  expect(outcomes((await running.result()).run)).toEqual({ a: "landed: accepted" });
  expect(yard.repo.subjects().filter((subject) => subject.startsWith("Land "))).toHaveLength(1);
  expect(await yard.containers()).toEqual([]);
});

test("a second run joins the first, takes what is safe from an edited manifest, and explains the rest", async () => {
  await using latch = await startLatch();
  const wait = `[ $LOOPYARD_PASS = 2 ] || { ${latch.wait("a")}; exit; }`;
  const a = fileLoop("a", wait, { network: [latch.host], limits: { passes: 1 } });
  await using yard = await startYard({ manifest: { loops: [a] } });
  const first = yard.startRun();
  await latch.reached("a");

  const edited = { ...a, prompt: "A better prompt.", limits: { passes: 2 }, checks: ["false"] };
  yard.repo.write({ "loopyard.yaml": JSON.stringify({ loops: [edited, fileLoop("b")] }) });
  const second = yard.startRun();
  await second.untilOutput(/Going on with yard-1/);
  latch.release("a");

  for (const { run } of await Promise.all([first.result(), second.result()])) {
    expect([run.id, outcomes(run)]).toEqual(["yard-1", { a: "landed: unchanged accepted", b: "landed: accepted" }]);
  }
  expect(yard.prompt("a", 2)).toMatch(/^A better prompt\./);
  expect(second.stderr).toMatch(/Applied.*prompt of a; limits of a; the new loop b/);
  expect(second.stderr).toMatch(/Not applied.*checks of a.*run --new/s);
});
