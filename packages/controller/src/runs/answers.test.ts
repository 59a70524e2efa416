import { pauseEvent, takeBackEvent } from "@loopyard/core";
import { expect, test } from "vitest";
import { newStory } from "../../test/story.ts";
import { approve } from "./control.ts";

/** A loop whose first pass waited for approval, and was rejected. */
async function rejected(more = {}) {
  const story = await newStory({ loops: [{ name: "a", checks: ["true", { approve: true }], ...more }] });
  await story.baseline("a");
  await story.pass("a");
  story.tell({ type: "rejected", loop: "a", commit: "a-1", text: "No." });
  return { ...story, loop: story.run.loop("a"), view: () => story.run.view().loops[0] };
}

test("a rejection that stopped its loop can be taken back, and is then told to nobody", async () => {
  const { tell, loop, view } = await rejected({ limits: { passes: 1 } });
  expect(view()).toMatchObject({
    reason: "pass-limit",
    rejected: { commit: "a-1" },
    passes: [{ answer: { kind: "rejected", text: "No." } }],
  });

  tell(takeBackEvent(loop));
  expect(view()).toMatchObject({ awaitingApproval: "a-1", rejected: undefined, passes: [{ answer: undefined }] });
  expect(loop.person.decisions).toEqual([]);
});

test("a rejection that the agent has answered stands, on the pass that it was of", async () => {
  const { pass, loop, view } = await rejected();
  await pass("a");
  expect(() => takeBackEvent(loop)).toThrow(
    "a has answered the rejection with a new commit, a-2. Nothing was taken back.",
  );
  expect(view()).toMatchObject({
    rejected: undefined,
    passes: [{ answer: { kind: "rejected" } }, { answer: undefined }],
  });
});

test("a paused loop still asks for its approval, and stays paused once it has it", async () => {
  const { run, tell, pass, loop, view } = await rejected();
  await pass("a");
  tell(pauseEvent(run.facts, [loop]));
  expect(view()).toMatchObject({ state: "paused", awaitingApproval: "a-2" });
  expect(run.view().attention.map(({ kind }) => kind)).toContain("approval");

  run.record = async (event) => tell(event);
  expect(await approve({}, run, "a", { secrets: {} })).toBe(
    "Approved a-2 of a. It is paused, and goes on once it is resumed.",
  );
  expect([view().state, view().awaitingApproval, run.decide().jobs]).toEqual(["paused", null, []]);
});

test("an approval lifts a pause that only the run's interruption caused", async () => {
  const { run, tell, pass } = await rejected();
  await pass("a");
  tell({ type: "paused", loops: ["a"], withRun: true });
  run.record = async (event) => tell(event);
  expect(await approve({}, run, "a", { secrets: {} })).toBe("Approved a-2 of a.");
});
