import { expect, test } from "vitest";
import { failsOnce, localRun } from "../../test/local-run.ts";
import { judgeLanding } from "../merge/landing.ts";
import { stackUp } from "../merge/stack.ts";
import { judgeLoopAndTasks, recheck } from "./recheck.ts";
import { runChecks } from "./run-checks.ts";

const task = (box: string, title: string, check = `test -e ${title}`) => `- [${box}] ${title}\n  check: \`${check}\`\n`;
const PLAN = task("x", "old") + task(" ", "new");
const DONE = task("x", "old") + task("x", "new");
const loops = (recheck = true) => [{ name: "a", plan: { file: "PLAN.md", recheck } }, { name: "b" }];

/** Judges passes of the loop "a", each on the last that was kept. */
async function passes(files, manifest = { loops: loops() }) {
  const run = await localRun(manifest, files);
  let [commit, verdict] = [run.base, []];
  return async (edits, more = {}) => {
    const next = await run.commit(edits, commit);
    const job = run.passJob("a", { head: { commit, base: run.base, checks: [] }, verdict, ...more });
    const judges = run.judgesOn();
    const judged = await judgeLoopAndTasks(job, judges, {
      commit: next,
      previous: verdict,
      editedPaths: [],
      ratchet: true,
    });
    if (judged.regressions.length === 0) [commit, verdict] = [next, judged.verdict];
    return { ...judged, tasks: judged.verdict.find(({ summary }) => summary.id === "a#tasks"), ran: judges.ran };
  };
}

test("a pass that breaks a finished task's check regresses, whoever finished the task", async () => {
  const pass = await passes({ "PLAN.md": PLAN, old: "" });
  const broken = await pass({ old: null });
  expect(broken.regressions).toEqual(['it breaks the check of the finished task "old" (test -e old)']);
  expect(broken.tasks).toMatchObject({
    summary: { status: "red" },
    failures: [{ test: "old", message: "test -e old: exit code 1" }],
  });
  expect((await pass({ "PLAN.md": DONE, new: "" })).regressions).toEqual([]);
  expect((await pass({ new: null })).regressions.join()).toContain('"new"');
});

test("a false tick is left to be refused, and is no regression", async () => {
  const pass = await passes({ "PLAN.md": PLAN, old: "" });
  expect((await pass({ "PLAN.md": DONE })).regressions).toEqual([]);
});

test("without recheck, or with no finished task that has a check, the verdict has only the loop's checks", async () => {
  const off = await passes({ "PLAN.md": PLAN, old: "" }, { loops: loops(false) });
  expect((await off({ old: null })).verdict).toHaveLength(1);
  const none = await passes({ "PLAN.md": "- [x] old\n" });
  expect((await none({ more: "" })).verdict).toHaveLength(1);
});

test("a check that is red on the base is a warning, is not tried there again, and counts once it is mended", async () => {
  const pass = await passes({ "PLAN.md": PLAN });
  const first = await pass({ one: "" });
  expect(first.tasks.summary).toMatchObject({ status: "green", warning: expect.stringContaining('"old"') });
  expect((await pass({ two: "" })).ran).toEqual([["true"], ["test -e old"]]);
  expect((await pass({ old: "" })).tasks.summary.warning).toBeUndefined();
  expect((await pass({ old: null })).regressions).toHaveLength(1);
});

test("a new plan takes no check away", async () => {
  const pass = await passes({ "PLAN.md": PLAN, old: "" });
  await pass({ "PLAN.md": DONE, new: "" });
  await pass({ "PLAN.md": "- [ ] more\n" });
  expect((await pass({ new: null })).regressions).toHaveLength(1);
});

test("nobody is blamed for a flaky check, or for checks that trip over each other", async () => {
  const clashing = [1, 2, 3, 4].map((at) => task("x", `t${at}`, `mkdir out && echo ${at}`)).join("");
  const pass = await passes({ "PLAN.md": "- [ ] none\n" });
  await pass({ "PLAN.md": clashing + task("x", "flaky", failsOnce()) });
  expect(await pass({ more: "" })).toMatchObject({ regressions: [], tasks: { summary: { status: "green" } } });
});

test("a pass that is rejected anyway runs no task's check", async () => {
  const loop = { ...loops()[0], checks: ["test -e kept"] };
  const pass = await passes({ "PLAN.md": PLAN, old: "", kept: "" }, { loops: [loop] });
  await pass({ more: "" });
  expect((await pass({ kept: null })).ran.flat()).not.toContain("test -e old");
});

