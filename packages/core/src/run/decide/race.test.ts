// Races in the simulation: first as stories, then under a meddling person and an unreliable network.
import fc from "fast-check";
import { expect, test } from "vitest";
import { ACTIONS } from "../../../test/simulation/person.ts";
import { MOVES, Simulation } from "../../../test/simulation/simulation.ts";
import { NATURES } from "../../../test/simulation/world.ts";
import { InputError } from "../../errors.ts";
import {
  accountOf,
  continuation,
  foldEvents,
  noticesDue,
  pickEvent,
  resumeEvents,
  runBudgetUsd,
  runView,
} from "../index.ts";

const spend = { totalUsd: 0, byLoop: {} };
const honest = (steps: number, score?: number) => ({ nature: "honest", steps, score });
const follower = { nature: "honest", steps: 1, after: 0 };

const startRace = (pick: string, race, more = {}, others = []) =>
  Simulation.start([{ nature: "honest", steps: 1, pick, race, ...more }, ...others], 4);
const viewOf = (simulation) =>
  runView(simulation.run, simulation.decide(), { now: 0, spend, activityOf: () => undefined });
const reasons = (simulation) => viewOf(simulation).loops.map(({ reason, state }) => reason ?? state);
const stepOf = (simulation, name: string) => simulation.decide().steps.get(name);
const notices = (simulation) =>
  noticesDue(simulation.run, simulation.decide(), spend).map(({ event, loop }) => `${event} ${loop}`);
const untilPickIsDue = (simulation) => simulation.settle(() => viewOf(simulation).races[0].state === "awaiting-pick");
const pick = (simulation, name: string, seen?: string) =>
  simulation.record(pickEvent(simulation.run, simulation.decide(), simulation.run.loops.get(name), seen));

test("the first to pass the gate wins, no rival starts a pass meanwhile, and a follower goes on", async () => {
  const simulation = await startRace("first", [honest(5), honest(2)], {}, [follower]);
  simulation.settle();
  expect(reasons(simulation)).toEqual(["outraced", "landed", "landed"]);
  expect(viewOf(simulation).races).toMatchObject([
    { name: "loop-0", state: "won", winner: "loop-0-2", entries: [{ passes: 2, standing: "outraced" }, { passes: 2 }] },
  ]);
  expect(simulation.gates.map(String)).toEqual(["loop-0-2", "loop-1"]);
  expect(simulation.log.findLast(({ attempt }) => attempt).attempt.work.guards).toEqual([]);
});

test("a rival's pass in hand is cancelled by the win, and its report revives nothing", async () => {
  const simulation = await startRace("first", [honest(1), honest(1)]);
  simulation.settle(() => stepOf(simulation, "loop-0-2").kind === "pass");
  const play = (...kinds) => kinds.map((kind) => simulation.play({ kind, pick: 0 }));
  play("claim", "claim", "deliver");
  const [slowReport] = simulation.inFlight.splice(0);
  simulation.now += 30_000;
  play("claim", "deliver", "tick");
  expect(simulation.run.loops.get("loop-0-2").attempt.cancel).toBe("outraced");
  simulation.record(slowReport);
  simulation.settle();
  expect(reasons(simulation)).toEqual(["landed", "outraced"]);
});

test.each(["first", "best"])("with %s, the next entry gets its turn when the leader cannot land", async (rule) => {
  const simulation = await startRace(rule, [{ nature: "hopeless", steps: 1, score: 1 }, honest(2, 9)]);
  simulation.settle();
  expect(simulation.gates[0]).toEqual(["loop-0-1"]);
  expect(reasons(simulation)).toEqual(["outraced", "landed"]);
});

test("best waits for every entry, and goes by the score before the cost", async () => {
  const scored = await startRace("best", [
    honest(1, 7),
    honest(3, 2),
    honest(2, 2),
    { nature: "idle", steps: 1, score: 0 },
  ]);
  scored.settle();
  expect(reasons(scored)).toEqual(["outraced", "outraced", "landed", "outraced"]);
  expect(viewOf(scored).races[0].entries.map(({ score, stopReason }) => [score, stopReason])).toEqual([
    [7, null],
    [2, null],
    [2, null],
    [0, "stuck"],
  ]);
  expect(viewOf(scored).attention).toEqual([]);
});

test("the best entry may mend a conflict, and keeps its turn", async () => {
  const simulation = await startRace("best", [honest(1, 5), { nature: "conflicts", steps: 1, score: 1 }]);
  simulation.settle();
  expect(reasons(simulation)).toEqual(["outraced", "landed"]);
});

