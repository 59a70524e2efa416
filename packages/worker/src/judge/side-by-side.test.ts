import { expect, test } from "vitest";
import { failsOnce, localRun } from "../../test/local-run.ts";
import { LiveOutput } from "../link/live-output.ts";
import { runGate } from "../merge/gate.ts";
import { Slots } from "../slots.ts";
import { isJudged } from "./observe.ts";

/** What each judge of a gate ran, and the most that ran at once. A check `: a 5` has taken 5 s before. */
async function gate(checksByLoop: unknown[][], slots = new Slots(8), merge: string[] = [], mustBeGreen = true) {
  const loops = checksByLoop.map((checks, index) => ({ name: `loop-${index}`, checks }));
  const run = await localRun({ loops, merge: { checks: merge } });
  const candidates = loops.map(({ name }) => ({ name, specName: name }));
  const job = { ...run.gateJob(candidates), borrowSlots: (wanted: number) => slots.borrow("run-1", 8, wanted) };
  const checks = [...job.runCache.checks.values()].filter(isJudged);
  for (const { id, check } of checks) {
    const seconds = /^: \w+ (\d+)$/.exec(check.run)?.[1];
    if (seconds) job.runCache.checkMs.set(id, Number(seconds) * 1000);
  }
  const judges = run.judgesOn();
  const runGroup = judges.runGroup.bind(judges);
  const atOnce = { now: 0, most: 0 };
  judges.runGroup = (group, commit) => {
    atOnce.most = Math.max(atOnce.most, ++atOnce.now);
    return runGroup(group, commit).finally(() => atOnce.now--);
  };
  const demands = checks
    .map((bound) => ({ bound, own: true, mustBeGreen }))
    .sort((a, b) => Number(!!a.bound.owner) - Number(!!b.bound.owner));
  const findings = await runGate(job, judges, run.base, demands);
  return { ran: judges.ran, atOnce: atOnce.most, red: findings.filter(({ shortfall }) => shortfall).length };
}

test("slow checks are shared out evenly among the free slots, and `merge.checks` still come first", async () => {
  const slots = new Slots(3);
  using _pass = slots.occupy("another run");
  expect(await gate([[": a 9"], [": b 5"], [": c 5"]], slots, [": merge 1"])).toEqual({
    ran: [
      [": merge 1", ": a 9"],
      [": b 5", ": c 5"],
    ],
    atOnce: 2,
    red: 0,
  });
  expect(slots.borrow("run-1", 8, 8).count).toBe(2);
  expect(new Slots(8).borrow("run-1", 3, 8).count).toBe(3);
});

test("a loop's checks stay together, with those of any loop that starts with the same check", async () => {
  const { ran } = await gate([
    [": build 5", ": a 5"],
    [": build 5", ": b 5"],
    ["touch built", "test -f built"],
  ]);
  expect(ran).toEqual([
    [": build 5", ": a 5", ": b 5"],
    ["touch built", "test -f built"],
  ]);
});

test("quick checks, and checks beside a score, share one judge", async () => {
  expect((await gate([[": a 1"], [": b 1"], [": c 1"]])).ran).toHaveLength(1);
  expect((await gate([[": a 9"], [": b 9", { score: "echo 1", atMost: 2 }]])).atOnce).toBe(1);
});

test("what fails side by side gets its second run in one judge, and what fails again is red", async () => {
  const [one, two] = [failsOnce(), failsOnce()];
  const { ran, red } = await gate([[one], [two], ["false"]]);
  expect({ ran, red }).toEqual({ ran: [[one], [two], ["false"], [one, two, "false"]], red: 1 });
});

test("checks that may be red, as when the gate learns what passes on the branch, never run side by side", async () => {
  expect(await gate([[": a 9"], [": b 9"]], new Slots(8), [], false)).toMatchObject({ ran: [[": a 9", ": b 9"]] });
});

test("the log keeps the lines of two judges whole, and says whose each is", () => {
  const log: string[] = [];
  const job = { show() {}, output: { say() {}, write: (text: string) => void log.push(text) } };
  const [one, two] = ["judge 1", "judge 2"].map((tag) => new LiveOutput(job, "a check", { tag }));
  one.write("first ha");
  two.write("other\nlast");
  one.write("lf\n");
  two.end("It exited");
  expect(log.join("")).toBe("[judge 2] other\n[judge 1] first half\n[judge 2] last\n");
});
