import { expect, test } from "vitest";
import { outcomes, shell, startLatch, startYard } from "../support/index.ts";
import { jsonRows, READ_TASK, tickBox, tickRow } from "./agents.ts";

test("a split plan runs its tasks side by side, each after those it needs, and never ticks one that failed", async () => {
  const tasks = (...done: string[]) =>
    jsonRows(
      [
        { id: "left", check: "test -f left" },
        { id: "right" },
        { id: "both", dependsOn: ["left", "right"] },
        { id: "wrong", check: "test -f never" },
        { id: "later", dependsOn: ["wrong"] },
      ].map((task) => ({ title: `Make ${task.id}`, ...task, completed: done.includes(task.id) })),
    );
  await using latch = await startLatch();
  const agent = shell(`${READ_TASK}
    case $id in left | right) ${latch.wait("$id")} ;; both) test -f left -a -f right || exit 1 ;; esac
    touch "$id"; ${tickRow("tasks.json", "$task")}`);
  const loop = {
    name: "p",
    prompt: "Build.",
    agent,
    plan: { file: "tasks.json", split: true },
    network: [latch.host],
    limits: { passes: 1 },
    checks: ["test -f later"],
  };
  await using yard = await startYard({ manifest: { loops: [loop] }, files: { "tasks.json": tasks() } });
  const running = yard.startRun();
  await Promise.all([latch.reached("left"), latch.reached("right")]);
  latch.release("left");
  latch.release("right");

  const { code, run } = await running.result();

  expect(outcomes(run)).toEqual({
    p: "dependency:",
    "p-left": "landed: accepted",
    "p-right": "landed: accepted",
    "p-both": "landed: accepted",
    "p-wrong": "pass-limit: accepted",
    "p-later": "dependency:",
  });
  expect({ code, budgetUsd: run.budgetUsd }).toEqual({ code: 1, budgetUsd: 25 });
  expect(yard.repo.show("tasks.json")).toBe(tasks("left", "right", "both"));
  expect(yard.repo.files()).toEqual(["both", "left", "loopyard.yaml", "right", "tasks.json"]);
  expect(yard.repo.subjects("--first-parent")).toEqual([
    "Land p-both (Make both, 1 pass, $0.00)",
    expect.stringMatching(/^Land p-(left|right) /),
    expect.stringMatching(/^Land p-(left|right) /),
    "Start",
  ]);
});

test("a planner's plan lands and is split, and the parent mends what is still red after the last task", async () => {
  const planner = shell(
    `test -f PLAN.md && echo '- [ ] roof' >> PLAN.md || printf -- '- [ ] %s\\n' walls idle > PLAN.md`,
  );
  const loop = {
    name: "house",
    prompt: "Build.",
    agent: shell(`${READ_TASK}; [ "$task" = idle ] || touch "$task"; ${tickBox("PLAN.md")}`),
    plan: { file: "PLAN.md", split: true },
    planner: { when: "start", agent: planner },
    checks: ["test -f walls -a -f roof"],
  };
  await using yard = await startYard({ manifest: { loops: [loop] } });

  const { code, run } = await yard.run();

  expect(Object.entries(outcomes(run))).toEqual([
    ["house", "landed: accepted accepted"],
    ["house-plan", "landed: accepted"],
    [expect.stringMatching(/^house-walls/), "landed: accepted"],
    [expect.stringMatching(/^house-idle/), "landed: unchanged"],
  ]);
  expect({ code, plan: yard.repo.show("PLAN.md") }).toEqual({ code: 0, plan: "- [x] walls\n- [x] idle\n- [x] roof" });
  const { flags } = JSON.parse((await yard.cli("report", "--json")).stdout);
  expect(flags.filter(({ kind }) => kind === "tick-without-change")).toMatchObject([{ loop: run.loops[3]?.name }]);
});
