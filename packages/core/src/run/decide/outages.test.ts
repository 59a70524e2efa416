import { expect, test } from "vitest";
import { Simulation } from "../../../test/simulation/simulation.ts";
import { amendSpec, foldEvents, loopsWaitingFor, nextOutageEvent, noticesDue, resumeEvents } from "../index.ts";
import { attentionOf } from "../view/attention.ts";
import { providerAdvice } from "./provider-wait.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const NO_SPEND = { totalUsd: 0, byLoop: {} };
const provider = "anthropic";
const cause = "anthropic is unavailable (HTTP 529).";

/** Two loops that are due for a pass. Only `loop-0` ever meets the provider. */
async function startRun(providerWaitMs?: number) {
  const simulation = await Simulation.start([0, 1].map(() => ({ nature: "honest", steps: 2 })));
  simulation.settle(() => simulation.decide().steps.get("loop-0").kind === "pass");
  simulation.record({ type: "amended", spec: { ...simulation.run.spec, providerWaitMs } });
  let contact = {};
  let unstoredMs = 0;

  /** As the controller does once a second. */
  function look() {
    for (;;) {
      const news = { provider, contacts: [{ provider, loop: "loop-0", ...contact }], waitedMs: unstoredMs };
      const event = nextOutageEvent(simulation.run, simulation.decide(), news, simulation.now);
      if (!event) return simulation.reconcile();
      simulation.record(event);
      unstoredMs = 0;
    }
  }
  function hear(news) {
    simulation.now += 1;
    contact = news;
    look();
  }
  function startPass() {
    const { generation, passes } = simulation.run.loops.get("loop-0");
    const work = { kind: "pass", number: passes.length + 1, mode: "build" };
    const attempt = { token: `pass-${generation}`, work, worker: "w", boot: "b", logStart: 0 };
    simulation.record({ type: "attempt-started", loop: "loop-0", ticket: generation, attempt });
    return (delay, spendUsd = 0) => {
      const end = { kind: "pass", refusedHosts: [], waitedMs: 0, delay };
      simulation.record({ type: "attempt-ended", loop: "loop-0", token: attempt.token, end, spendUsd });
      look();
    };
  }
  return {
    simulation,
    hear,
    startPass,
    fail: (askedMs?: number, more = {}) =>
      hear({ failure: { at: simulation.now, cause, askedUntil: askedMs && simulation.now + askedMs }, ...more }),
    succeed: () => hear({ answeredAt: simulation.now }),
    wait(ms: number) {
      if (loopsWaitingFor(simulation.run, simulation.decide(), provider).length > 0) unstoredMs += ms;
      simulation.now += ms;
      look();
    },
    restart() {
      simulation.run = foldEvents(JSON.parse(JSON.stringify(simulation.log)));
      [contact, unstoredMs] = [{}, 0];
    },
    step: (name = "loop-0") => simulation.decide().steps.get(name),
    needsYou: () => attentionOf(simulation.run, simulation.decide()),
    notices() {
      const due = noticesDue(simulation.run, simulation.decide(), NO_SPEND);
      simulation.record({ type: "notified", keys: due.map(({ key }) => key) });
      return due.map(({ event }) => event);
    },
  };
}

test("a person is told once, after a minute, and the loop stops after six hours while the other goes on", async () => {
  const run = await startRun();
  run.fail();
  run.wait(59_000);
  expect([run.notices(), run.needsYou()]).toEqual([[], []]);
  run.wait(1_000);
  expect(run.notices()).toEqual(["outage"]);
  const told = run.needsYou();
  expect(told[0].message).toMatch(
    /HTTP 529\)\. Loops that wait for anthropic: loop-0\. Unless anthropic answers by about 06:00:0\d UTC/,
  );

  run.wait(6 * HOUR - 2 * MINUTE);
  expect([run.notices(), run.needsYou()]).toEqual([[], told]);
  run.wait(MINUTE);

  expect(run.step()).toMatchObject({ reason: "provider-down", message: expect.stringContaining(cause) });
  expect(run.step("loop-1").kind).toBe("pass");
  expect(run.needsYou()).toMatchObject([{ kind: "stopped", commands: ["loopyard resume loop-0"] }]);
});

test("one success ends the outage, and the next outage has its own wait and its own notice", async () => {
  const run = await startRun(20_000);
  for (const _ of [1, 2]) {
    run.fail();
    run.wait(19_000);
    expect(run.notices()).toEqual(["outage"]);
    run.succeed();
    expect([run.step().kind, run.needsYou()]).toEqual(["pass", []]);
  }
});

