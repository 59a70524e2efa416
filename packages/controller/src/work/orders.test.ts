import { expect, test } from "vitest";
import { newStory, resultOf } from "../../test/story.ts";

const loops = [{ name: "a" }, { name: "b" }];
const idsOf = (verdict) => verdict.map(({ summary }) => `${summary.id} ${summary.status}`);

test("a pass's order has the head, its verdict, the notes, the steer and what the last pass printed", async () => {
  const story = await newStory({ loops });
  await story.baseline("a");
  await story.pass("a", [resultOf("a#1", "red")]);
  await story.run.files.write("a", "notes.md", "Mind the parser.");
  await story.run.files.write("a", "passes/1/outputs.json", JSON.stringify({ "a#1": "1 failed" }));
  story.tell({ type: "steered", loop: "a", text: "Use the lexer." });

  expect(await story.nextOrder("a")).toMatchObject({
    kind: "pass",
    number: 2,
    token: "next",
    head: { commit: "a-1", base: "base" },
    verdict: [resultOf("a#1", "red")],
    notes: "Mind the parser.",
    steer: "Use the lexer.",
    previous: { pass: { number: 1 }, outputs: { "a#1": "1 failed" } },
  });
});

test("a pass gets no more time than its loop has left", async () => {
  const story = await newStory({ loops: [{ name: "a", limits: { duration: "1m", passTimeout: "1h" } }] });
  await story.baseline("a");
  expect((await story.nextOrder("a")).timeoutMs).toBe(60_000);
});

test("a baseline is told what its loop has landed, since those files stay the loop's own", async () => {
  const story = await newStory({ loops: [{ name: "a", plan: { file: "PLAN.md", land: "each-task" } }] });
  story.run.loop("a").plan.landings = [{ commit: "one", onto: "base", tip: "one", tasks: [], afterPass: 0 }];
  expect(await story.nextOrder("a")).toMatchObject({ kind: "baseline", landed: [{ base: "base", head: "one" }] });
});

test("a candidate brings its verdict, and which of its checks were green before it began", async () => {
  const story = await newStory({ loops: [{ name: "a", checks: ["build", "test"] }] });
  await story.baseline("a", [resultOf("a#1", "green"), resultOf("a#2", "red")]);
  await story.pass("a", [resultOf("a#1", "green"), resultOf("a#2", "green")]);

  const { candidates, required } = await story.nextOrder(null);
  expect(candidates).toMatchObject([{ name: "a", head: "a-1", greenAtBase: ["a#1"], promised: [] }]);
  expect([idsOf(candidates[0].verdict), required]).toEqual([["a#1 green", "a#2 green"], []]);
});

test("the gate requires the last gate's results, and those of a loop that was green with nothing to land", async () => {
  const story = await newStory({ loops: [...loops, { name: "green" }] });
  await story.baseline("a");
  await story.baseline("b");
  await story.pass("a");
  await story.land("a");
  await story.baseline("green", [resultOf("green#1", "green")]);
  await story.pass("b");

  const { tip, required } = await story.nextOrder(null);
  expect([tip, idsOf(required)]).toEqual(["with-a", ["a#1 green", "green#1 green"]]);
});

test("a later loop's baseline has the scores of the last gate, and none of its other results", async () => {
  const story = await newStory({ loops });
  const score = resultOf("@merge#1", "green", { kind: "score", score: 7 });
  await story.baseline("a");
  await story.pass("a");
  await story.land("a", [score, resultOf("a#1", "green")]);
  expect(await story.nextOrder("b")).toMatchObject({
    kind: "baseline",
    tip: "with-a",
    scores: [score],
    rejoin: undefined,
  });
});

test("a loop that fails the gate rejoins with its work, and only its next pass gets the gate's failures", async () => {
  const story = await newStory({ loops: [{ name: "a" }], merge: { checks: ["lint"] } });
  const failures = [{ id: "@merge#1", problem: "lint is red" }];
  const reported = [
    { id: "@merge#1", label: "lint", tests: [{ test: "style", message: "No.", stack: "" }], leftOut: 0 },
  ];
  const stillRed = [resultOf("a#1", "green"), resultOf("@merge#1", "red")];
  await story.baseline("a");
  await story.pass("a");
  await story.gate({ kind: "at-fault", loop: "a", failures });
  await story.run.files.writeFailures({ gate: 1 }, reported);

  expect(await story.nextOrder("a")).toMatchObject({ rejoin: { head: { commit: "a-1" } }, inherited: ["@merge#1"] });
  await story.baseline("a", stillRed, "rejoined");
  expect(await story.nextOrder("a")).toMatchObject({ gateFailure: { failures }, gateFailures: reported });
  await story.pass("a", stillRed);
  expect(await story.nextOrder("a")).toMatchObject({ gateFailure: { failures }, gateFailures: [] });
});

test("the pass after a person's rejection is told why", async () => {
  const story = await newStory({ loops: [{ name: "a", checks: ["true", { approve: true }] }] });
  await story.baseline("a");
  await story.pass("a");
  story.tell({ type: "rejected", loop: "a", commit: "a-1", text: "Too clever." });
  expect(await story.nextOrder("a")).toMatchObject({ kind: "pass", rejected: "Too clever." });
});

test.each(["picked", "approved"])("a rejection is told though its commit had been %s", async (type) => {
  const story = await newStory({ loops: [{ name: "a", race: 2, pick: "person" }] });
  for (const entry of ["a-1", "a-2"]) {
    await story.baseline(entry);
    await story.pass(entry);
  }
  story.tell({ type, loop: "a-1", commit: "a-1-1" });
  story.tell({ type: "picked", loop: "a-2", commit: "a-2-1" });
  story.tell({ type: "rejected", loop: "a-1", commit: "a-1-1", text: "Too clever." });
  story.tell({ type: "halted", loops: ["a-2"], halt: { reason: "killed", message: "" } });
  expect(await story.nextOrder("a-1")).toMatchObject({ kind: "pass", rejected: "Too clever." });
});

test("a candidate whose checks were edited does not claim that its base was green", async () => {
  const story = await newStory({ loops: [{ name: "a" }] });
  const redAtBase = async () => (await story.nextOrder(null)).candidates[0].redAtBase;
  await story.baseline("a");
  await story.pass("a");
  expect(await redAtBase()).toBe(true);
  story.tell({ type: "amended", spec: story.run.facts.spec, changed: ["a"] });
  await story.baseline("a", [resultOf("a#1", "green")], "a-1");
  expect(await redAtBase()).toBe("unknown");
});
