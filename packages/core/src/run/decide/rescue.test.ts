import { expect, test } from "vitest";
import { Simulation } from "../../../test/simulation/simulation.ts";
import { agentForPass, foldEvents, runView, specInUse } from "../index.ts";

const spend = { totalUsd: 0, byLoop: {} };
const STRONG = { agent: { kind: "codex", model: "strong" }, prompt: "Rescue it." };
const whenRescued = ({ cause }) => cause?.kind === "rescue";
const viewOf = (simulation) =>
  runView(simulation.run, simulation.decide(), { now: 0, spend, activityOf: () => {} }).loops;

function start(character, more = {}, passes = 30) {
  const keys = { onStuck: ["replan", STRONG], limits: { stuckAfter: 2 }, ...more };
  return Simulation.start([{ nature: "honest", steps: 1, ...character, more: keys }], 1, passes);
}

async function night(...args: Parameters<typeof start>) {
  const simulation = await start(...args);
  simulation.settle();
  expect(foldEvents(simulation.log)).toEqual(simulation.run);
  return viewOf(simulation).at(-1);
}

/** A pass that got somewhere ends with "!". */
const story = ({ passes }) =>
  passes.map(({ cause, mode, outcome }) => `${cause ?? mode}${outcome === "accepted" ? "!" : ""}`).join(" ");

test("the rescues come in order, and progress goes back to the loop's own agent", async () => {
  const loop = await night({ steps: 2, worksIf: (work, { changes }) => changes > 0 || whenRescued(work) });
  expect([loop.reason, story(loop)]).toEqual(["landed", "build build replan build build rescue! build!"]);
  expect(loop.passes.slice(-2)).toMatchObject([
    { agent: "codex (strong)", why: "as a rescue after 4 passes without progress (step 2 of onStuck)" },
    { agent: "claude", why: undefined },
  ]);
});

test("a loop that gets stuck again starts from the first step again", async () => {
  const loop = await night({ steps: 2, worksIf: whenRescued }, { limits: { stuckAfter: 1 } });
  expect(story(loop)).toBe("build replan build rescue! build replan build rescue!");
});

test("a loop that no rescue helps stops, says what was tried, and starts over when it is resumed", async () => {
  const simulation = await start({ nature: "idle" });
  simulation.settle();
  expect(viewOf(simulation)[0]).toMatchObject({
    reason: "stuck",
    detail: "Nothing changed in passes 1, 2, 4, 5, 6 and 7. No rescue helped: a new plan, then codex (strong).",
  });
  simulation.person.resume();
  simulation.settle();
  const once = "build build replan build build rescue rescue";
  expect(story(viewOf(simulation)[0])).toBe(`${once} ${once}`);
});

test("rescues stay within the cap of passes", async () => {
  const loop = await night({ nature: "idle" }, {}, 4);
  expect([loop.reason, story(loop)]).toEqual(["pass-limit", "build build replan build"]);
});

test("a rescue that is added to the manifest of a stuck loop is tried at once", async () => {
  const simulation = await start({ worksIf: whenRescued }, { onStuck: [] });
  simulation.settle();
  const { run } = await start({}, { onStuck: [STRONG] });
  simulation.record({ type: "amended", spec: run.spec });
  simulation.settle();
  expect(story(viewOf(simulation)[0])).toBe("build build rescue!");
});

test("a task is parked only once every rescue has failed, and the next has the loop's own agent", async () => {
  const worksIf = ({ task }) => task.id !== "t0";
  const loop = await night({ steps: 2, plan: "whole", worksIf }, { limits: { stuckAfter: 1 } });
  expect([story(loop), loop.plan.parked.length]).toEqual(["build replan build rescue build!", 1]);
});

test("a planner that keeps putting new tasks first does not keep the next rescue away", async () => {
  const simulation = await start({ plan: "whole", worksIf: whenRescued }, { limits: { stuckAfter: 1 } });
  const { world } = simulation;
  const read = world.planEvent.bind(world);
  world.planEvent = (run, loop, step) => {
    const event = read(run, loop, step);
    if (event.plan.next) event.plan.next.id += loop.passes.filter(({ mode }) => mode === "plan").length;
    return event;
  };
  simulation.settle();
  expect(story(viewOf(simulation)[0])).toBe("build replan build rescue!");
});

test("the loop of one task of a split plan is rescued too", async () => {
  const loop = await night({ plan: "split", worksIf: whenRescued }, { limits: { stuckAfter: 1 } });
  expect([loop.name, loop.reason, story(loop)]).toEqual(["loop-0-t0", "landed", "build replan build rescue!"]);
});

test("work that cannot land gets the stronger agent, and no new plan", async () => {
  const loop = await night({ nature: "hopeless", worksIf: ({ mode }) => mode === "build" }, {}, 5);
  expect([loop.reason, story(loop)]).toEqual(["merge-failed", "build! resolve resolve rescue rescue"]);
});

test.each([
  ["start", "plan build! build! audit build! build! audit build!"],
  ["each-task", "plan build! plan build! audit plan build! plan build! audit plan build!"],
])("`planner.every` goes over the work as it goes, with a planner at %s", async (when, passes) => {
  const loop = await night({ steps: 5, plan: "whole" }, { planner: { when, every: 2 } });
  expect([loop.reason, story(loop)]).toEqual(["landed", passes]);
});

test("an audit in the middle of a task keeps the task's plan, and the count of passes without progress", async () => {
  const planner = { when: "each-task", every: 1 };
  const loop = await night({ plan: "whole", worksIf: whenRescued }, { planner, onStuck: [STRONG] });
  expect(story(loop)).toBe("plan build audit build rescue!");
});

test("a rescuer's provider is needed only while it is at work", async () => {
  const simulation = await start({ nature: "idle" }, { onStuck: [STRONG] });
  const loop = simulation.run.loops.get("loop-0");
  expect(specInUse(loop).onStuck).toBeUndefined();
  simulation.settle(() => loop.passes.length === 2);
  expect(specInUse(loop).onStuck).toMatchObject([{ agent: { kind: "codex" } }]);
});

test("a step takes from the loop whichever of agent and prompt it leaves out", async () => {
  const more = { agent: { kind: "codex", args: ["-v"] }, onStuck: [{ prompt: "Think." }, { agent: { model: "big" } }] };
  const [spec] = (await start({}, more)).run.spec.loops;
  expect([1, 2].map((step) => agentForPass(spec, { mode: "build", cause: { kind: "rescue", step } }))).toEqual([
    { agent: { kind: "codex", args: ["-v"] }, prompt: "Think." },
    { agent: { kind: "codex", args: ["-v"], model: "big" }, prompt: "Work." },
  ]);
});
