import { expect, test } from "vitest";
import { ASK, ask, DIME, PRICES } from "../money/spender.ts";
import { shell, startLatch, startYard } from "../support/index.ts";

test("entries that keep improving spend one budget, and when it runs out the best score lands", async () => {
  await using latch = await startLatch();
  // Neither goes on until both have had a paid pass, so that neither can spend the other's share first.
  const improve = `${ask} || exit 1; echo $(($(cat size) - STEP)) > size; ${latch.wait("$LOOPYARD_LOOP")}`;
  const loop = {
    name: "shrink",
    prompt: "Make it smaller.",
    agent: shell(improve),
    network: [latch.host],
    race: [{ env: { STEP: "1" } }, { env: { STEP: "10" } }],
    pick: "best",
    limits: { budgetUsd: 0.25 },
    checks: [{ score: "cat size", better: "lower", keepImproving: true }],
  };
  await using yard = await startYard({
    model: () => DIME,
    files: { ...ASK, size: "100\n" },
    manifest: { prices: PRICES, loops: [loop] },
  });
  const running = yard.startRun();
  await Promise.all([latch.reached("shrink-1"), latch.reached("shrink-2")]);
  for (const entry of ["shrink-1", "shrink-2"]) latch.release(entry);

  const { code, run } = await running.result();
  expect([code, run.budgetUsd, yard.model.requests.length]).toEqual([0, 0.25, 2]);
  expect(run.races).toMatchObject([
    {
      winner: "shrink-2",
      spendUsd: expect.closeTo(0.2),
      entries: [
        { standing: "outraced", score: 99, differences: ["STEP=1"], spendUsd: expect.closeTo(0.1) },
        {
          standing: "won",
          score: 90,
          differences: ["STEP=10"],
          diff: { filesChanged: 1, insertions: 1, deletions: 1 },
        },
      ],
    },
  ]);
  expect(yard.repo.show("size")).toBe("90");
});
