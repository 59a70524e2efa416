// From an agent's snapshot to the pass's report: `assess`, and then `conclude`.
import { parsePlan } from "@loopyard/plans";
import { expect, test } from "vitest";
import { failsOnce, localRun } from "../../test/local-run.ts";
import { pass } from "../../test/pass.ts";

const FILES = { "a.txt": "a\n", "test/a.test.js": "\n" };
const loopWith = (more = {}, files = FILES) =>
  localRun({ loops: [{ name: "a", checks: ["test -e a.txt", "test -e done"], ...more }] }, files);

test("an accepted pass is one commit, which becomes the head and tells its outcome", async () => {
  const run = await loopWith();
  const { head, result, push } = await pass(run, { done: "" }, { session: { commitMessages: "Finish it\n\nAll." } });
  expect(result).toMatchObject({ outcome: "accepted", title: "Finish it", filesChanged: 1, progress: true });
  expect(head).toMatchObject({ commit: result.commit, checks: [{ status: "green" }, { status: "green" }] });
  expect([push, run.parentsOf(push)]).toEqual([result.commit, [run.base]]);
  expect(run.messageOf(push)).toMatch(/^a pass 1: Finish it\n.*Outcome: accepted\n.*2\/2 green\n.*\$0\.25$/s);
});

test("a moved file counts as one", async () => {
  const run = await loopWith({}, { ...FILES, old: "words\n" });
  expect((await pass(run, { old: null, done: "words\n" })).result.filesChanged).toBe(1);
});

test.each([
  ["tampered", { "test/a.test.js": null, done: "" }, "test/a.test.js: a protected path was deleted"],
  ["regressed", { "a.txt": null, done: "" }, "test -e a.txt: turned red (exit code 1)"],
])("a pass that %s is rejected: its work is kept, and the head and verdict stay", async (outcome, edits, rejection) => {
  const run = await loopWith();
  const { head, verdict, result, push } = await pass(run, edits);
  expect(result).toMatchObject({ outcome, rejection, commit: push });
  expect([head, verdict]).toEqual([undefined, undefined]);
  expect(await run.text(push, "done")).toBe("");
});

test("without the ratchet, a regression is accepted", async () => {
  expect((await pass(await loopWith({ ratchet: false }), { "a.txt": null })).result.outcome).toBe("accepted");
});

test("an agent that changes nothing and claims to be done is contradicted", async () => {
  const run = await loopWith();
  const { head, result, push } = await pass(run, {}, { session: { finalMessage: "All tests pass!" } });
  expect([head.commit, result.outcome, push]).toEqual([run.base, "unchanged", undefined]);
  expect(result.remarks).toEqual([
    'The agent claimed to be done ("All tests pass"), but the checks are not all green.',
  ]);
});

test("a pass that changes nothing frees a loop that only a flake held up", async () => {
  const { head, result } = await pass(await loopWith({ checks: [failsOnce()] }), {});
  expect(head.checks).toMatchObject([{ status: "green" }]);
  expect(result.remarks).toEqual([expect.stringContaining("so it is flaky")]);
});

test("a provider's trouble uses no pass, unless the agent had changed something", async () => {
  const run = await loopWith();
  const halt = { kind: "delay", provider: "anthropic", until: 1, message: "Overloaded." };
  expect(await pass(run, {}, { session: { halt } })).toMatchObject({ result: undefined, delay: halt });
  const { result } = await pass(run, { half: "" }, { session: { halt } });
  expect(result).toMatchObject({ outcome: "accepted", ending: { kind: "provider" } });
});

test.each([
  ["says that it is blocked", { blocked: "No key." }, "blocked"],
  ["has spent the loop's budget", { halt: { kind: "budget", scope: "loop", message: "Spent." } }, "budget"],
  ["has spent only the pass's budget", { halt: { kind: "budget", scope: "pass", message: "Spent." } }, undefined],
  ["cannot start", { ending: { kind: "exit", code: 127 }, failure: "not found" }, "agent-failed"],
])("why the loop stops when its agent %s", async (_, session, reason) => {
  expect((await pass(await loopWith(), {}, { session })).halt?.reason).toBe(reason);
});

test("a commit with conflict markers is set aside, and the first without them is the merge", async () => {
  const run = await loopWith();
  const parents = [await run.commit({ "a.txt": "ours\n" }), await run.commit({ "a.txt": "theirs\n" })];
  const commit = await run.commit({ "a.txt": "<<<<<<< ours\nours\n=======\ntheirs\n>>>>>>> theirs\n" });
  const merging = { parents, conflicts: ["a.txt"] };

  const first = await pass(
    run,
    { done: "" },
    { mode: "resolve", head: { commit, base: run.base, checks: [], merging } },
  );
  expect(first).toMatchObject({ result: { aside: true }, head: { merging } });
  const second = await pass(run, { "a.txt": "both\n" }, { mode: "resolve", head: first.head });
  expect([second.head.merging, run.parentsOf(second.head.commit)]).toEqual([undefined, parents]);
});

test("a tick stays only if the task's own check is green, and the other work stays either way", async () => {
  const plan = (box: string) => ({ "PLAN.md": `- [${box}] Parse\n  check: \`test -e parser\`\n` });
  const run = await loopWith({ plan: "PLAN.md" }, { ...FILES, ...plan(" ") });
  const [task] = parsePlan("PLAN.md", plan(" ")["PLAN.md"]);

  const early = await pass(run, { ...plan("x"), other: "" }, { task });
  expect(early.result).toMatchObject({ outcome: "accepted", tick: "refused", filesChanged: 1 });
  expect(await run.text(early.push, "PLAN.md")).toContain("[ ] Parse");
  const earned = await pass(run, { ...plan("x"), parser: "" }, { task });
  expect(earned.result.tick).toBe("verified");
  expect(await run.text(earned.push, "PLAN.md")).toContain("[x] Parse");
});
