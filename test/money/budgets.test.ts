import { expect, test } from "vitest";
import { loopOf, outcomes, startYard } from "../support/index.ts";
import { redisPid } from "./redis.ts";
import { ASK, ask, askerOf, DIME, finish, loop, PRICES, work } from "./spender.ts";

const spendAll = `${work}; while ${ask}; do :; done`;

test("16 loops that race for the last dollar never pass it", async () => {
  const names = Array.from({ length: 16 }, (_, index) => `racer${index}`);
  const manifest = { budgetUsd: 1, parallel: 16, prices: PRICES, loops: names.map((name) => loop(name, spendAll)) };
  // No reply comes until ten requests hold the whole dollar and the other six wait for it.
  const yard = await startYard({ manifest, files: ASK, model: () => allAsking.then(() => DIME) });
  const running = yard.startRun();
  const allAsking = yard.until(
    ({ loops }) => loops.filter(({ detail }) => /room in the budget/.test(detail)).length === 6,
  );

  const { code, run, stderr } = await running.result();

  expect(stderr).toContain("It can spend at most $1.00");
  expect(yard.model.requests).toHaveLength(10);
  expect({ code, spendUsd: run.spendUsd }).toEqual({ code: 1, spendUsd: 1 });
  expect(run.loops.map(({ reason }) => reason)).toEqual(names.map(() => "budget"));
  expect(run.attention[0].commands[1]).toContain("--run-budget-usd");
});

test("each cap ends what it names, and keeps the work", async () => {
  const loops = [
    loop("pass", spendAll, { limits: { passBudgetUsd: 0.25, passes: 2 } }),
    loop("loop", `test -f loop.work && ${finish}; ${spendAll}`, { limits: { budgetUsd: 0.35 } }),
    loop("tiny", spendAll, { limits: { passBudgetUsd: 0.01 } }),
    loop("context", `${finish}; ${ask}; ${ask}; sleep 600`, { limits: { contextTokens: 110_000 } }),
    loop("time", `${work}; sleep 600`, { limits: { duration: "2s" } }),
    loop("local", `${ask} free && ${finish}`, { limits: { budgetUsd: 0.001 } }),
    loop("unknown", `${ask} mystery && ${finish}`, { limits: { passes: 1 } }),
    loop("cut", `${ask}; ${finish}`),
  ];
  const replies = { context: { ...DIME, usage: { cacheRead: 120_000, input: 0 } }, cut: { text: "Go on.", cut: true } };
  const yard = await startYard({
    manifest: { parallel: 8, prices: PRICES, loops },
    files: ASK,
    model: (request) => replies[askerOf(request)] ?? DIME,
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({
    pass: "pass-limit: accepted accepted",
    loop: "budget: accepted",
    tiny: "budget: accepted",
    context: "landed: accepted",
    time: "time-limit: accepted",
    local: "landed: accepted",
    unknown: "pass-limit: unchanged",
    cut: "landed: accepted",
  });
  const spent = Object.fromEntries(run.loops.map(({ name, spendUsd }) => [name, spendUsd]));
  expect(spent).toMatchObject({ pass: 0.4, loop: 0.3, tiny: 0, local: 0, unknown: 0, cut: 0.1 });
  expect(loopOf(run, "pass").passes[1]).toMatchObject({
    spendUsd: 0.2,
    ending: { kind: "budget" },
    largeContext: false,
  });
  expect(loopOf(run, "tiny").detail).toContain("needs up to $0.10, and $0.01 is left of passBudgetUsd");
  expect(loopOf(run, "context").passes).toMatchObject([
    { ending: { kind: "context" }, peakContextTokens: 120_000, largeContext: true },
  ]);
  expect(loopOf(run, "unknown").passes[0].remarks.join()).toContain(
    'No price is known for the anthropic model "mystery"',
  );
  expect(yard.model.requests.map(({ model }) => model)).not.toContain("mystery");

  await yard.cli("resume", "loop", "--budget-usd", "0.5");
  const raised = await yard.untilLoop("loop", ({ state }) => state === "done");
  expect(loopOf(raised, "loop").spendUsd).toBe(0.5);
});

test("an agent's model with no price is refused before the run, with the lines to add", async () => {
  const loops = [{ ...loop("a", ""), agent: { kind: "claude", model: "claude-mystery-9" } }];
  const yard = await startYard({ manifest: { loops }, model: () => DIME });

  const { code, stderr } = await yard.cli("run");

  expect(code).toBe(2);
  expect(stderr).toMatch(/No price is known.*prices:\s+"claude-mystery-9": \{ input/s);
});

test("the ledger survives a kill -9, and the request in flight counts in full", async () => {
  let crash = () => {};
  const crashed = new Promise<void>((resolve) => {
    crash = resolve;
  });
  const yard = await startYard({
    manifest: { prices: PRICES, loops: [loop("a", spendAll, { limits: { budgetUsd: 0.5 } })] },
    files: ASK,
    model() {
      if (yard.model.requests.length !== 3) return DIME;
      crash();
      return new Promise(() => {});
    },
  });
  const first = yard.startRun();
  await crashed;
  const redis = await redisPid(yard.home);
  const controller = yard.controller().pid;
  await first.kill("SIGKILL");
  for (const pid of [controller, redis]) process.kill(pid, "SIGKILL");

  const { run } = await yard.run();

  expect(yard.model.requests).toHaveLength(5);
  expect(run).toMatchObject({ id: "yard-1", spendUsd: 0.5, loops: [{ reason: "budget" }] });
  expect(run.loops[0].passes.map(({ spendUsd }) => spendUsd)).toEqual([0.3, 0.2]);
});

test("a run that has used its tokensPerHour waits, holding no sandbox and using no pass", async () => {
  const manifest = { tokensPerHour: 3000, prices: PRICES, loops: [loop("a", spendAll)] };
  const yard = await startYard({ manifest, files: ASK, model: () => DIME });
  yard.startRun();

  const { loops } = await yard.untilLoop("a", ({ resumesAt, current }) => resumesAt && !current);

  expect(yard.model.requests).toHaveLength(2);
  expect(loops[0]).toMatchObject({ state: "waiting", passesUsed: 0, detail: expect.stringContaining("tokensPerHour") });
  expect(Date.parse(loops[0].resumesAt) - Date.now()).toBeGreaterThan(55 * 60_000);
});
