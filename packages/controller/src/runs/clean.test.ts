import { existsSync, renameSync, rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { commitFiles, sh } from "../../../git/test/helpers.ts";
import { startRun } from "../../test/repository.ts";
import { giveUp, salvage } from "../work/deliver.ts";
import { changesOf } from "./changes.ts";
import { wantedBeforeClean } from "./clean.ts";

const B = "loopyard/run-1/b";
const KEPT_B = `Kept the branch ${B}, which has commits that are not on main.`;
const OWN_REFS = "git for-each-ref --format='%(refname)' refs/heads/loopyard refs/loopyard";

/** a lands, and b is killed with a commit of its own. */
async function withStoppedLoop(options = {}, meanwhile = (_yard: object): unknown => {}) {
  const yard = await startRun(options);
  await yard.land("a");
  await meanwhile(yard);
  await yard.work("b");
  await yard.kill("b");
  return { ...yard, head: yard.run.loop("b").head.commit };
}

function commandIn(message: string) {
  return /`(git .*?)`/.exec(message)[1];
}

test("the work of every pass that was cut short stays", async () => {
  const { context, run, repo, user, order, carryOut, kill, clean } = await startRun();
  await carryOut(await order("a"));
  for (const name of ["1", "2", "3", "4"]) {
    const { head, token } = await order("a");
    const commit = await commitFiles(repo, head.commit, { [name]: "" });
    await salvage(context, run, token, { loop: "a", commit, filesChanged: 1 });
  }
  await kill();
  await clean();
  expect(user(OWN_REFS).match(/pass-\d/g)).toEqual(["pass-1", "pass-2", "pass-3", "pass-4"]);
});

test("what is on the target goes, with the rolled-back passes, and the rest stays", async () => {
  const { run, user, repo, head, clean } = await withStoppedLoop();
  user("git update-ref refs/loopyard/run-1/b/pass-9 main~");
  expect(await clean()).toBe(`Cleaned 1 run: run-1.\n${KEPT_B}`);
  expect(user(`${OWN_REFS}; git rev-parse ${B}`)).toBe(`refs/heads/${B}\n${head}`);
  expect(existsSync(repo.dir)).toBe(false);
  expect(await changesOf(run, "a")).toMatchObject({ filesChanged: 1, files: [{ path: "a.txt", status: "added" }] });
});

test("a run whose repository has moved is kept until it is back", async () => {
  const { root, user, repo, head, clean } = await withStoppedLoop({}, ({ root }) => renameSync(root, `${root} 2`));
  expect(await clean()).toMatch(/^No run was cleaned.\nKept run-1: .*my project is not a folder.*\n.*move it back/);
  await expect(clean({ runId: "run-1" })).rejects.toThrow("Kept run-1");
  expect(await repo.has(head)).toBe(true);
  renameSync(`${root} 2`, root);
  expect(await clean()).toContain(`Copied the branch ${B} to your repository`);
  expect(user(`git rev-parse ${B}`)).toBe(head);
});

test("only --force, with the run's name, cleans a run whose repository is gone", async () => {
  const { root, repo, clean } = await withStoppedLoop();
  rmSync(root, { recursive: true });
  await expect(clean({ force: true })).rejects.toThrow("needs --run");
  expect(await clean({ runId: "run-1", force: true })).toContain("Deleted work of run-1 that was not seen");
  expect(existsSync(repo.dir)).toBe(false);
});

test.each([
  ["is checked out", `git switch -qc ${B}`],
  ["has other commits", `git switch -qc ${B}; git commit -q --allow-empty -m Mine; git switch -q main`],
])("a run whose loop's branch %s is kept, until the user has run the command", async (why, takeOver) => {
  const { user, head, clean } = await withStoppedLoop({}, ({ user }) => user(takeOver));
  const refusal = await clean();
  expect(refusal).toMatch(new RegExp(`Kept run-1: the branch ${B} lacks some of the run's work.*${why}`));
  sh("/", commandIn(refusal));
  expect(await clean()).toContain("Cleaned 1 run");
  expect(user(`git rev-parse ${B}`)).toBe(head);
});

test("a branch with the user's commit on top stays, and so does one that is checked out", async () => {
  const { root, user, clean } = await withStoppedLoop();
  user(`git switch -q ${B}; git commit -q --allow-empty -m Mine; git switch -q loopyard/run-1/a`);
  expect(await clean()).toContain(`${KEPT_B}\nKept the branch loopyard/run-1/a, which is checked out in ${root}.`);
  expect(user(`git log -1 --format=%s ${B}`)).toBe("Mine");
});

test("a branch that the user renamed is not made again", async () => {
  const { user, clean } = await withStoppedLoop();
  user(`git branch -m ${B} mine`);
  expect([await clean(), user(OWN_REFS)]).toEqual(["Cleaned 1 run: run-1.", ""]);
});

test("a result that was published, reset away and purged comes back on its loops' branches only", async () => {
  const { user, settle, clean } = await startRun();
  await settle();
  user(
    "git reset -q --hard HEAD~2; git branch -qD loopyard/run-1/a; git reflog expire --expire=now --all; git gc -q --prune=now",
  );
  expect(await clean()).toContain("Copied the branch loopyard/run-1/a");
  expect(user(`${OWN_REFS}; git log -1 --format=%s`)).toBe(`refs/heads/loopyard/run-1/a\nrefs/heads/${B}\nSecret`);
});

test.each(["url", "pushed"])("%s: a stopped loop keeps its run until the client has seen its work", async (kind) => {
  const { context, clean } = await withStoppedLoop({ kind });
  await expect(clean({ runId: "run-1" })).rejects.toThrow(/not seen in your repository.*loopyard pull run-1/);
  const [{ commits }] = await wantedBeforeClean(context, undefined);
  expect(await clean({ copied: commits })).toBe("Cleaned 1 run: run-1.");
});

test("at a URL, a result counts only while the branch has it", async () => {
  const { there, settle, clean } = await startRun({ kind: "url" });
  await settle();
  const landed = there("git rev-parse main; git update-ref refs/heads/main main~");
  expect(await clean()).toContain("Kept run-1");
  there(`git update-ref refs/heads/main ${landed}`);
  expect(await clean()).toBe("Cleaned 1 run: run-1.");
});

test("LFS content that the repository has lost is copied again", async () => {
  const { user, repo, clean } = await withStoppedLoop();
  const content = sh(repo.dir, "echo large | git hash-object -w --stdin");
  const pointer = (await repo.keepInLfs([content])).get(content);
  await repo.updateRefs([{ ref: `refs/heads/${B}`, to: await commitFiles(repo, B, { "large.bin": pointer }) }]);
  user(`git fetch -q '${repo.dir}' ${B}:${B}`);
  await clean();
  expect(user("cat .git/lfs/objects/*/*/*")).toBe("large");
});

test("a run is kept while a worker may have a pass's work on its disk alone", async () => {
  const { context, run, order, carryOut, kill, clean } = await startRun();
  await carryOut(await order("a"));
  await giveUp(context, run, (await order("a")).token);
  await kill();
  const timeout = vi.spyOn(AbortSignal, "timeout").mockImplementation(() => AbortSignal.abort());
  onTestFinished(() => timeout.mockRestore());
  const beat = (unreported: string[]) => context.roster.beat("w", { attempts: [], runs: [], unreported });

  expect(await clean()).toContain("pass 1 of a was cut short, and w has not sent that pass's work to the controller");
  beat(["run-1"]);
  expect(await clean()).toContain("Kept run-1");
  beat([]);
  expect(await clean()).toContain("Cleaned 1 run");
});
