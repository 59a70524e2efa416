// What loops build on, and what becomes of them, as their pull requests are opened, merged and closed.
import { afterLook, mainOf, resumeEvents, reviewPrompt } from "@loopyard/core";
import { expect, test } from "vitest";
import { newStory, resultOf } from "../../test/story.ts";
import { inOrderOfEvents, pullEvent } from "./look.ts";

async function start(loops, merge = {}) {
  const story = await newStory({ merge: { via: "pull-request", follow: "1h", ...merge }, loops });
  const { run, tell } = story;
  const stepOf = (name: string) => run.decide().steps.get(name);
  const writes = () =>
    run.decide().writes.map(({ loop, write }) => `${loop.name} ${write.kind} ${write.base ?? ""}`.trim());
  const passGate = (loop: string) =>
    story.gate({ kind: "passed", loop, commit: run.loop(loop).head.commit, main: mainOf(run.facts), checks: [] }, [
      resultOf(`${loop}#1`, "green"),
    ]);
  let pulls = 0;
  /** Has the forge show the loop's offer. */
  const show = (loop: string, base = "main") => {
    const { offer, pull = { number: ++pulls, url: "url", state: "open", draft: false, base } } =
      run.loop(loop).proposal;
    tell({ type: "push-ended", loop, commit: offer.commit, moved: [] });
    const written = { status: offer.verdict, description: offer.verdict, base, draft: false };
    tell({ type: "forge-written", loop, written, pull, offer: offer.verdict });
  };
  const showDraft = (loop: string) => {
    const { commit } = run.loop(loop).head;
    const pull = { number: ++pulls, url: "url", state: "open", draft: true, base: "main" };
    tell({ type: "push-ended", loop, commit, moved: [] });
    tell({ type: "forge-written", loop, written: { base: "main", draft: true }, pull });
  };
  const propose = async (loop: string, base?: string) => {
    await story.baseline(loop);
    await story.pass(loop);
    await passGate(loop);
    show(loop, base);
  };
  const see = (loop: string, change: object, isBaseGone = false) =>
    tell(
      pullEvent(
        run.facts,
        run.loop(loop),
        { ...run.loop(loop).proposal.pull, mergeCommit: `merged-${loop}`, ...change },
        isBaseGone,
      ),
    );
  const viewOf = (name: string) => run.view().loops.find((loop) => loop.name === name);
  return { ...story, stepOf, writes, passGate, show, showDraft, propose, see, viewOf };
}

const STACK = [{ name: "a" }, { name: "b", after: ["a"] }];
const ON_A = "loopyard/run-1/a";

test("a stacked loop starts once the request before it is open, and is gated with main and that loop's checks", async () => {
  const story = await start(STACK);
  await story.baseline("a");
  await story.pass("a");
  await story.passGate("a");
  expect([story.stepOf("b").kind, story.writes()]).toEqual(["await-loops", ["a push"]]);
  story.show("a");
  story.tell({ type: "upstream-moved", heads: ["today"] });
  expect(await story.nextOrder("b")).toMatchObject({ tip: "a-1", upstream: [] });
  await story.baseline("b");
  await story.pass("b");
  expect(await story.nextOrder(null)).toMatchObject({
    tip: "a-1",
    upstream: ["today"],
    proposal: { stackedOn: ON_A },
    required: [{ summary: { id: "a#1" } }],
  });
  expect(story.run.facts.tip).toBe("base");
});

test("a loop after two open requests needs both, and goes to main", async () => {
  const story = await start([{ name: "a" }, { name: "b" }, { name: "c", after: ["a", "b"] }]);
  for (const loop of ["a", "b"]) await story.propose(loop);
  expect(await story.nextOrder("c")).toMatchObject({
    tip: "a-1",
    upstream: ["b-1", "base"],
    onConflict: expect.stringContaining("a, b and main"),
  });
  await story.baseline("c");
  await story.pass("c");
  expect((await story.nextOrder(null)).proposal.stackedOn).toBeUndefined();
});

