import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Store } from "@loopyard/store";
import { afterAll, expect, test } from "vitest";
import { specOf } from "../../../core/test/specs.ts";
import { tempDir } from "../../../git/test/helpers.ts";
import { startRedis } from "../../../store/test/redis.ts";
import { wasTaken } from "../forge/issues.ts";
import { splitPlan } from "../reconcile/plans.ts";
import { heartbeat } from "../work/heartbeat.ts";
import { handOnNotes, keepNotes, withPastDecisions } from "./memory.ts";
import { RunFiles } from "./run-files.ts";
import { Runs } from "./runs.ts";

const server = await startRedis();
const redis = server.connect();
const store = await Store.connect(server.socket, { warn() {} });
afterAll(() => store.close().then(server.stop));

const spec = await specOf({ schedule: "@daily", loops: [{ name: "a" }] });
const accountOf = (runId: string) => ({ runId, loop: "a", pool: "a", attempt: "first", caps: { runUsd: 1 } });
const COST = { usd: 0.25, tokens: 10 };

/** A home with a run that has spent some money, had its work rejected, and been cleaned. */
async function homeWithCleanedRun() {
  const [home, installation] = [tempDir(), randomUUID()];
  const state = await store.open(installation);
  const restart = async () => {
    const runs = new Runs(state, home);
    await runs.load();
    return { home, state, runs };
  };
  const context = await restart();
  const run = await context.runs.create({ type: "created", id: "run-1", key: "key", spec, base: "base", at: 0 });
  const account = accountOf(run.id);
  await state.ledger.settle(account, (await state.ledger.reserve(account, COST)).id, COST);
  await state.ledger.close(run.id, account.attempt);
  await run.refreshSpend();
  await run.files.write("a", "notes.md", "learnt");
  await run.note({ type: "rejected", loop: "a", commit: "c", text: "No." });
  await run.note({ type: "halted", loops: ["a"], halt: { reason: "killed", message: "Killed." } });
  await run.storePhases();
  await keepNotes(context, run);
  await run.note({ type: "cleaned" });
  const before = { view: run.view(), summaries: context.runs.summaries() };
  await context.runs.moveToArchive(run);
  return { home, state, run, before, restart, prefix: `loopyard:${installation}` };
}

test("an archived run leaves Redis, is not replayed at a start, and reads as it did", async () => {
  const { home, before, restart, prefix } = await homeWithCleanedRun();
  expect(await redis.keys(`${prefix}:*run-1*`)).toEqual([]);
  const { runs } = await restart();
  expect([runs.current(), runs.summaries()]).toEqual([[], before.summaries]);
  expect([runs.get("run-1").view(), before.view.spendUsd]).toEqual([before.view, 0.25]);
  const file = join(home, "archive/run-1.json");
  expect(JSON.parse(readFileSync(file, "utf8")).ledger.charges).toMatchObject([{ nanoUsd: "250000000" }]);

  // As a release with another shape of summary would find it.
  await redis.hset(`${prefix}:archived`, "run-1", JSON.stringify({ key: "key", summary: {} }));
  expect((await restart()).runs.summaries()).toEqual(before.summaries);
  rmSync(file);
  await expect(restart().then(({ runs }) => runs.get("run-1"))).rejects.toThrow("archive is gone");
});

test("an archived run takes a late event, and no more spending", async () => {
  const { state, run, restart, prefix } = await homeWithCleanedRun();
  await run.note({ type: "pulled", commit: "late" });
  expect((await restart()).runs.get("run-1").facts.pulled).toBe("late");
  expect(await state.ledger.reserve(accountOf("run-1"), COST)).toEqual({ kind: "closed" });
  expect(await redis.keys(`${prefix}:*run-1*`)).toEqual([]);
});

test("a schedule's next run has the notes and the rejections of an archived one", async () => {
  const context = await (await homeWithCleanedRun()).restart();
  await handOnNotes(context, "key", spec, new RunFiles(context.runs.dirOf("run-2")));
  const next = await context.runs.create({ type: "created", id: "run-2", key: "key", spec, base: "base", at: 0 });
  expect(await next.files.read("a", "notes.md")).toBe("learnt");
  expect(withPastDecisions(context, next, { kind: "pass", loop: "a" }).past.recent).toMatchObject([{ text: "No." }]);
});

