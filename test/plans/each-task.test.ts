import { expect, test } from "vitest";
import { byPass, loopOf, outcomes, shell, startLatch, startYard } from "../support/index.ts";
import { FIX_NODE, JUNIT, nodeTests } from "../verdicts/corpus/projects.ts";
import { READ_TASK, tickBox } from "./agents.ts";

const task = (title: string, check = `test -e ${title}`) => `- [ ] ${title}\n  check: \`${check}\`\n`;
const WORK = `${READ_TASK}; touch "$task"; ${tickBox("PLAN.md")}`;
const common = { name: "a", prompt: "Build.", plan: { file: "PLAN.md", land: "each-task", recheck: true } };

test("tasks land as they are done, past a stuck one, stay finished, and a new one is picked up", async () => {
  await using latch = await startLatch();
  const agent = shell(`${WORK}; mkdir -p test; [ "$task" = hard ] || echo "$task" >> test/own.test.js
    case $LOOPYARD_PASS in 2) ${latch.wait("hard")} ;; 5) rm first ;; esac`);
  const loop = { ...common, agent, network: [latch.host], limits: { stuckAfter: 2 }, checks: ["test -e added"] };
  const files = { "PLAN.md": task("first") + task("hard", "false") + task("last") };
  await using yard = await startYard({ manifest: { loops: [loop] }, files });
  const running = yard.startRun();
  await latch.reached("hard");
  const during = await yard.untilLoop("a", ({ published }) => published);
  expect(loopOf(during, "a").detail).toContain("1 task has landed on main.");
  yard.repo.commit({ "PLAN.md": `${yard.repo.show("PLAN.md")}\n${task("added")}` }, "Add a task");
  latch.release("hard");

  const { code, run } = await running.result();

  expect(outcomes(run)).toEqual({ a: "stuck: accepted accepted unchanged unchanged regressed accepted accepted" });
  expect([code, loopOf(run, "a").plan]).toMatchObject([1, { total: 4, done: 3, parked: [{ title: "hard" }] }]);
  expect(yard.prompt("a", 6)).toContain('it breaks the check of the finished task "first" (test -e first)');
  expect(yard.repo.files()).toEqual(["PLAN.md", "added", "first", "last", "loopyard.yaml", "test/own.test.js"]);
  expect(yard.repo.show("test/own.test.js")).toBe("first\nlast\nadded");
  expect(yard.repo.subjects("--first-parent").toReversed()).toEqual([
    "Start",
    "Land a (first, 1 pass, $0.00)",
    "Add a task",
    "Land a (last, 5 passes, $0.00)",
    "Land a (added, 1 pass, $0.00)",
  ]);
  const { stdout } = await yard.cli("report");
  expect(stdout).toMatch(/3 tasks have landed on main.*### Landings\n\n- \w+: first\n- \w+: last\n- \w+: added\n/s);
  expect(stdout).toContain("5 files");
});

test("a task's landing that a person drops stays gone, until the loop is resumed by name", async () => {
  await using latch = await startLatch();
  const agent = shell(`${WORK}; [ $LOOPYARD_PASS != 2 ] || ${latch.wait("second")}`);
  const loop = { ...common, agent, network: [latch.host], checks: ["true"] };
  await using yard = await startYard({ manifest: { loops: [loop] }, files: { "PLAN.md": task("one") + task("two") } });
  const running = yard.startRun();
  await latch.reached("second");
  await yard.untilLoop("a", ({ published }) => published);
  yard.repo.git("reset", "-q", "--hard", "HEAD~");
  latch.release("second");

  const { run } = await running.result();

  expect(loopOf(run, "a")).toMatchObject({ reason: "removed", landings: [], published: false });
  expect(yard.repo.subjects()).toEqual(["Start"]);
  await yard.cli("resume", "a");
  const resumed = loopOf(await yard.untilLoop("a", ({ reason, published }) => reason === "landed" && published), "a");
  expect(resumed.landings?.map(({ tasks }) => tasks[0]?.title)).toEqual(["two", "one"]);
  expect((await yard.cli("clean")).stdout).toContain("Cleaned 1 run");
  expect(yard.repo.files()).toEqual(["PLAN.md", "loopyard.yaml", "one", "two"]);
});

test("a ticked task that waits is held to a negative control that a new manifest brings", async () => {
  const agent = byPass(
    `${WORK}; echo 'require("node:assert").ok = () => {};' >> src/sum.js; echo Look. > "$LOOPYARD_BLOCKED_FILE"`,
    FIX_NODE,
  );
  const manifest = (report?: string) => ({
    loops: [{ ...common, agent, limits: { passes: 2 }, checks: [{ run: `${JUNIT} test`, report }] }],
  });
  const files = {
    "PLAN.md": task("one") + task("two"),
    "src/sum.js": "exports.sum = (a) => a;\n",
    "test/sum.test.js": nodeTests("../src/sum.js", { adds: "sum(2, 3) === 5" }),
  };
  await using yard = await startYard({ manifest: manifest(), files });
  expect(outcomes((await yard.run()).run)).toEqual({ a: "blocked: accepted" });
  yard.repo.commit({ "loopyard.yaml": JSON.stringify(manifest("junit.xml")) });

  const { run } = await yard.run("--continue");

  expect(yard.prompt("a", 2)).toMatch(/has not landed yet.*the negative control gave "adds"/s);
  expect(loopOf(run, "a").landings).toMatchObject([{ tasks: [{ title: "one" }] }]);
  expect(yard.repo.show("src/sum.js")).toBe("exports.sum = (a, b) => a + b;");
});