test("a restart keeps the outage, and time for which the run was interrupted or paused does not count", async () => {
  const run = await startRun(20_000);
  run.fail();
  run.wait(15_000);
  run.restart();
  run.simulation.record({ type: "suspended" });
  run.wait(HOUR);
  run.simulation.record({ type: "attended" });
  run.simulation.record({ type: "paused", loops: ["loop-0"] });
  run.wait(HOUR);
  run.simulation.record({ type: "resumed", loops: ["loop-0"], revive: false, raise: {} });
  run.wait(4_000);
  expect(run.needsYou()[0].message).toMatch(/by about 02:00:2\d UTC/);
  run.wait(1_000);
  expect(run.step().reason).toBe("provider-down");
});

test("a pass in hand is told to give up, unless a reply is coming in, and its loop stops once it has", async () => {
  const run = await startRun(20_000);
  const advice = () => providerAdvice(run.simulation.run, run.simulation.now);
  const report = run.startPass();
  run.fail(undefined, { answering: true });
  run.wait(30_000);
  expect(advice()).toEqual([]);
  run.fail();
  expect([run.step().kind, advice()]).toMatchObject(["busy", [{ provider, overdue: true }]]);
  report({ provider, until: run.simulation.now + MINUTE, message: cause });
  expect(run.step().reason).toBe("provider-down");
});

test("a resumed loop gets a whole new wait", async () => {
  const run = await startRun(20_000);
  const { simulation } = run;
  run.fail();
  run.wait(20_000);
  const named = [simulation.run.loops.get("loop-0")];
  for (const event of resumeEvents(simulation.run, simulation.decide(), NO_SPEND, { named }).events)
    simulation.record(event);
  run.wait(HOUR);
  run.fail();
  run.wait(19_000);
  expect(run.step().kind).toBe("pass");
  run.wait(1_000);
  expect(run.step().reason).toBe("provider-down");
});

test("a wait that the provider asked for is sat out, however short providerWait is", async () => {
  const run = await startRun(20_000);
  run.fail(HOUR);
  expect(run.needsYou()[0].message).toMatch(/asked for a wait until 01:00:0\d UTC/);
  run.restart();
  run.wait(HOUR - 1_000);
  expect(run.step().kind).toBe("await-time");
  run.wait(MINUTE);
  expect(run.step().kind).toBe("pass");
});

test("a provider that keeps asking is given a day, and one that asks for more than a day no time at all", async () => {
  const [nagging, absent] = [await startRun(), await startRun()];
  for (let hour = 0; hour < 24; hour++) {
    nagging.fail(HOUR);
    nagging.wait(HOUR);
  }
  expect([nagging.step().kind, nagging.notices()]).toEqual(["pass", ["outage"]]);
  nagging.fail(HOUR);
  expect(nagging.step()).toMatchObject({ reason: "provider-down", message: expect.stringContaining("kept asking") });
  absent.fail(48 * HOUR);
  expect(absent.step()).toMatchObject({ reason: "provider-down", message: expect.stringContaining("1970-01-03") });
});

test.each([
  ["provider-down", provider],
  ["stuck", undefined],
])("a loop whose every pass is cut short stops as %s, though requests succeed in between", async (reason, by) => {
  const run = await startRun(5 * MINUTE);
  for (let pass = 0; pass < 10; pass++) {
    expect(run.step().kind).toBe("pass");
    const report = run.startPass();
    run.succeed();
    if (by) run.fail();
    report({ provider: by, until: run.simulation.now + MINUTE, message: cause });
    run.wait(MINUTE);
  }
  expect(run.step()).toMatchObject({ reason, message: expect.stringContaining("last 10 passes were cut short") });
});

test("tries that cost money come further and further apart, until a request succeeds", async () => {
  const run = await startRun();
  const gaps = [];
  for (let pass = 0; pass < 7; pass++) {
    if (pass > 0) run.wait(gaps.at(-1) * MINUTE);
    const report = run.startPass();
    run.fail();
    report({ provider, until: run.simulation.now + MINUTE, message: cause }, 0.5);
    gaps.push((run.step().until - run.simulation.now) / MINUTE);
  }
  expect(gaps).toEqual([1, 2, 4, 8, 16, 30, 30]);
  run.succeed();
  expect(run.step().kind).toBe("pass");
});

test("an edit to providerWait applies to the outage under way", async () => {
  const run = await startRun();
  run.fail();
  run.wait(2 * MINUTE);
  const before = run.simulation.run.spec;
  const { spec, notices } = amendSpec(before, { ...before, providerWaitMs: MINUTE });
  expect(notices).toEqual(["Applied from the edited manifest: providerWait."]);
  run.simulation.record({ type: "amended", spec });
  run.wait(1);
  expect(run.step().reason).toBe("provider-down");
});