test("a request that is merged into the one before it is on main only once that one is", async () => {
  const story = await start(STACK);
  await story.propose("a");
  await story.propose("b", ON_A);
  story.see("b", { state: "merged" });
  expect(story.viewOf("b")).toMatchObject({ published: false, detail: expect.stringContaining(`merged into ${ON_A}`) });
  expect(story.run.view().landedCommit).toBeNull();
  story.see("a", { state: "merged" });
  expect(story.viewOf("b")).toMatchObject({ published: true, landedCommit: "merged-a" });
});

test("a request is retargeted as soon as its base is merged, and replaced only if the forge closed it", async () => {
  for (const isBaseGone of [true, false]) {
    const story = await start(STACK);
    await story.propose("a");
    await story.propose("b", ON_A);
    story.see("a", { state: "merged" });
    expect(story.writes()).toEqual(["b retarget main"]);
    story.see("b", { state: "closed" }, isBaseGone);
    expect(story.stepOf("b")).toMatchObject(isBaseGone ? { kind: "baseline" } : { reason: "closed" });
    expect(story.writes()).toEqual([]);
  }
});

test("a closed request stops the loops on it, and a merge ends a round that is in hand", async () => {
  const story = await start([...STACK, { name: "c" }]);
  for (const loop of ["a", "c"]) await story.propose(loop);
  story.see("a", { state: "closed" });
  expect(story.stepOf("b")).toMatchObject({ reason: "dependency" });
  story.tell({
    type: "feedback-heard",
    loop: "c",
    feedback: [{ id: "1", kind: "review", from: "writer", text: "No." }],
  });
  story.see("c", { state: "merged" });
  story.tell({ type: "mirrored", loops: ["a", "c"].map((name) => ({ name, ticket: 2 })) });
  expect([story.stepOf("c").reason, story.run.decide().state]).toEqual(["landed", "finished"]);
});

test("feedback buys a pass though the checks are green, within the loop's caps, and nothing unjudged is pushed", async () => {
  const story = await start([{ name: "a", limits: { passes: 2 } }], { drafts: true });
  await story.propose("a");
  story.tell({
    type: "feedback-heard",
    loop: "a",
    feedback: [{ id: "1", kind: "review", from: "writer", text: "No." }],
  });
  await story.baseline("a", [resultOf("a#1", "green")], "a-1");
  expect(await story.nextOrder("a")).toMatchObject({ mode: "build", feedback: [{ text: "No." }] });
  await story.pass("a", [resultOf("a#1", "red")]);
  expect([story.stepOf("a").reason, story.writes()]).toEqual(["pass-limit", ["a comment"]]);
});

test("with drafts, a loop that stops has its work pushed before the run finishes, unless it was killed", async () => {
  const story = await start([{ name: "a", limits: { passes: 1 } }, { name: "b" }], { drafts: true });
  for (const loop of ["a", "b"]) {
    await story.baseline(loop);
    await story.pass(loop, [resultOf(`${loop}#1`, "red")]);
  }
  story.tell({ type: "halted", loops: ["b"], halt: { reason: "killed", message: "It was killed." } });
  story.tell({ type: "mirrored", loops: ["a", "b"].map((name) => ({ name, ticket: 2 })) });
  expect([story.writes(), story.run.decide().state]).toEqual([["a push"], "running"]);
  story.tell({ type: "work-refused", loop: "a", message: "No drafts here." });
  expect([story.viewOf("a").warnings, story.run.decide().state]).toEqual([
    [expect.stringContaining("No drafts here.")],
    "finished",
  ]);
});

test("only the winner of a race gets a pull request, and a pause holds it", async () => {
  const story = await start([{ name: "r", race: 2 }]);
  await story.baseline("r-2");
  await story.pass("r-2");
  await story.passGate("r-2");
  expect([story.stepOf("r-1").reason, story.writes()]).toEqual(["outraced", ["r-2 push"]]);
  story.tell({ type: "paused", loops: ["r-2"] });
  expect(story.writes()).toEqual([]);
  story.show("r-2");
  expect(story.run.view().races[0].detail).toBe(
    "r-2 won. It passed the gate, and its pull request #1 was open when last seen.",
  );
});