test("the planner of a split plan gets the notes that it had in the last run", async () => {
  const context = await (await homeWithCleanedRun()).restart();
  const loop = { name: "p", plan: { file: "PLAN.md", split: true }, planner: { when: "start", prompt: "Plan." } };
  const spec = await specOf({ schedule: "@daily", loops: [loop] });
  const run = await context.runs.create({ type: "created", id: "run-2", key: "key", spec, base: "base", at: 0 });
  await run.note(await splitPlan(undefined, run.facts, run.loop("p"), "PLAN.md"));
  await run.files.write("p-plan", "notes.md", "the specs are in docs");

  const files = new RunFiles(context.runs.dirOf("run-3"));
  await handOnNotes(context, "key", spec, files);

  expect(await files.read("p-plan", "notes.md")).toBe("the specs are in docs");
});

test("notes are handed on without reading the archived runs that cannot have them", async () => {
  const { home, restart } = await homeWithCleanedRun();
  const context = await restart();
  const start = async (id: string, names: string[]) => {
    const spec = await specOf({ schedule: "@daily", loops: names.map((name) => ({ name })) });
    return context.runs.create({ type: "created", id, key: "key", spec, base: "base", at: 0 });
  };
  const uncleaned = await start("run-2", ["b", "c"]);
  await uncleaned.files.write("b", "notes.md", "still the latest");
  await uncleaned.files.write("c", "notes.md", "outdated");
  for (const [id, loop] of Object.entries({ "run-3": "c", "run-4": "c", "run-5": "d" })) {
    const run = await start(id, [loop]);
    await run.files.write(loop, "notes.md", `from ${id}`);
    await keepNotes(context, run);
    await run.note({ type: "cleaned" });
    await context.runs.moveToArchive(run);
  }
  // Reading a damaged file throws.
  for (const id of ["run-1", "run-3", "run-5"]) writeFileSync(join(home, `archive/${id}.json`), "{");

  const names = ["a", "b", "c", "new"];
  const next = await specOf({ schedule: "@daily", loops: names.map((name) => ({ name })) });
  const files = new RunFiles(context.runs.dirOf("run-6"));
  await handOnNotes(await restart(), "key", next, files);
  const notes = await Promise.all(names.map((name) => files.read(name, "notes.md")));
  expect(notes).toEqual(["learnt", "still the latest", "from run-4", ""]);
});

test("an archived run's issues stay taken, and its worker is answered, though its file cannot be read", async () => {
  const { home, restart } = await homeWithCleanedRun();
  const { runs } = await restart();
  const issue = { number: 1, url: "https://example.com/issues/1", title: "", text: "", label: "a", labelling: "7" };
  const issueSpec = { ...spec, loops: [{ ...spec.loops[0], issues: { label: "a" } }] };
  const issues = [{ name: "a-1", specName: "a", issue }];
  const created = { type: "created", id: "run-2", key: "key", spec: issueSpec, issues, base: "base", at: 0 };
  await runs.moveToArchive(await runs.create(created));
  writeFileSync(join(home, "archive/run-2.json"), "{");
  const context = { ...(await restart()), roster: { beat() {} } };

  expect(["7", "8"].map((labelling) => wasTaken(context, issue.url, labelling))).toEqual([true, false]);
  const beat = { attempts: [], runs: ["run-2"], worktrees: [{ runId: "run-2", loop: "a-1" }] };
  expect(await heartbeat(context, "worker", beat)).toMatchObject({ forget: ["run-2"] });
});

test("Redis's append-only file loses an archived run too", async () => {
  const { state } = await homeWithCleanedRun();
  const size = async () => Number(/aof_current_size:(\d+)/.exec(await redis.info("persistence"))[1]);
  const before = await size();
  await state.archive.compact();
  expect(await size()).toBeLessThan(before / 2);
});
