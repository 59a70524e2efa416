// Plans that land each task, over the unreliable network of decide.test.ts and with the person of night.test.ts.
import fc from "fast-check";
import { expect, test } from "vitest";
import { ACTIONS } from "../../../test/simulation/person.ts";
import { MOVES, Simulation } from "../../../test/simulation/simulation.ts";
import { foldEvents, landsEachTask, noticesDue, runView } from "../index.ts";

const PASS_CAP = 60;
const SPEND = { totalUsd: 0, byLoop: {} };
const WEIGHTS = { claim: 50, deliver: 50, tick: 30, approve: 12, repeat: 5, resume: 5, add: 3, drop: 3, commit: 2 };

const viewOf = (simulation) =>
  runView(simulation.run, simulation.decide(), { now: 0, spend: SPEND, activityOf: () => undefined });
const start = (plan, ...others) =>
  Simulation.start([{ nature: "honest", steps: 3, plan: "each-task", ...plan }, ...others], 3, PASS_CAP);
const tasksIn = (history: string[]) => history.filter((each) => /^loop-\d\//.test(each));
const onBranch = ({ world }) => tasksIn(world.historyOf(world.branch));

function addTask(simulation, name = "loop-0") {
  const { world } = simulation;
  world.branch = world.commit([...world.historyOf(world.branch), `@${name}/added-${world.commits.size}`]);
  simulation.record({ type: "upstream-moved", heads: [world.branch] });
}

test("a stuck task holds back no other, and its unfinished work stays off the branch", async () => {
  const simulation = await start({ steps: 4, stuckOn: 1 }, { nature: "honest", steps: 1, after: 0 });
  simulation.settle();

  expect(onBranch(simulation)).toEqual(["loop-0/t0", "loop-0/t2", "loop-0/t3"]);
  const { loops, attention, landedCommit } = viewOf(simulation);
  expect(loops.map(({ reason }) => reason)).toEqual(["stuck", "dependency"]);
  expect(loops[0].detail).toBe("1 task is left, and none can start: 1 is parked. 3 tasks have landed on main.");
  expect([loops[0].landedCommit, landedCommit]).toEqual([null, simulation.world.branch]);
  expect(attention[0].message).toContain("3 tasks have landed on main.");
  const notices = noticesDue(simulation.run, simulation.decide(), SPEND).filter(({ loop }) => loop === "loop-0");
  expect(notices).toMatchObject([{ event: "stopped", text: expect.stringContaining("3 tasks have landed") }]);
});

test("a task is not called landed before the branch has it", async () => {
  const simulation = await start({});
  simulation.settle(() => simulation.run.merge.attempt);
  simulation.play({ kind: "deliver", pick: 0 });
  const [loop] = viewOf(simulation).loops;
  expect(loop.detail).toBe("It waits for its turn. 1 task has passed the gate, and main has none so far.");
  expect(loop).toMatchObject({ published: false, landings: [{ published: false }] });
});

test("on a branch that is red by itself the loop goes on, says so, and lands the tasks together", async () => {
  const simulation = await start({ redAtFirst: true });
  simulation.settle(() => simulation.run.loops.get("loop-0").plan.heldBack);
  expect(viewOf(simulation).loops[0].warnings).toEqual(["1 finished task has not landed. At the last try, Red."]);
  simulation.settle();
  const [{ landings, warnings, reason }] = viewOf(simulation).loops;
  expect([landings.map(({ tasks }) => tasks.length), warnings, reason]).toEqual([[2, 1], [], "landed"]);
});

test("each landing waits for its own approval, and a rejection is answered before the next task", async () => {
  const simulation = await start({ approve: true });
  const step = () => simulation.decide().steps.get("loop-0");
  simulation.settle(() => step().kind === "await-approval");
  expect(viewOf(simulation).attention[0].message).toMatch(/^loop-0 has finished "loop-0\/t0" and waits for approval/);
  simulation.play({ kind: "reject", pick: 0 });
  expect(step()).toMatchObject({ kind: "pass", mode: "build" });
  simulation.settle();
  const { passes } = simulation.run.loops.get("loop-0");
  expect(passes.map(({ task }) => task?.id)).toEqual(["loop-0/t0", undefined, "loop-0/t1", "loop-0/t2"]);
  expect(simulation.person.approved.size).toBe(3);
});

test("a task that is added while the last one waits for the gate is done too", async () => {
  const simulation = await start({ steps: 1 });
  simulation.settle(() => simulation.decide().gate.kind === "gate");
  addTask(simulation);
  simulation.settle();
  expect(onBranch(simulation)).toHaveLength(2);
  expect(viewOf(simulation).loops[0].detail).toBe("It landed on main.");
});

test("a check of its own that the gate lets stay red still keeps the loop from being done", async () => {
  const simulation = await start({ steps: 1 });
  const { world, inFlight } = simulation;
  const verdictOn = world.verdictOn.bind(world);
  world.verdictOn = (loop, commit) => verdictOn(loop, commit).map((check) => ({ ...check, status: "red" }));
  simulation.settle(() => simulation.run.merge.attempt);
  const failures = [{ id: "loop-0#1", problem: "It got worse.", mayBeRed: true }];
  inFlight[0].end.result = { kind: "at-fault", loop: "loop-0", failures };
  simulation.settle();
  expect([onBranch(simulation), viewOf(simulation).loops[0].reason]).toEqual([["loop-0/t0"], "pass-limit"]);
});

test("a ticked task in which a baseline's control finds a cheat gets a pass of its own before it lands", async () => {
  const simulation = await start({});
  const loop = () => simulation.run.loops.get("loop-0");
  simulation.settle(() => loop().attempt?.work.kind === "pass");
  const { head } = simulation.inFlight[0].end;
  head.checks = head.checks.map((check) => ({ ...check, failedControl: true }));
  simulation.settle(() => simulation.run.merge.attempt);
  expect(loop().passes.map(({ task }) => task?.id)).toEqual(["loop-0/t0", undefined]);
});

test("nor does the task of a split plan go to the gate with a cheat that the control has found", async () => {
  const simulation = await start({ plan: "split", steps: 1 });
  const task = () => [...simulation.run.loops.values()].find(({ role }) => role.kind === "task");
  simulation.settle(() => task()?.attempt?.work.kind === "pass");
  const { head } = simulation.inFlight.at(-1).end;
  head.checks = head.checks.map((check) => ({ ...check, failedControl: true }));
  simulation.settle(() => simulation.run.merge.attempt);
  expect(task().passes).toHaveLength(2);
});

test("a task whose agent says that it is blocked does not land, and a person is told what `resume` would do", async () => {
  const simulation = await start({});
  simulation.settle(() => simulation.run.loops.get("loop-0").attempt?.work.kind === "pass");
  simulation.inFlight[0].end.halt = { reason: "blocked", message: "I stubbed it." };
  simulation.settle();
  expect(onBranch(simulation)).toEqual([]);
  expect(viewOf(simulation).attention[0].message).toContain("takes that task's work to the gate as it is");
});

const character = fc.record({
  nature: fc.constantFrom("honest", "honest", "breaks", "conflicts"),
  steps: fc.integer({ min: 1, max: 4 }),
  plan: fc.constantFrom("each-task", "each-task", "each-task", undefined),
  stuckOn: fc.option(fc.nat(3), { nil: undefined, freq: 2 }),
  redAtFirst: fc.constantFrom(false, false, true),
  approve: fc.constantFrom(false, false, true),
});
const kinds = [...MOVES, ...ACTIONS, "add"].map((kind) => ({
  arbitrary: fc.constant(kind),
  weight: WEIGHTS[kind] ?? 1,
}));
const moves = fc.array(fc.record({ kind: fc.oneof(...kinds), pick: fc.nat(999) }), { maxLength: 400, size: "max" });

function watchPromises(simulation, seen: Set<string>) {
  const heads = new Map();
  simulation.onEvent = (event) => {
    const { run, world, person, killed } = simulation;
    const [onTip, branch] = [world.historyOf(run.tip), world.historyOf(world.branch)];
    const loops = [...run.loops.values()].filter(({ spec }) => landsEachTask(spec));
    const landings = loops.flatMap(({ plan }) => plan.landings ?? []).filter(({ removed }) => !removed);
    const told = landings.flatMap(({ tasks }) => tasks.map(({ id }) => id));
    const landing = loops.filter(({ name, plan }) => (plan.landings?.length ?? 0) > (heads.get(name) ?? 0));
    const broken = {
      "a dropped commit came back": [...onTip, ...branch].some((each) => person.dropped.has(each)),
      "unfinished work landed": onTip.some((each) => each.endsWith("?")),
      "the facts and the tip disagree": told.toSorted().join() !== tasksIn(onTip).toSorted().join(),
      "a loop is called seen too early": loops.some(
        ({ name, gate }) => gate.seen && world.openAt(name, world.branch).some((id) => told.includes(id)),
      ),
      "a killed, paused or halted loop landed": landing.some(
        ({ name, person, halt }) => killed.has(name) || person.paused === "by-name" || halt,
      ),
      "an unapproved commit landed": landing.some(
        ({ spec, head }) => spec.checks.length > 1 && !person.approved.has(head.commit),
      ),
    };
    for (const [what, happened] of Object.entries(broken)) if (happened) throw new Error(what);
    for (const { name, plan } of loops) heads.set(name, plan.landings?.length ?? 0);
    seen.add(event.type);
    for (const key of ["state", "undo"]) if (event.type === "rejoin-decided" && event[key]) seen.add(key);
    for (const key of ["removed", "returned"]) if (event.landings?.[key].length) seen.add(key);
    if (event.attempt?.work.restore) seen.add("restore");
    if (event.end?.result?.goesOn) seen.add("held back");
  };
}

test("whatever a person does, every task that can be finished lands once, and nothing else does", async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(fc.array(character, { minLength: 1, maxLength: 3 }), moves, async (cast, play) => {
    const simulation = await Simulation.start(cast, 3, PASS_CAP);
    watchPromises(simulation, seen);
    for (const move of play) {
      if (move.kind !== "add") simulation.play(move);
      // The controller would try again a gate that the commit overtakes.
      else if (!simulation.run.merge.attempt) {
        const { name, phase, spec } = simulation.run.loops.get(`loop-${move.pick % cast.length}`);
        if (phase.kind !== "ended" && landsEachTask(spec)) addTask(simulation, name);
      }
    }
    const paused = [...simulation.run.loops.values()].filter(({ person }) => person.paused).map(({ name }) => name);
    simulation.record(paused.length > 0 && { type: "resumed", loops: paused, revive: false, raise: {} });
    simulation.settle();
    simulation.reconcile();

    const { run, log, world, person } = simulation;
    for (const [index, { name, reason, landings, passes, warnings }] of viewOf(simulation).loops.entries()) {
      if (!landings) continue;
      const published = landings.filter((each) => each.published).flatMap(({ tasks }) => tasks.map(({ id }) => id));
      expect(published.toSorted()).toEqual(
        onBranch(simulation)
          .filter((id) => id.startsWith(name))
          .toSorted(),
      );
      const left = world.openAt(name, run.tip).filter((id) => id !== `${name}/t${cast[index].stuckOn}`);
      if (reason === "landed" || (reason === "stuck" && warnings.length === 0)) expect(left).toEqual([]);
      expect(["landed", "stuck", "killed", "removed"]).toContain(reason);
      const done = passes.flatMap(({ tick, task }) => (tick && !person.everDropped.has(task.id) ? task.id : []));
      expect(done).toEqual([...new Set(done)]);
    }
    expect(foldEvents(log)).toEqual(run);
  });
  await fc.assert(property, { seed: 16, numRuns: 120 });

  const rare = ["removed", "returned", "restore", "state", "undo", "held back", "rejected", "amended", "cleaned"];
  expect([...seen]).toEqual(expect.arrayContaining(rare));
});