const review = (id: string, text: string) => ({
  type: "feedback-heard",
  loop: "a",
  feedback: [{ id, kind: "review", from: "writer", text }],
});

test("requests that were merged between two looks are taken in the order of their merges", async () => {
  for (const [mergedAt, published] of [
    [1, true],
    [2, false],
    [3, false],
  ]) {
    const story = await start(STACK);
    await story.propose("a");
    await story.propose("b", ON_A);
    const seen = Object.entries({ a: { mergedAt: 2 }, b: { mergedAt } });
    for (const [name] of inOrderOfEvents(seen)) story.see(name, { state: "merged" });
    expect(story.viewOf("b").published).toBe(published);
  }
});

test("a merge that leaves work out, or is of a draft, says so", async () => {
  const story = await start([{ name: "a" }, { name: "b" }, { name: "c", limits: { passes: 1 } }]);
  for (const loop of ["a", "b"]) await story.propose(loop);
  story.tell(review("1", "No."));
  await story.baseline("a", [resultOf("a#1", "green")], "a-1");
  await story.pass("a");
  await story.baseline("c");
  await story.pass("c", [resultOf("c#1", "red")]);
  story.showDraft("c");
  for (const loop of ["a", "b", "c"]) story.see(loop, { state: "merged" });
  expect(["a", "b", "c"].map((loop) => story.viewOf(loop).detail)).toEqual([
    "It landed on main, as pull request #1. The loop's later work was not part of that merge, and is on loopyard/run-1/a.",
    "It landed on main, as pull request #2.",
    "It landed on main, as pull request #3. A person merged its draft, which had not passed the gate.",
  ]);
});

test("no draft is opened for a trial, or with the commits of a request that was closed", async () => {
  const story = await start([...STACK, { name: "c" }], { drafts: true });
  story.tell({ type: "attended", trialPasses: 1 });
  await story.propose("a");
  for (const loop of ["b", "c"]) {
    await story.baseline(loop);
    await story.pass(loop, [resultOf(`${loop}#1`, loop === "b" ? "green" : "red")]);
  }
  story.see("a", { state: "closed" });
  expect([story.stepOf("b").reason, story.stepOf("c").reason, story.writes()]).toEqual([
    "dependency",
    "pass-limit",
    [],
  ]);
});

test("a draft that a person has marked as ready gets no more work that failed", async () => {
  for (const draft of [true, false]) {
    const story = await start([{ name: "a", limits: { passes: 1 } }], { drafts: true });
    await story.baseline("a");
    await story.pass("a", [resultOf("a#1", "red")]);
    story.showDraft("a");
    if (!draft) story.see("a", { draft });
    story.tell({ type: "resumed", loops: ["a"], revive: true, raise: { passes: 1 } });
    await story.pass("a", [resultOf("a#1", "red")]);
    expect(story.writes()).toEqual(draft ? ["a push"] : []);
  }
});

test("the command that is offered for unanswered feedback buys a round, whose reviewers know all that was asked", async () => {
  const story = await start([{ name: "a" }], { rounds: 1 });
  const { run } = story;
  await story.propose("a");
  story.tell(review("1", "Rename it."));
  await story.baseline("a", [resultOf("a#1", "green")], "a-1");
  await story.pass("a");
  await story.passGate("a");
  story.show("a");
  const look = () => story.tell(afterLook(run.facts, run.loop("a"), review("2", "Log it too.").feedback, 0));
  look();
  expect(run.view().attention).toMatchObject([{ kind: "feedback", commands: ["loopyard resume a"] }]);

  const resume = (named?) => resumeEvents(run.facts, run.decide(), run.spend, { named }).events.forEach(story.tell);
  resume();
  expect(story.stepOf("a").kind).toBe("done");
  resume([run.loop("a")]);
  look();
  expect(story.viewOf("a").detail).toContain("round 2 of 2");
  await story.baseline("a", [resultOf("a#1", "green")], "a-2");
  const { feedback, asked } = await story.nextOrder("a");
  expect(feedback).toMatchObject([{ text: "Log it too." }]);
  expect(reviewPrompt({ condition: "Nothing else.", base: "base", asked })).toContain("Rename it.\n\nLog it too.");
});