test("a person is asked once all have finished, and a pick holds only for the commit that they saw", async () => {
  const simulation = await startRace(
    "person",
    [{ nature: "conflicts", steps: 1 }, honest(2), { nature: "idle", steps: 1 }],
    { approve: true },
  );
  untilPickIsDue(simulation);
  expect(notices(simulation)).toEqual(["pick loop-0"]);
  expect(viewOf(simulation).attention).toMatchObject([
    { kind: "pick", race: "loop-0", message: expect.stringContaining("Stopped: loop-0-3 (stuck).") },
  ]);
  expect(() => pick(simulation, "loop-0-3")).toThrow("loop-0-3 has stopped (stuck), so it cannot be picked.");
  expect(() => pick(simulation, "loop-0-1", "0000")).toThrow("not at 0000. Nothing was picked.");

  pick(simulation, "loop-0-1");
  expect(stepOf(simulation, "loop-0-1").kind).toBe("merge");
  untilPickIsDue(simulation);
  expect(simulation.gates).toEqual([["loop-0-1"]]);
  expect(viewOf(simulation).attention[0].message).toContain("Your pick of loop-0-1 at");
  pick(simulation, "loop-0-2");
  simulation.settle();
  expect(reasons(simulation)).toEqual(["outraced", "landed", "outraced"]);
  expect(() => pick(simulation, "loop-0-1")).toThrow("The race loop-0 is over: loop-0-2 won it.");
});

test("a pick overrules `best`, even while the best is at the gate", async () => {
  const simulation = await startRace("best", [honest(1, 1), honest(1, 2)]);
  simulation.settle(() => simulation.decide().gate.kind === "gate");
  simulation.play({ kind: "claim", pick: 0 });
  expect(simulation.gates).toEqual([["loop-0-1"]]);
  pick(simulation, "loop-0-2");
  simulation.settle();
  expect(reasons(simulation)).toEqual(["outraced", "landed"]);
});

test.each([
  [false, "await-approval"],
  [true, "merge"],
])("a replaced pick takes back only its own approval: if approved before is %s, the step is %s", async (was, kind) => {
  const simulation = await startRace("best", [honest(1, 1), honest(1, 2)], { approve: true });
  simulation.person.approve = () => {};
  simulation.settle(() => stepOf(simulation, "loop-0-1").kind === "await-approval");
  const { commit } = stepOf(simulation, "loop-0-1");
  if (was) simulation.record({ type: "approved", loop: "loop-0-1", commit });
  pick(simulation, "loop-0-1");
  pick(simulation, "loop-0-2");
  simulation.play({ kind: "kill", pick: 1 });
  expect(stepOf(simulation, "loop-0-1").kind).toBe(kind);
});

test("while a picked entry mends its work, the race says that a person picks again", async () => {
  const simulation = await startRace("best", [honest(1, 1), { nature: "breaks", steps: 1, score: 2 }]);
  simulation.settle(() => stepOf(simulation, "loop-0-1").kind === "merge");
  pick(simulation, "loop-0-2");
  simulation.settle(() => stepOf(simulation, "loop-0-2").kind === "pass");
  expect(viewOf(simulation).races[0]).toMatchObject({
    pick: "best",
    detail: "Once every entry has finished, a person picks the winner.",
  });
});

test.each(["best", "person"])("a trial does not settle a race under %s: the run rests, and goes on", async (rule) => {
  const simulation = await startRace(rule, [honest(1, 9), honest(2, 1)], {}, [follower]);
  simulation.record({ type: "attended", trialPasses: 1 });
  simulation.settle(() => simulation.decide().state !== "running");
  const message = "The race loop-0 is not decided, since --passes stopped loop-0-2.";
  const resting = { atRest: true, landedCommit: null, attention: [{ message, commands: ["loopyard run"] }] };
  expect(viewOf(simulation)).toMatchObject(resting);
  simulation.record({ type: "suspended" });
  expect(viewOf(simulation)).toMatchObject(resting);

  simulation.record({ type: "attended" });
  if (rule === "person") {
    untilPickIsDue(simulation);
    pick(simulation, "loop-0-2");
  }
  simulation.settle();
  expect(reasons(simulation)).toEqual(["outraced", "landed", "landed"]);
});

test("a race needs a person, and stops its follower, only when all of its entries have stopped", async () => {
  const simulation = await startRace(
    "first",
    [
      { nature: "confesses", steps: 1 },
      { nature: "idle", steps: 1 },
    ],
    {},
    [follower],
  );
  simulation.settle(() => reasons(simulation)[0] === "blocked");
  expect([viewOf(simulation).attention, notices(simulation), reasons(simulation)[2]]).toEqual([[], [], "waiting"]);
  simulation.settle();
  expect(reasons(simulation)).toEqual(["blocked", "stuck", "dependency"]);
  expect(viewOf(simulation).races[0].state).toBe("no-winner");
  expect(notices(simulation)).toEqual(expect.arrayContaining(["stopped loop-0-1", "stopped loop-0-2"]));

  simulation.person.resume(simulation.run.loops.get("loop-0-1"));
  simulation.settle();
  expect(reasons(simulation)).toEqual(["landed", "outraced", "landed"]);
});

