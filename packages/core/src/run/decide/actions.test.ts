import { expect, test } from "vitest";
import { Simulation } from "../../../test/simulation/simulation.ts";
import { continuation, foldEvents, noticesDue, resumeEvents, revivalOnContinue, runView } from "../index.ts";

const spend = { totalUsd: 0, byLoop: {} };
const honest = (more = {}) => ({ nature: "honest", steps: 1, ...more });
const viewOf = (simulation) => runView(simulation.run, simulation.decide(), { now: 0, spend, activityOf: () => {} });
const fates = (simulation) => viewOf(simulation).loops.map(({ reason, state }) => reason ?? state);
const atRest = (simulation) => () => simulation.decide().state !== "running";

function resume(simulation, name: string, raise = {}) {
  const { run } = simulation;
  const { events } = resumeEvents(run, simulation.decide(), spend, { named: [run.loops.get(name)], ...raise });
  for (const event of events) simulation.record(event);
}

test("resuming one loop of an interrupted run starts only that one and what comes after it, until the run is joined", async () => {
  const simulation = await Simulation.start([honest(), honest(), honest({ after: 0 })]);
  simulation.record({ type: "suspended" });
  resume(simulation, "loop-0");
  simulation.settle(atRest(simulation));
  expect(fates(simulation)).toEqual(["landed", "paused", "landed"]);
  expect(viewOf(simulation)).toMatchObject({ atRest: true, pause: { cause: "suspended" } });

  simulation.record({ type: "attended" });
  simulation.settle();
  expect(fates(simulation)).toEqual(["landed", "landed", "landed"]);
});

test("a second loop of an interrupted run can be resumed too, with what comes after it", async () => {
  const simulation = await Simulation.start([honest(), honest(), honest({ after: 1 }), honest()]);
  simulation.record({ type: "suspended" });
  resume(simulation, "loop-0");
  resume(simulation, "loop-1");
  simulation.settle(atRest(simulation));
  expect(fates(simulation)).toEqual(["landed", "landed", "landed", "paused"]);
});

test("a run's budget that is raised through one loop frees all that it stopped, and no other", async () => {
  const simulation = await Simulation.start([honest(), honest(), honest(), honest()]);
  const broke = (loops: string[], scope: string) => ({
    type: "halted",
    loops,
    halt: { reason: "budget", message: "", scope },
  });
  simulation.record(broke(["loop-0", "loop-1", "loop-2"], "run"));
  simulation.record(broke(["loop-3"], "loop"));
  simulation.settle();
  resume(simulation, "loop-1", { runBudgetUsd: 500, budgetUsd: 100 });
  simulation.settle();
  expect(fates(simulation)).toEqual(["landed", "landed", "landed", "budget"]);
  expect(viewOf(simulation).loops.map(({ budgetUsd }) => budgetUsd)).toEqual([25, 100, 25, 25]);
});

test("a pause at the gate holds, and the rest of the batch lands", async () => {
  const simulation = await Simulation.start([honest(), honest()]);
  simulation.settle(() => simulation.run.merge.attempt);
  simulation.person.pause(simulation.run.loops.get("loop-0"));
  simulation.settle(atRest(simulation));
  expect(fates(simulation)).toEqual(["paused", "landed"]);
});

test.each([
  ["as it is", "", 1],
  ["after a pass that hears the steer", "Do it properly.", 2],
])("a green loop whose agent says that it is blocked stops, and once resumed lands %s", async (_, text, passes) => {
  const simulation = await Simulation.start([{ nature: "confesses", steps: 1 }]);
  simulation.settle();
  expect(viewOf(simulation).attention[0].message).toMatch(/^loop-0 stopped \(blocked\): I stubbed it\..*green/s);
  simulation.record({ type: "steered", loop: "loop-0", text });
  resume(simulation, "loop-0");
  simulation.settle();
  expect(viewOf(simulation).loops).toMatchObject([{ reason: "landed", passesUsed: passes }]);
});

test("a steer is heard though the branch is rewritten before the pass", async () => {
  const simulation = await Simulation.start([{ nature: "confesses", steps: 1 }]);
  simulation.settle();
  simulation.record({ type: "steered", loop: "loop-0", text: "Do it properly." });
  resume(simulation, "loop-0");
  simulation.person.drop(undefined, 0);
  simulation.settle();
  expect(viewOf(simulation).loops).toMatchObject([{ reason: "landed", passesUsed: 2 }]);
});

