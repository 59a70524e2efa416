// format-1-home.tar.br is a whole home as commit 0c5106a left it, with the repositories of its runs. It is never edited.
// To look inside: brotli -dc format-1-home.tar.br | tar -x
//
// That commit's CLI made every run in it, with shell scripts for agents, each of which pays the scripted model ten
// cents as it starts. Then `serve` and its Redis were killed with -9, during a pass. In the archive, paths, the host's
// name and the worker's id are replaced by made-up ones, and the logs of processes, the token and git's sample hooks are
// left out. `redis.json` holds Redis's keys as commands. `reports.json` holds what `report --json` of that commit said
// of each run, once the archive was unpacked under `serve --no-worker`, as it is here.
import { join } from "node:path";
import { expect, test } from "vitest";
import { DIME } from "../money/spender.ts";
import { outcomes, startYard, TestRepo, type Yard } from "../support/index.ts";
import { unpack } from "./unpack.ts";

const ARCHIVE = new URL("format-1-home.tar.br", import.meta.url);

/** What became of each run. The first three would go otherwise today, and a replay must leave them as they went. */
const RECORDED = {
  // Its agent wrote to the blocked file, with green checks.
  "confessed-1": { a: "landed: accepted" },
  "paused-at-gate-1": { a: "landed: accepted" },
  // Only `a` was resumed after Ctrl-C.
  "one-resumed-1": { a: "landed: interrupted accepted", b: "landed: interrupted accepted" },
  "parked-1": { p: "stuck: unchanged unchanged accepted" },
  // The work of its first pass was handed in after a crash.
  "salvaged-1": { a: "landed: interrupted accepted" },
  // It was amended, steered, rejected, approved and pulled, and it sent notifications.
  "guided-1": { vetted: "landed: accepted accepted", doomed: "killed: interrupted" },
  "cleaned-1": { a: "landed: accepted" },
  // An uncommitted file is in the way of its result.
  "unpublished-1": { a: "landed: accepted" },
  // Its worktree holds work that was never reported.
  "crashed-1": { a: "waiting: interrupted" },
  // Its first job is in the queue.
  "queued-1": { a: "waiting:" },
  // A trial, with `--passes 1`.
  "setup-1": { a: "pass-limit: accepted" },
  "approval-1": { a: "waiting: accepted" },
  // The gate refused it, and the pass that was to mend that was interrupted.
  "sent-back-1": { a: "paused: accepted interrupted" },
  "halted-1": { stopped: "blocked: accepted", paused: "paused: accepted" },
  "split-1": { p: "paused:", "p-walls": "landed: accepted", "p-roof": "paused: interrupted", "p-door": "paused:" },
  // Eight faults in a row paused it, while its worker could not write to its folder.
  "faults-1": { a: "paused: accepted" },
};

/** Sentences for people, which a later release may reword. */
const PROSE = ["detail", "message", "warnings", "warning", "commands"];

function without(value: unknown, keys: string[]) {
  return JSON.parse(JSON.stringify(value), (key, each) => (keys.includes(key) ? undefined : each));
}

async function runOf(yard: Yard, id: string) {
  return (await yard.api(`/runs/${id}`)).json();
}

function untilRun(yard: Yard, id: string, condition: (run) => unknown) {
  return expect.poll(async () => condition(await runOf(yard, id)), { timeout: 200_000, interval: 200 }).toBeTruthy();
}

test("each run that format 1 stored, with every kind of event, is reported as it was then", async () => {
  await using yard = await startYard();
  const { events, reports } = unpack(ARCHIVE, yard.root);
  const kinds = Object.values(events).flatMap((list) => list.map(({ type }) => type));
  expect(new Set(kinds).size).toBe(21);
  expect(Object.fromEntries(Object.keys(events).map((id) => [id, outcomes(reports[id])]))).toEqual(RECORDED);

  await yard.start(["serve", "--no-worker", "--port", "0"]).untilOutput(/http:/);

  const expectReport = async (id: string, ignored: string[]) =>
    expect
      .soft(JSON.parse((await yard.cli("report", "--json", id)).stdout), id)
      .toMatchObject(without(reports[id], ignored));
  for (const id of Object.keys(RECORDED)) if (id !== "crashed-1") await expectReport(id, PROSE);
  // The pass that the crash cut short ends only now, when it is given up.
  await untilRun(yard, "crashed-1", ({ loops }) => loops[0].passes.length > 0);
  await expectReport("crashed-1", [...PROSE, "endedAt"]);
});