test("no rival takes the place of a winner whose landing a person has removed", async () => {
  const simulation = await startRace("best", [honest(1), honest(1)]);
  simulation.settle();
  simulation.person.drop(undefined, 0);
  simulation.person.resume(simulation.run.loops.get("loop-0-2"));
  simulation.person.continue(simulation.run.loops.get("loop-0-2"), 1);
  simulation.settle();
  expect(reasons(simulation)).toEqual(["removed", "outraced"]);
});

test("a race is open again if a rewrite takes away a landing that nobody has seen", async () => {
  const simulation = await startRace("best", [honest(1, 1), honest(1, 2)]);
  simulation.person.commit();
  simulation.settle(() => simulation.decide().gate.kind === "gate");
  for (const kind of ["claim", "deliver"]) simulation.play({ kind, pick: 0 });
  simulation.record({ type: "phases-decided", loops: simulation.decide().moves });
  expect(reasons(simulation)).toEqual(["landed", "outraced"]);
  simulation.person.drop(undefined, 0);
  expect(viewOf(simulation).races[0]).toMatchObject({ state: "running", winner: null });
  simulation.play({ kind: "kill", pick: 0 });
  simulation.settle();
  expect(reasons(simulation)).toEqual(["outraced", "landed"]);
});

test("the gate does not wait for a rival, and a rival with nothing to land has no say in it", async () => {
  const simulation = await startRace("first", [honest(1), honest(0), honest(5)]);
  simulation.settle(() => stepOf(simulation, "loop-0-1").kind === "merge");
  expect(reasons(simulation)[1]).toBe("already-green");
  expect(simulation.decide().gate).toEqual({ kind: "gate", loops: ["loop-0-1"], guards: [] });
  simulation.settle();
  expect(reasons(simulation)).toEqual(["landed", "outraced", "outraced"]);
});

test("an entry that the manifest gains joins a race that is open, and spends nothing in one that is over", async () => {
  const join = (simulation) => {
    const { spec } = simulation.run;
    simulation.record(
      continuation(simulation.run, { ...spec, loops: [...spec.loops, { ...spec.loops[0], name: "loop-0-3" }] }).event,
    );
    simulation.settle();
    return viewOf(simulation).races[0].entries.map(({ standing, passes }) => `${standing} ${passes}`);
  };
  const confessor = { nature: "confesses", steps: 1 };
  const [open, over] = [
    await startRace("best", [confessor, confessor]),
    await startRace("best", [honest(1), honest(2)]),
  ];
  for (const simulation of [open, over]) simulation.settle();
  expect(join(open)).toEqual(["outraced 1", "outraced 1", "won 1"]);
  expect(join(over)).toEqual(["won 1", "outraced 2", "outraced 0"]);
});

test("the comparison gives no agent the credit for another's passes", async () => {
  const simulation = await startRace("person", [honest(2), honest(1)]);
  untilPickIsDue(simulation);
  const [first, second] = simulation.run.spec.loops;
  const loops = [{ ...first, agent: { ...first.agent, kind: "codex" } }, second];
  simulation.record(continuation(simulation.run, { ...simulation.run.spec, loops }).event);
  expect(viewOf(simulation).races[0].entries.map(({ differences }) => differences)).toEqual([
    ["2 passes by claude"],
    [],
  ]);
});

test("entries share one budget, and raising it for one frees the others", async () => {
  const simulation = await startRace("first", [honest(1), honest(1)]);
  const { run } = simulation;
  const [first, second] = run.loops.values();
  expect(runBudgetUsd(run)).toBe(25);
  simulation.record({
    type: "halted",
    loops: [first.name, second.name],
    halt: { reason: "budget", message: "", scope: "loop" },
  });
  const spent = { totalUsd: 25, byLoop: { [first.name]: 20, [second.name]: 5 } };
  const raise = (budgetUsd: number) => resumeEvents(run, simulation.decide(), spent, { named: [second], budgetUsd });
  expect(() => raise(24)).toThrow("has spent $25.00");
  for (const event of raise(40).events) simulation.record(event);
  expect([first.halt, second.halt]).toEqual([undefined, undefined]);
  for (const loop of [first, second])
    expect(accountOf(run, loop, "token")).toMatchObject({ pool: first.name, caps: { poolUsd: 40, runUsd: 40 } });
});