test("a blocked task hears the steer of its plan's loop", async () => {
  const simulation = await Simulation.start([{ nature: "confesses", steps: 1, plan: "split" }]);
  simulation.settle();
  simulation.record({ type: "steered", loop: "loop-0", text: "Do it properly." });
  resume(simulation, "loop-0-t0");
  expect(simulation.decide().steps.get("loop-0-t0").kind).toBe("pass");
});

test("--continue gives a blocked loop another pass, and leaves a loop that the manifest has lost", async () => {
  const simulation = await Simulation.start([
    { nature: "confesses", steps: 1 },
    { nature: "idle", steps: 1 },
  ]);
  simulation.settle();
  const { run } = simulation;
  const { event, notices } = revivalOnContinue(run, simulation.decide(), { ...run.spec, loops: [run.spec.loops[0]] });
  simulation.record(event);
  expect([...simulation.decide().steps.values()].map(({ kind }) => kind)).toEqual(["pass", "stopped"]);
  expect(notices).toEqual(["These loops stay stopped, since the manifest no longer has them: loop-1."]);
});

test("a loop is said to have landed on main only once it has been seen there", async () => {
  const simulation = await Simulation.start([honest()]);
  const { run } = simulation;
  simulation.settle(() => run.merge.attempt);
  simulation.play({ kind: "deliver", pick: 0 });
  const told = () =>
    noticesDue(run, simulation.decide(), spend).flatMap(({ event, text }) => (event === "landed" ? text : []));
  expect(told()).toEqual([]);

  const publication = { commit: run.tip, kind: "waiting", why: "", command: "" };
  simulation.record({ type: "published", publication: { ...publication, unsent: true } });
  expect(viewOf(simulation).loops[0].detail).toBe("It passed the gate, and is not on main yet.");

  simulation.record({ type: "published", publication });
  const waiting = "passed the gate, and is not on main yet: its work is on loopyard/run-1-landed.";
  expect([viewOf(simulation).loops[0].detail, ...told()]).toEqual([`It ${waiting}`, `loop-0 ${waiting}`]);

  simulation.record({ type: "published", publication: { commit: run.tip, kind: "published" } });
  expect(viewOf(simulation).loops).toMatchObject([{ detail: "It landed on main.", published: true }]);
});

test("a stored ending stands, whatever a later release would decide", async () => {
  const simulation = await Simulation.start([{ nature: "idle", steps: 1 }]);
  simulation.settle();
  const log = structuredClone(simulation.log);
  log[0].spec.loops[0].limits.stuckAfter = 100;
  simulation.run = foldEvents(log);
  expect(fates(simulation)).toEqual(["stuck"]);
});

test("--continue gives a new baseline only to a loop whose verdicts no longer hold, and leaves what landed", async () => {
  const idle = { nature: "idle", steps: 1 };
  const simulation = await Simulation.start([honest(), idle, idle, idle]);
  simulation.record({ type: "halted", loops: ["loop-3"], halt: { reason: "killed", message: "It was killed." } });
  simulation.settle();
  const { run } = simulation;
  const edited = structuredClone(run.spec);
  for (const at of [0, 1]) edited.loops[at].environment.image = { kind: "named", name: "other" };
  edited.loops[2].network = ["example.com"];

  const before = simulation.decide();
  const amendment = continuation(run, edited);
  simulation.record(amendment.event);
  const revival = revivalOnContinue(run, before, edited);
  simulation.record(revival.event);

  expect([...simulation.decide().steps.values()].map(({ kind }) => kind)).toEqual([
    "done",
    "baseline",
    "pass",
    "stopped",
  ]);
  expect([...amendment.notices, ...revival.notices]).toEqual([
    "Applied from the edited manifest: network of loop-2; image, setup, services, files or env of loop-1.",
    "These loops keep their commits, and get a new baseline: loop-1.",
    expect.stringMatching(/^Not applied.* of loop-0\./),
    expect.stringMatching(/^These loops stay stopped.*loop-3\./),
  ]);
});
