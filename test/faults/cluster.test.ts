import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { audit } from "../chaos/audit.ts";
import { chaos } from "../chaos/chaos.ts";
import { acceptedWork, lostToClean } from "../chaos/clean.ts";
import { Cluster, until } from "../chaos/cluster.ts";
import { Person } from "../chaos/person.ts";
import { git, makeProject, startModel } from "../chaos/project.ts";
import { aftermath } from "../chaos/round.ts";
import { heldCheck } from "../support/held-check.ts";

test("one loop outlives a killed worker, a frozen one and a killed coordinator, and the audit can tell", async () => {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-test-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const calls = new EventEmitter();
  await using model = await startModel(() => new Promise((answer) => calls.emit("call", answer)));
  await using cluster = await Cluster.start(dir, { workers: 2, modelUrl: model.url });
  const gate = heldCheck("gate");
  const subject = { repo: join(dir, "repo"), runId: "repo-1", loops: ["a"], steps: 1 };
  await makeProject(subject.repo, { ...subject, gate: gate.run });
  const holder = async () => (await cluster.inHand("repo-1"))[0].holder;
  const running = async () => (await cluster.containers()).filter(({ State }) => State === "running");

  await Promise.all([once(calls, "call"), cluster.loopyard(subject.repo, "run", "--detach")]);
  const killed = await holder();
  await killed.kill();
  await until("the agent to die with its worker", async () => (await running()).length === 0);
  killed.start();

  const [answerSecond] = await once(calls, "call");
  const frozen = await holder();
  frozen.freeze();
  const [answerThird] = await once(calls, "call");
  expect(await holder()).not.toBe(frozen);
  answerSecond();
  frozen.thaw();
  answerThird();

  const judge = await gate.reached(cluster);
  const coordinator = await holder();
  await coordinator.kill();
  coordinator.start();
  await until("its judge to go", async () => (await cluster.containers()).every(({ Id }) => Id !== judge));
  await gate.answer(cluster, 0);
  await until("the run to finish", async () => (await cluster.api("/runs/repo-1")).state === "finished");

  expect(await aftermath(cluster, subject)).toEqual({ broken: [], paidPasses: 3, branchMoves: 1 });
  expect(model.requests).toHaveLength(3);
  expect(await git(subject.repo, "ls-files", "work")).toBe("work/a/pass-3");

  await git(cluster.yardRepo("repo-1"), "update-ref", "-d", "refs/loopyard/repo-1/a/pass-2");
  await git(subject.repo, "commit", "--allow-empty", "--message=Again\n\nLoopyard-Landed: a");
  expect((await audit(cluster, subject)).broken).toEqual([
    "a landed 2 times, with 1 of 1 steps.",
    "The work of a pass 2 is lost.",
  ]);

  const person = new Person(cluster, subject.repo, "repo-1");
  const note = await person.commit();
  await person.drop(note);
  await git(subject.repo, "merge", "--ff-only", note);
  await person.drop(await git(subject.repo, "rev-parse", "main~2"));
  await git(subject.repo, "checkout", "loopyard/repo-1/a", "--", "work");
  await git(subject.repo, "commit", "--message=The same work in a new commit");
  expect((await audit(cluster, subject)).broken.map((line) => line.split(",")[0])).toEqual([
    `${note} was dropped`,
    "note-1 was dropped",
    "work/a/pass-3 was dropped",
    "a landed 0 times",
    "The work of a pass 2 is lost.",
  ]);

  const accepted = await acceptedWork(cluster.yardRepo("repo-1"), "repo-1");
  await person.drop("main");
  expect(await lostToClean(subject, accepted)).toEqual([]);
  await git(subject.repo, "branch", "-D", "loopyard/repo-1/a");
  expect(await lostToClean(subject, accepted)).toEqual(["clean lost work of a in repo-1."]);
});

test("12 loops keep every promise through a short run of chaos", { timeout: 600_000 }, async () => {
  // The other faults each sit out a lease or a timeout, and have tests of their own.
  const kills = ["controller-killed", "worker-killed", "coordinator-killed", "redis-killed"];
  const only = [...kills, "commit-dropped", "landing-dropped", "commit-amended", "clean"];
  const tally = await chaos({ faults: 8, seed: 6, steps: 1, only, say: () => {} });
  expect(tally).toMatchObject({ faults: 8, broken: [] });
});
