import fc from "fast-check";
import { expect, test } from "vitest";
import { MOVES, Simulation } from "../../../test/simulation/simulation.ts";
import { NATURES, nameOf, PASS_CAP } from "../../../test/simulation/world.ts";
import { foldEvents } from "../index.ts";

const SETTINGS = { seed: 6, numRuns: 200 };
const WEIGHTS = { claim: 30, deliver: 20, repeat: 12, tick: 6, lose: 3, "give-up": 4 };

const characters = fc
  .array(
    fc.record({
      nature: fc.constantFrom("honest", "honest", ...NATURES),
      steps: fc.integer({ min: 1, max: 3 }),
      after: fc.option(fc.nat(), { nil: undefined, freq: 2 }),
    }),
    { minLength: 1, maxLength: 8 },
  )
  .map((cast) =>
    cast.map((each, index) => ({ ...each, after: index && each.after !== undefined ? each.after % index : undefined })),
  );
const moves = fc.array(
  fc.record({
    kind: fc.oneof(...MOVES.map((kind) => ({ arbitrary: fc.constant(kind), weight: WEIGHTS[kind] ?? 1 }))),
    pick: fc.nat(999),
  }),
  { maxLength: 250, size: "max" },
);

/** Holds after every event, whatever its order. */
function watchPromises(simulation) {
  let before = [];
  simulation.onEvent = () => {
    const { run, world, killed } = simulation;
    const loops = [...run.loops.values()];
    const onTip = world.historyOf(run.tip).filter((each) => !each.startsWith("@"));
    const broken = {
      "the tip dropped a landing": before.some((name, index) => onTip[index] !== name),
      "a loop landed twice": new Set(onTip).size < onTip.length,
      "the facts and the tip disagree": loops.some(({ name, gate }) => Boolean(gate.inResult) !== onTip.includes(name)),
      "a killed loop landed": onTip.some((name) => killed.has(name)),
      "too many passes at once": loops.filter(({ attempt }) => attempt).length > run.spec.parallel,
      "a pass past the cap": loops.some(({ caps }) => caps.passesUsed > PASS_CAP),
      "a loop started early": loops.some(
        ({ generation, spec }) => generation && spec.after.some((n) => !onTip.includes(n)),
      ),
    };
    for (const [what, happened] of Object.entries(broken)) if (happened) throw new Error(what);
    before = onTip;
  };
}

/** How a loop ends, and with how many passes, when nothing goes wrong around it. */
function fateOf(cast, killed, index) {
  const { nature, steps, after } = cast[index];
  if (killed.has(nameOf(index))) return { reason: "killed" };
  if (after !== undefined && fateOf(cast, killed, after).reason !== "landed") return { reason: "dependency", used: 0 };
  if (nature === "confesses") return { reason: "blocked", used: steps };
  if (nature === "idle") return { reason: "stuck", used: 3 };
  if (nature === "hopeless") return { reason: "merge-failed", used: PASS_CAP };
  return { reason: "landed", used: steps + (nature === "honest" ? 0 : 1) };
}

test("repeated, reordered and lost events change neither how a loop ends nor what it is charged", async () => {
  const property = fc.asyncProperty(characters, fc.integer({ min: 1, max: 8 }), moves, async (cast, parallel, play) => {
    const simulation = await Simulation.start(cast, parallel);
    watchPromises(simulation);
    for (const move of play) simulation.play(move);
    simulation.settle();

    const { run, log, killed } = simulation;
    const { steps } = simulation.decide();
    for (const [index, loop] of [...run.loops.values()].entries()) {
      const fate = { reason: steps.get(loop.name).reason, used: loop.caps.passesUsed };
      expect(fate).toMatchObject(fateOf(cast, killed, index));

      const attempts = new Map(
        log
          .filter((event) => event.type === "attempt-started" && event.loop === loop.name)
          .map(({ attempt }) => [attempt.token, attempt.work]),
      );
      const passes = [...attempts].filter(([, work]) => work.kind === "pass").map(([token]) => token);
      expect(loop.passes.map(({ token, number }) => [token, number])).toEqual(passes.map((token, n) => [token, n + 1]));
      expect(loop.passes.reduce((sum, { spendUsd }) => sum + spendUsd, loop.caps.carriedUsd)).toBe(attempts.size);
    }
    expect(foldEvents(log)).toEqual(run);
  });
  await fc.assert(property, SETTINGS);
});

const sixteen = (bad) => Array.from({ length: 16 }, (_, index) => ({ nature: bad[index] ?? "honest", steps: 1 }));
const landed = ({ run }) => [...run.loops.values()].filter((loop) => loop.gate.inResult).length;

test("16 loops that are ready together land in one gate run", async () => {
  const simulation = await Simulation.start(sixteen({}));
  simulation.settle();
  expect([landed(simulation), simulation.gates.length]).toEqual([16, 1]);
});

test("wherever one bad loop stands among 16, the other 15 land within 7 gate runs and only it is blamed", async () => {
  for (let bad = 0; bad < 16; bad++) {
    const simulation = await Simulation.start(sixteen({ [bad]: "hopeless" }));
    // The bad loop is held, so that each gate run counted is one that the others waited for.
    simulation.onEvent = () => {
      const { gate, person, name } = simulation.run.loops.get(nameOf(bad));
      if (gate.failure && !person.paused) simulation.record({ type: "paused", loops: [name] });
    };
    simulation.settle(() => simulation.decide().state === "paused");

    const blamed = [...simulation.run.loops.values()].filter(({ gate }) => gate.failure).map(({ name }) => name);
    expect([landed(simulation), blamed]).toEqual([15, [nameOf(bad)]]);
    expect(simulation.gates.length).toBeLessThanOrEqual(7);
  }
});

test("a bad loop that keeps coming back costs the other 15 no more than 10 gate runs", async () => {
  for (let bad = 0; bad < 16; bad++) {
    const simulation = await Simulation.start(sixteen({ [bad]: "hopeless" }));
    simulation.settle(() => landed(simulation) === 15);
    expect(simulation.gates.length).toBeLessThanOrEqual(10);
  }
});

test.each([
  ["before", 0],
  ["after", 1],
])("a loop found green on a base that a landing replaces %s the verdict arrives is judged again", async (_, first) => {
  const simulation = await Simulation.start([{ nature: "honest", steps: 1 }]);
  const { run, inFlight } = simulation;
  simulation.settle(() => run.merge.attempt);
  const [worker] = run.spec.loops;
  simulation.record({ type: "amended", spec: { ...run.spec, loops: [worker, { ...worker, name: "guard-0" }] } });
  simulation.play({ kind: "claim", pick: 0 });
  inFlight[1].end.head.checks[0].status = "green";

  simulation.play({ kind: "deliver", pick: first });
  expect(simulation.decide().steps.get("guard-0").kind).not.toBe("done");
  simulation.play({ kind: "deliver", pick: 0 });
  expect(simulation.decide().steps.get("guard-0").kind).toBe("baseline");
});
