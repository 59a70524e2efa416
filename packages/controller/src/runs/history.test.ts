import { expect, test } from "vitest";
import { BOTH, FILES, KINDS, RESET, startRun } from "../../test/repository.ts";
import { recheckPublished, recordPull } from "./publish.ts";

const ADD = "echo new > new.txt; git add .; git commit -qm New";

test.each([
  ["local", "a reset", RESET, ""],
  ["local", "an amend", "git mv secret.txt new.txt; git commit -q --amend -m New", "new.txt\n"],
  ["local", "a rebase", `${ADD}; git rebase -q --onto HEAD~2 HEAD~`, "new.txt\n"],
  ["url", "a reset and a new commit", `${RESET}; ${ADD}`, "new.txt\n"],
  ["pushed", "a reset", RESET, ""],
])("%s: a commit of the base that %s drops stays gone", async (kind, _, rewrite, added) => {
  const { run, repo, base, user, send, there, work, settle, ends } = await startRun({ kind });
  await work("a");
  const oldHead = run.loop("a").head.commit;
  user(rewrite);
  send();
  await settle();
  expect(ends()).toEqual(BOTH);
  expect(there(`${FILES} main`)).toBe(`a.txt\nb.txt\n${added}start.txt`);
  expect(there("git rev-list --branches")).not.toContain(base);
  expect([...(await repo.listRefs("refs/replaced/a/")).values()]).toContain(oldHead);
});

test("a landing that was rebased is still landed, though a later commit edits its lines", async () => {
  const { user, land, settle, ends } = await startRun();
  await land("a");
  user("echo more >> a.txt; git commit -qam Tweak; git rebase -q --onto HEAD~3 HEAD~2");
  await settle();
  expect(ends()).toEqual(BOTH);
});

test("no pass is paid for on a branch that was deleted while the run was at rest", async () => {
  const { run, user, order, carryOut } = await startRun();
  await carryOut(await order("a"));
  user("git switch -q --detach; git branch -qD main");
  await run.note({ type: "attended" });
  expect(await order("a")).toBeUndefined();
  expect(run.facts.trouble.cause).toBe("branch");
});

test("a commit that was taken in later is dropped from a run that format 1 stored", async () => {
  const { user, work, settle, run } = await startRun({ old: true });
  user(ADD);
  await work("a");
  run.facts.branches = undefined;
  user(RESET);
  await settle();
  expect(user(`${FILES} main`)).toBe("a.txt\nb.txt\nsecret.txt\nstart.txt");
});

test.each(["local", "url"])("%s: a rewrite after the gate is caught as the result is published", async (kind) => {
  const { base, user, send, there, work, publish, settle, ends } = await startRun({ kind });
  await work("a");
  await work(null);
  user(RESET);
  send();
  await publish();
  expect(there("git log --branches=main* --branches=*-landed --format=%s")).toBe("Start");
  await settle();
  expect(ends()).toEqual(BOTH);
  expect(there("git rev-list main")).not.toContain(base);
});

test.each(KINDS)("%s: a landing that is taken off the branch is not landed again", async (kind) => {
  const { context, run, there, land, settle, ends } = await startRun({ kind });
  await land("a");
  if (kind === "pushed") await recordPull(context, run, run.facts.tip);
  there(kind === "local" ? RESET : "git update-ref refs/heads/main main~");
  await settle();
  expect(ends()).toEqual(["a removed", "b landed"]);
  expect(there(`${FILES} main`)).toBe("b.txt\nsecret.txt\nstart.txt");
});

test("a landing that was only reworded has still landed", async () => {
  const { user, land, settle, ends } = await startRun();
  await land("a");
  user("git commit -q --amend -m Reworded");
  await settle();
  expect(ends()).toEqual(BOTH);
  expect(user("git log --first-parent --format=%s")).toBe("Merge\nReworded\nSecret\nStart");
});

test("a landing that came and went while the controller was down stays gone", async () => {
  const { run, repo, user, work, settle, ends } = await startRun();
  await work("a");
  await work(null);
  user(`git fetch -q '${repo.dir}' ${run.facts.tip}; git merge -q ${run.facts.tip}; ${RESET}`);
  await settle();
  expect(ends()).toEqual(["a removed", "b landed"]);
});

test("sending a branch again, before the result is pulled, is no rewrite", async () => {
  const { run, user, send, there, land, settle } = await startRun({ kind: "pushed" });
  await land("a");
  const landing = run.facts.tip;
  user(ADD);
  send();
  await settle();
  expect(there("git rev-list main")).toContain(landing);
  expect(there(`${FILES} main`)).toBe("a.txt\nb.txt\nnew.txt\nsecret.txt\nstart.txt");
});

test("a finished run's waiting result is made again, once it is resumed", async () => {
  const { context, run, user, settle, resume } = await startRun();
  user("echo mine > a.txt");
  await settle();
  user(`rm a.txt; ${RESET}`);
  await recheckPublished(context, run);
  expect(run.view().attention).toMatchObject([{ commands: ["loopyard resume --all --run run-1"] }]);
  await resume();
  await settle();
  expect(user(`${FILES} main`)).toBe("a.txt\nb.txt\nstart.txt");
});

test("a stopped loop is moved onto the new branch when it is resumed", async () => {
  const { user, order, work, land, kill, resume } = await startRun();
  await land("a");
  await work("b");
  await kill("b");
  user("git reset -q --hard HEAD~2");
  await resume("b");
  expect(await order("b")).toMatchObject({
    kind: "baseline",
    tip: user("git rev-parse main"),
    rejoin: { replant: true },
  });
});