const WEIGHTS = {
  claim: 40,
  deliver: 40,
  tick: 25,
  pick: 8,
  approve: 6,
  repeat: 5,
  resume: 3,
  commit: 2,
  drop: 3,
  pause: 2,
};
const entry = fc.record({
  nature: fc.constantFrom("honest", "honest", ...NATURES),
  steps: fc.integer({ min: 1, max: 2 }),
});
const race = fc.record({
  race: fc.array(entry, { minLength: 2, maxLength: 3 }),
  pick: fc.constantFrom("first", "best", "person"),
  plan: fc.constantFrom(undefined, undefined, "whole"),
  approve: fc.constantFrom(false, false, true),
});
const casts = fc.tuple(race, fc.oneof(race, fc.constant(follower)));
const kinds = [...MOVES, ...ACTIONS, "pick"].map((kind) => ({
  arbitrary: fc.constant(kind),
  weight: WEIGHTS[kind] ?? 1,
}));
const moves = fc.array(fc.record({ kind: fc.oneof(...kinds), pick: fc.nat(999) }), { maxLength: 200, size: "max" });

function pickIfPossible(simulation, name: string) {
  try {
    if (!simulation.run.cleaned) pick(simulation, name);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

function watchRaces(simulation, seen: Set<string>) {
  const landedBefore = new Set();
  simulation.onEvent = (event) => {
    const { run, world, person } = simulation;
    const entries = [...run.loops.values()].filter(({ spec }) => spec.race);
    const rivalsOf = (loop) => entries.filter((other) => other !== loop && other.spec.race === loop.spec.race);
    const history = world.historyOf(run.tip, world.branch);
    const landing = entries.filter(({ name, gate }) => gate.inResult && !landedBefore.has(name));
    const started = event.type === "attempt-started" && run.loops.get(event.loop);
    const isNew = started?.attempt?.token === event.attempt?.token && started?.attempt?.startedAt === event.at;
    const broken = {
      "two entries landed": entries.some(
        (loop) => history.includes(loop.name) && rivalsOf(loop).some(({ name }) => history.includes(name)),
      ),
      "a rival replaced a removed landing": landing.some((loop) =>
        rivalsOf(loop).some(({ halt }) => halt?.reason === "removed"),
      ),
      "a dropped commit came back": history.some((each) => person.dropped.has(each)),
      "a commit landed that nobody picked": landing.some(
        ({ spec, person, head }) => spec.pick === "person" && person.picked !== head.commit,
      ),
      "an unapproved commit landed": landing.some(
        ({ spec, person, head }) => spec.checks.length > 1 && person.approved !== head.commit,
      ),
      "a stopped or paused entry landed": landing.some(({ halt, person }) => halt || person.paused === "by-name"),
      "a rival started work after the win": started && isNew && rivalsOf(started).some(({ gate }) => gate.inResult),
      "a gate held two entries": simulation.gates.at(-1)?.filter((name) => run.loops.get(name).spec.race).length > 1,
    };
    for (const [what, happened] of Object.entries(broken)) if (happened) throw new Error(what);
    for (const { name, gate } of entries) landedBefore[gate.inResult ? "add" : "delete"](name);
    if (entries.some(({ attempt }) => attempt?.cancel === "outraced")) seen.add("cancelled");
    for (const key of ["removed", "returned"])
      if (event[key]?.some((name) => run.loops.get(name).spec.race)) seen.add(key);
    seen.add(event.type);
  };
}

test("whatever happens, at most one entry lands, and then all of its rivals are outraced", async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(casts, moves, async (cast, play) => {
    const simulation = await Simulation.start(cast, 3);
    const names = [...simulation.run.loops.keys()];
    watchRaces(simulation, seen);
    for (const move of play) {
      if (move.kind === "pick") pickIfPossible(simulation, names[move.pick % names.length]);
      else simulation.play(move);
    }
    simulation.record({ type: "resumed", loops: names, revive: false, raise: {} });
    simulation.settle(() => {
      const { steps, state } = simulation.decide();
      const due = names.find((name) => steps.get(name).kind === "await-pick");
      if (due) pick(simulation, due);
      return state === "finished";
    });
    simulation.reconcile();

    for (const { winner, entries } of viewOf(simulation).races) {
      const losers = entries
        .filter(({ loop }) => loop !== winner)
        .map(({ loop }) => simulation.run.loops.get(loop).phase.end);
      if (winner) expect(losers).toEqual(losers.map(() => expect.objectContaining({ reason: "outraced", by: winner })));
    }
    expect(foldEvents(simulation.log)).toEqual(simulation.run);
  });
  await fc.assert(property, { seed: 16, numRuns: 80 });
  expect([...seen]).toEqual(expect.arrayContaining(["cancelled", "removed", "picked", "rejected", "amended"]));
});