test("the unfinished runs that format 1 stored go on to the end, with nothing paid for or landed twice", async () => {
  await using yard = await startYard({ model: () => DIME });
  const { reports } = unpack(ARCHIVE, yard.root);
  const repoOf = (id: string) => new TestRepo(join(yard.root, id.replace(/-1$/, "")));
  const cli = (id: string, ...args: string[]) => yard.start(args, { cwd: repoOf(id).dir });
  const heads = Object.fromEntries(Object.keys(RECORDED).map((id) => [id, repoOf(id).head()]));
  await yard.start(["serve", "--port", "0"]).untilOutput(/http:/);

  const joined = ["crashed-1", "setup-1", "approval-1", "sent-back-1", "split-1"].map((id) => cli(id, "run", "--json"));
  repoOf("unpublished-1").write({ "a.txt": null });
  for (const id of ["unpublished-1", "faults-1"]) await cli(id, "resume", "--all", "--run", id).ended;
  await cli("halted-1", "resume", "stopped", "paused", "--run", "halted-1").ended;
  await untilRun(yard, "approval-1", ({ loops }) => loops[0].awaitingApproval);
  await cli("approval-1", "approve", "a", "--run", "approval-1").ended;
  for (const { ended } of joined) expect(await ended).toMatchObject({ code: 0 });

  const endings = {
    "unpublished-1": { a: "landed: accepted" },
    "crashed-1": { a: "landed: interrupted accepted" },
    "queued-1": { a: "landed: accepted" },
    "setup-1": { a: "landed: accepted accepted" },
    "approval-1": { a: "landed: accepted" },
    "sent-back-1": { a: "landed: accepted interrupted accepted" },
    "halted-1": { stopped: "landed: accepted accepted", paused: "landed: accepted accepted" },
    "split-1": {
      p: "landed:",
      "p-walls": "landed: accepted",
      "p-roof": "landed: interrupted accepted",
      "p-door": "landed: accepted",
    },
    "faults-1": { a: "landed: accepted accepted" },
  };
  for (const id in endings) await untilRun(yard, id, ({ state, published }) => state === "finished" && published);

  expect(await (await yard.api("/runs")).json()).toHaveLength(Object.keys(RECORDED).length);
  let newPasses = 0;
  for (const id of Object.keys(RECORDED)) {
    const [run, repo] = [await runOf(yard, id), repoOf(id)];
    const passesOf = ({ loops }) => loops.flatMap(({ passes }) => passes).length;
    const landings = repo.git("log", "--format=%(trailers:key=Loopyard-Landed,valueonly)", "main").split(/\s+/);
    // The parent of a split plan made no pass, so it has no landing of its own.
    const landed = run.loops.flatMap(({ name, reason, passes }) =>
      reason === "landed" && passes.length > 0 ? name : [],
    );
    expect.soft(outcomes(run), id).toEqual(endings[id] ?? RECORDED[id]);
    expect.soft(run.spendUsd, id).toBeCloseTo(0.1 * passesOf(run));
    expect.soft(landings.filter(Boolean).sort(), id).toEqual(landed.sort());
    expect.soft(repo.git("merge-base", heads[id], "main"), id).toBe(heads[id]);
    newPasses += passesOf(run) - passesOf(reports[id]);
  }
  expect(yard.model.requests).toHaveLength(newPasses);
  expect(repoOf("crashed-1").show("draft", "refs/loopyard/crashed-1/a/pass-1")).toBe("half done");
  expect(repoOf("sent-back-1").files()).not.toContain("BROKEN");
  expect(repoOf("setup-1").files()).toContain("notes");
  expect(repoOf("halted-1").files()).toEqual(expect.arrayContaining(["notes", "outline"]));
});