/** Rechecks a commit of a plan with five finished tasks, whose checks t1 to t5 time out where `hangs` says. */
async function withHangs(hangs: (check: string, onBase: boolean, before: string[]) => boolean) {
  const plan = [1, 2, 3, 4, 5].map((at) => task("x", `t${at}`, `t${at}`)).join("");
  const run = await localRun({ loops: loops() }, { "PLAN.md": plan });
  const [job, commit] = [run.passJob("a"), await run.commit({ more: "" })];
  const ran: string[] = [];
  const runGroup = async (group, at: string) => {
    const exec = async ({ argv: [, , check] }) => {
      const isHung = hangs(check, at === run.base, ran);
      ran.push(at === run.base ? `base:${check}` : check);
      return isHung ? { kind: "aborted" } : { kind: "exit", code: 0 };
    };
    return { observations: await runChecks(job, { exec }, group, []) };
  };
  const judges = { base: run.base, runGroup, stopGuessing: () => false };
  const found = await recheck(job, judges, job.runCache.loopSpec("a"), { commit, planAt: commit });
  return { ...found, ran: ran.join(" ") };
}

test("a hang in shared code costs one check's timeout and its retry", async () => {
  expect(await withHangs((check, onBase) => check !== "t1" && !onBase)).toMatchObject({
    ran: "t1 t2 t2 base:t2",
    regression: 'it breaks the check of the finished task "t2" (t2)',
  });
});

test("the checks behind a timeout that is nobody's fault still run, up to a second one", async () => {
  const once = await withHangs((check, _onBase, before) => check === "t2" && !before.includes("t2"));
  expect([once.ran, once.regression, once.result.summary.warning]).toEqual(["t1 t2 t2 t3 t4 t5", undefined, undefined]);
  const always = await withHangs(() => true);
  expect([always.ran, always.regression]).toEqual(["t1 t1 base:t1 base:t1 t2 t2 base:t2 base:t2", undefined]);
  expect(always.result.summary.warning).toMatch(
    /Not run, because an earlier task's check timed out: .* 3 finished tasks: "t3"/,
  );
});

const UNCHECKED = { loops: [{ name: "a", plan: { file: "PLAN.md", land: "each-task" } }] };

test("without recheck, a ticked task is held to its check until it has landed, and no longer", async () => {
  const pass = await passes({ "PLAN.md": PLAN, old: "" }, UNCHECKED);
  await pass({ "PLAN.md": DONE, new: "" });
  expect((await pass({ old: null })).regressions).toEqual([]);
  expect((await pass({ new: null })).regressions.join()).toContain('"new"');
});

test("without recheck, the gate runs the check of the task that is landing", async () => {
  const run = await localRun(UNCHECKED, { "PLAN.md": PLAN });
  const landing = async (edits) => gate(run, [await run.candidate("a", { "PLAN.md": DONE, ...edits })]);
  expect((await landing({ new: "" })).kind).toBe("green");
  expect(await landing({})).toMatchObject({ kind: "at-fault", failures: [{ id: "a#tasks" }] });
});

async function gate(run, batch, { branch = run.base, ...order } = {}) {
  const job = run.gateJob(batch, order);
  return (await judgeLanding(job, run.judgesOn(branch), (await stackUp(job, branch)).commit, batch)).result;
}

test("at the gate, a loop that breaks a landed loop's task is at fault, and then has that check itself", async () => {
  const files = { "PLAN.md": task("x", "old"), old: "" };
  const run = await localRun({ loops: loops() }, files);
  const breaker = await run.candidate("b", { old: null });
  const { verdict: required } = await gate(run, [await run.candidate("a", { more: "" })]);

  expect((await gate(run, [breaker])).kind).toBe("green");
  expect(await gate(run, [breaker], { required })).toMatchObject({ kind: "at-fault", failures: [{ id: "a#tasks" }] });
  expect(await gate(run, [await run.candidate("a", { more: "" }), breaker])).toEqual({
    kind: "red",
    loops: ["a", "b"],
  });
  const pass = await passes(files);
  expect((await pass({ old: null }, { specName: "b", inherited: ["a#tasks"] })).regressions).toHaveLength(1);
});

test("at the gate, a new tick must hold on the merged tree, and a task that a person broke blames nobody", async () => {
  const run = await localRun(
    { loops: loops() },
    { "PLAN.md": task("x", "old") + task(" ", "new", "test -e lib"), old: "", lib: "" },
  );
  const loop = await run.candidate("a", { "PLAN.md": task("x", "old") + task("x", "new", "test -e lib") });
  expect((await gate(run, [loop], { branch: await run.commit({ old: null }) })).kind).toBe("green");
  expect((await gate(run, [loop], { branch: await run.commit({ lib: null }) })).kind).toBe("at-fault");
});
