import { expect, test } from "vitest";
import { fileLoop, outcomes, startLatch, startYard } from "../support/index.ts";

const files = { "test/fixture": "old\n" };
const FREE = { unprotect: ["test/fixture"] };

/** The loops finish while the run is paused, so that they come to the gate as one batch, in the order given. */
async function landTogether(settings: Record<string, object>, merge = {}) {
  await using latch = await startLatch();
  const names = Object.keys(settings);
  const loops = names.map((name) => fileLoop(name, latch.wait(name), settings[name]));
  const defaults = { network: [latch.host], limits: { passes: 1 } };
  const yard = await startYard({ files, manifest: { defaults, loops, merge } });
  const running = yard.startRun();
  await Promise.all(names.map(latch.reached));
  await yard.cli("pause", "--all");
  for (const name of names) {
    latch.release(name);
    await yard.untilLoop(name, ({ passes }) => passes[0]?.outcome === "accepted");
  }
  await yard.until(({ state }) => state === "paused");
  await yard.cli("resume", "--all");
  return (await running.result()).run;
}

test("a check may not write a file that its loop protects, though the batch's first loop may", async () => {
  const checks = ["test -f strict.txt && if test -f free.txt; then echo new > test/fixture; fi"];

  const run = await landTogether({ free: FREE, strict: { checks } });

  expect(outcomes(run)).toEqual({ free: "landed: accepted", strict: "merge-failed: accepted" });
});

test("a batch lands at once though one loop's checks write a file that the first loop protects", async () => {
  const writes = "test -f free.txt && echo new > test/fixture";
  const strict = { checks: ["test -f strict.txt && grep old test/fixture"] };

  const run = await landTogether({ strict, free: { ...FREE, checks: [writes] } });

  expect(outcomes(run)).toEqual({ strict: "landed: accepted", free: "landed: accepted" });
  expect(run.mergeQueue.gateRuns).toBe(1);
});

test("`merge.checks` may not write a file that one loop of the batch protects, though another loop may", async () => {
  const checks = ["if test -f strict.txt; then echo new > test/fixture; fi"];

  const run = await landTogether({ free: FREE, strict: {} }, { checks });

  expect(outcomes(run)).toEqual({ free: "landed: accepted", strict: "merge-failed: accepted" });
});

test("a landed loop's check may still write its fixture when a loop that protects the fixture lands", async () => {
  const loops = [
    fileLoop("free", ":", { ...FREE, checks: ["test -f free.txt && echo new > test/fixture"] }),
    fileLoop("strict", ":", { after: ["free"] }),
  ];
  await using yard = await startYard({ files, manifest: { loops } });

  expect(outcomes((await yard.run()).run)).toEqual({ free: "landed: accepted", strict: "landed: accepted" });
});
