import { noticesDue } from "@loopyard/core";
import { expect, test } from "vitest";
import { newStory } from "../../test/story.ts";

/** The notices that are due, which from then on count as sent. */
function send({ run, tell }, spend = run.spend): string[] {
  const notices = noticesDue(run.facts, run.decide(), spend);
  tell({ type: "notified", keys: notices.map(({ key }) => key) });
  return notices.map(({ event, text }) => `${event}: ${text}`);
}

async function passedTheGate() {
  const story = await newStory({ loops: [{ name: "a" }] });
  await story.baseline("a");
  await story.pass("a");
  await story.land("a");
  return story;
}

test("a landing is told once, and not before the user's branch has it", async () => {
  const story = await passedTheGate();
  expect(send(story)).toEqual([]);
  story.tell({ type: "published", publication: { kind: "published", commit: "with-a" } });
  expect(send(story)).toEqual(["landed: a landed on main."]);
  story.tell({ type: "mirrored", loops: [{ name: "a", ticket: story.run.loop("a").generation }] });
  expect(send(story)).toEqual([expect.stringMatching(/^finished: .*1 of 1 loop done/)]);
  expect(send(story)).toEqual([]);
});

test("a loop that stops again after it was resumed is told of again", async () => {
  const story = await newStory({ loops: [{ name: "a" }, { name: "b" }] });
  const block = () => story.tell({ type: "halted", loops: ["a"], halt: { reason: "blocked", message: "No key." } });
  await story.baseline("a");
  block();
  expect(send(story)).toEqual(["stopped: a stopped (blocked): No key."]);
  expect(send(story)).toEqual([]);
  story.tell({ type: "resumed", loops: ["a"], revive: true, raise: {} });
  expect(send(story)).toEqual([]);
  block();
  expect(send(story)).toEqual(["stopped: a stopped (blocked): No key."]);
});

test("each commit that waits for approval is told once", async () => {
  const story = await newStory({ loops: [{ name: "a", checks: ["true", { approve: true }] }] });
  await story.baseline("a");
  await story.pass("a");
  expect(send(story)).toEqual(["approval: a waits for approval of a-1."]);
  story.tell({ type: "rejected", loop: "a", commit: "a-1", text: "No." });
  await story.pass("a");
  expect(send(story)).toEqual(["approval: a waits for approval of a-2."]);
});

test("a budget is warned of at 80%, and again only once it has been raised", async () => {
  const story = await newStory({ budgetUsd: 100, loops: [{ name: "a", limits: { budgetUsd: 10 } }] });
  const spent = (usd: number) => send(story, { totalUsd: usd, byLoop: { a: usd } });
  expect(spent(7.99)).toEqual([]);
  expect(spent(8)).toEqual(["budget: a is past 80% of its budget: $8.00 of $10.00."]);
  expect(spent(9)).toEqual([]);
  story.tell({ type: "resumed", loops: ["a"], revive: true, raise: { budgetUsd: 20 } });
  expect(spent(16)).toEqual(["budget: a is past 80% of its budget: $16.00 of $20.00."]);
});
