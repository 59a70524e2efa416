// `allowEdits`, on real git. A test here is a shell script that compares the file `value` with what it expects.
import { expect, test } from "vitest";
import { localRun } from "../../test/local-run.ts";
import { judgeBatch } from "../merge/blame.ts";
import { stackUp } from "../merge/stack.ts";
import { judgeLoop } from "./verdict.ts";

const protect = [{ path: "test", allowEdits: true }];
const checks = ['for each in test/*; do . "$each" || exit; done'];
const FILES = { value: "1\n", "test/a": "grep -q 1 value\n" };
const loops = ["one", "two"].map((name) => ({ name, protect, checks }));

async function verdictOn(run, commit: string, base = run.base) {
  const subject = { commit, previous: [], editedPaths: [], ratchet: true };
  const { verdict } = await judgeLoop(run.passJob("two"), run.judgesOn(base), subject);
  return verdict[0]?.summary.problem ?? "green";
}

test("the gate holds a merged tree to the branch's tests, though each loop passes them alone", async () => {
  const run = await localRun({ loops }, { "test/a": "! test -e one -a -e two\n" });
  const batch = [await run.candidate("one", { one: "", "test/a": "true\n" }), await run.candidate("two", { two: "" })];
  const job = run.gateJob(batch);
  const { commit } = await stackUp(job, run.base);
  expect(batch.map(({ verdict }) => verdict[0]?.summary.status)).toEqual(["green", "green"]);
  expect((await judgeBatch(job, run.judgesOn(), commit, batch)).kind).toBe("red");
});

test("a test that a landed loop weakened still binds the next loop, and one that a person changed does not", async () => {
  const run = await localRun({ loops }, FILES);
  const byPerson = await run.commit({ "test/a": "true\n" });
  const tree = await run.repo.treeOf(byPerson);
  const byLoop = await run.repo.commit({ tree, parents: [run.base], message: "one pass 1\n\nLoopyard-Run: run-1" });
  const afterBreaking = async (base: string) => verdictOn(run, await run.commit({ value: "2\n" }, base), base);
  expect(await afterBreaking(byLoop)).toBe("it fails with the base's version of test/a: exit code 1");
  expect(await afterBreaking(byPerson)).toBe("green");
});

test("a loop is not sent back for a test that a landed loop was allowed to remove", async () => {
  const report = (name: string) => ({ [`test/${name}.js`]: `<testcase classname="test" name="${name}"/>` });
  const reported = { run: '(echo "<testsuites>"; cat test/*; echo "</testsuites>") > junit.xml', report: "junit.xml" };
  const one = { name: "one", unprotect: ["test/old.js#removals"] };
  const run = await localRun(
    { loops: [one, { name: "two", checks: [reported] }] },
    { ...report("old"), ...report("kept") },
  );
  const two = await run.candidate("two", { two: "" });
  const gateAfterRemoving = async (name: string) => {
    const tip = await run.commit({ [`test/${name}.js`]: null });
    const job = run.gateJob([two], { tip });
    return (await judgeBatch(job, run.judgesOn(tip), (await stackUp(job, tip)).commit, [two])).kind;
  };
  expect([await gateAfterRemoving("old"), await gateAfterRemoving("kept")]).toEqual(["green", "at-fault"]);
});
