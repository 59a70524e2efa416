// Whole nights with plans, approvals and a person who meddles, over the same unreliable network as in decide.test.ts.
import fc from "fast-check";
import { expect, test } from "vitest";
import { ACTIONS } from "../../../test/simulation/person.ts";
import { MOVES, Simulation } from "../../../test/simulation/simulation.ts";
import { NATURES } from "../../../test/simulation/world.ts";
import { foldEvents, runView, searchSentence } from "../index.ts";

const PASS_CAP = 9;
const WEIGHTS = { claim: 40, deliver: 40, tick: 25, approve: 8, repeat: 5, resume: 3, commit: 2, drop: 2, pause: 2 };

const character = fc.record({
  nature: fc.constantFrom("honest", "honest", "honest", ...NATURES),
  steps: fc.integer({ min: 1, max: 3 }),
  after: fc.option(fc.nat(), { nil: undefined, freq: 2 }),
  plan: fc.constantFrom(undefined, undefined, "whole", "split"),
  approve: fc.constantFrom(false, false, true),
});
const rescued = character.map((each) => ({
  ...each,
  worksIf: ({ cause }) => cause?.kind === "rescue",
  more: { onStuck: ["replan", { agent: "codex" }], limits: { stuckAfter: 1 } },
}));
const searching = fc
  .tuple(character, fc.array(fc.integer({ min: 90, max: 105 }), { maxLength: PASS_CAP }))
  .map(([each, search]) => ({ ...each, steps: each.steps - 1, plan: undefined, search }));
const characters = fc
  .array(fc.oneof(character, character, character, rescued, searching), { minLength: 1, maxLength: 4 })
  .map((cast) =>
    cast.map((each, at) => ({ ...each, after: at && each.after !== undefined ? each.after % at : undefined })),
  );
const kinds = [...MOVES, ...ACTIONS].map((kind) => ({ arbitrary: fc.constant(kind), weight: WEIGHTS[kind] ?? 1 }));
const moves = fc.array(fc.record({ kind: fc.oneof(...kinds), pick: fc.nat(999) }), { maxLength: 300, size: "max" });

function watchPromises(simulation, seen: Set<string>) {
  let landedBefore = new Set();
  simulation.onEvent = (event) => {
    const { run, world, person, killed } = simulation;
    const loops = [...run.loops.values()];
    const [onTip, onBranch] = [world.historyOf(run.tip), world.historyOf(world.branch)];
    const landing = loops.filter(({ name, gate }) => gate.inResult && !landedBefore.has(name));
    const needsApproval = ({ spec }) => spec.checks.some(({ kind }) => kind === "approve");
    const broken = {
      "a dropped commit came back": [...onTip, ...onBranch].some((each) => person.dropped.has(each)),
      "the facts and the tip disagree": loops.some(({ name, gate }) => Boolean(gate.inResult) !== onTip.includes(name)),
      "a loop is called seen too early": loops.some(({ name, gate }) => gate.seen && !onBranch.includes(name)),
      "a killed loop landed": landing.some(({ name }) => killed.has(name)),
      "a paused loop landed": landing.some(({ person }) => person.paused === "by-name"),
      "a blocked loop landed": landing.some(({ halt }) => halt),
      "an unapproved commit landed": landing.some(
        (loop) => needsApproval(loop) && !person.approved.has(loop.head.commit),
      ),
      "a loop landed on an old check's word": landing.some(
        ({ head, spec }) => head.checks[0].label !== spec.checks[0].run,
      ),
      "a search landed before its end": landing.some(
        ({ spec, searchEnd }) => spec.checks[1]?.keepImproving && !searchEnd,
      ),
      "a pass past the cap": loops.some(({ caps }) => caps.passesUsed > PASS_CAP),
      "a cleaned run went on": run.cleaned && simulation.decide().state !== "finished",
    };
    for (const [what, happened] of Object.entries(broken)) if (happened) throw new Error(what);
    landedBefore = new Set(loops.filter(({ gate }) => gate.inResult).map(({ name }) => name));
    seen.add(event.type).add(event.attempt?.work.cause?.kind).add(event.end?.result?.outcome);
    for (const { searchEnd } of landing) seen.add(searchEnd);
    for (const key of ["removed", "returned", "changed"]) if (event[key]?.length) seen.add(key);
    for (const key of ["cancelGate", "withRun"]) if (event[key]) seen.add(key);
  };
}

test("whatever a person does, and when, their word stands and the run ends", async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(characters, moves, async (cast, play) => {
    const simulation = await Simulation.start(cast, 3, PASS_CAP);
    watchPromises(simulation, seen);
    for (const move of play) simulation.play(move);
    const paused = [...simulation.run.loops.values()].filter(({ person }) => person.paused).map(({ name }) => name);
    simulation.record(paused.length > 0 && { type: "resumed", loops: paused, revive: false, raise: {} });
    simulation.settle();
    simulation.reconcile();

    const { run, log, world } = simulation;
    const decision = simulation.decide();
    const view = runView(run, decision, { now: 0, spend: { totalUsd: 0, byLoop: {} }, activityOf: () => undefined });
    for (const { name, reason, detail, landedCommit, score } of view.loops) {
      const landed = ["It landed on main.", searchSentence(score)].join(" ").trim();
      if (landedCommit) expect(detail === landed).toBe(world.historyOf(world.branch).includes(name));
      // Each ending is stored, so that no later policy can start the loop again.
      if (reason !== "dependency") expect(run.loops.get(name).phase).toMatchObject({ kind: "ended", end: { reason } });
    }
    expect(foldEvents(log)).toEqual(run);
  });
  await fc.assert(property, { seed: 13, numRuns: 150 });

  const rare = ["removed", "returned", "changed", "cancelGate", "withRun", "rejected", "parts-added", "cleaned"];
  expect([...seen]).toEqual(expect.arrayContaining([...rare, "replan", "rescue", "dropped", "plateau"]));
});
