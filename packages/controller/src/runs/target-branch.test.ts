// What a person does to the branch that a run lands on, where that is deleted or is not the one it started from.
import { expect, test } from "vitest";
import { sh } from "../../../git/test/helpers.ts";
import { BOTH, FILES, KINDS, RESET, startRun } from "../../test/repository.ts";

test.each(KINDS)("%s: a new merge.into gets no commit that was dropped before it was made", async (kind) => {
  const { user, send, there, work, land, settle } = await startRun({ kind, into: "night" });
  // On a server's copy, a result that nobody has pulled is not yet the user's.
  await (kind === "pushed" ? land("a") : work("a"));
  user(RESET);
  send();
  await settle();
  expect(there(`${FILES} night; git log --format=%s main`)).toBe("a.txt\nb.txt\nstart.txt\nStart");
});

test("a merge.into that holds the dropped commit is left to the user, who is given the command", async () => {
  const { run, user, land, settle, resume, ends } = await startRun({ into: "night" });
  await land("a");
  const before = user(`git rev-parse night; ${RESET}`);
  await settle();
  expect([run.view().pause.cause, user("git rev-parse night")]).toEqual(["branch", before]);
  user(run.view().attention[0].commands[0]);
  await resume();
  await settle();
  expect(ends()).toEqual(BOTH);
  expect(user(`${FILES} night`)).toBe("a.txt\nb.txt\nstart.txt");
});

test.each(["local", "url"])("%s: a target that is deleted during the gate is not made again", async (kind) => {
  const { run, root, user, there, work, order, carryOut, settle, resume, ends } = await startRun({ kind });
  await work("a");
  const gate = await order(null);
  user("git switch -q --detach");
  there("git update-ref -d refs/heads/main");
  await carryOut(gate);
  await settle();
  expect(await resume()).toContain("main has been deleted");
  expect(run.view()).toMatchObject({ state: "paused", pause: { cause: "branch" } });
  expect(there("git branch --list main")).toBe("");

  sh(root, run.view().attention[0].commands[0]);
  await resume();
  await settle();
  expect(ends()).toEqual(BOTH);
});

test("a merge.into that is deleted after the last gate is not made again", async () => {
  const { run, user, land, work, publish } = await startRun({ into: "night" });
  await land("a");
  await work("b");
  await work(null);
  user("git branch -qD night");
  await publish();
  expect(user("git branch --list night; git rev-parse loopyard/run-1-landed")).toBe(run.facts.tip);
  expect(run.view().attention.at(-1).message).toContain("night has been deleted");
});
