import { expect, test } from "vitest";
import { byPass, loopOf, outcomes, shell, startYard } from "../support/index.ts";
import { READ_TASK, tickBox } from "./agents.ts";

test("an agent that deletes each finished task has ticked it, and may delete no other", async () => {
  const agent = byPass(
    "sed -i '2,$d' PLAN.md",
    `${READ_TASK}; touch "$task"; sed -i '/] /,/check/d' PLAN.md`,
    "touch last; sed -i /last/d PLAN.md",
  );
  const loop = { name: "a", prompt: "Delete what is done.", agent, plan: "PLAN.md", checks: ["true"] };
  const files = { "PLAN.md": "# Plan\n- [ ] first\n  check: `test -f first`\n- [ ] last\n" };
  await using yard = await startYard({ manifest: { loops: [loop] }, files });

  const { code, run } = await yard.run();

  const { passes, plan } = loopOf(run, "a");
  expect(passes.map(({ task, tick }) => `${task?.title} ${tick}`)).toEqual([
    "first refused",
    "first verified",
    "last unverified",
  ]);
  expect(passes[0]?.remarks).toContain('Deleting "last" was undone.');
  expect({ code, plan, text: yard.repo.show("PLAN.md") }).toMatchObject({
    code: 0,
    plan: { total: 2, done: 2 },
    text: "# Plan",
  });
});

test("a finished plan goes to its planner, Beads' issues are split and closed, and plain bullets are doubted", async () => {
  const issues = (status: string) =>
    [
      { id: "b-2", title: "Roof", status, priority: 0, dependencies: [{ depends_on_id: "b-1", type: "blocks" }] },
      { id: "b-1", title: "Walls", status, priority: 1 },
    ]
      .map((issue) => JSON.stringify(issue))
      .join("\n");
  const common = { prompt: "Build.", checks: ["true"] };
  const loops = [
    {
      ...common,
      name: "fresh",
      plan: "PLAN.md",
      planner: { when: "start", agent: shell(`echo "- [ ] $(cat specs/new.md)" >> PLAN.md`) },
      agent: shell(`${READ_TASK}; touch "$task"; ${tickBox("PLAN.md")}`),
    },
    {
      ...common,
      name: "idle",
      plan: "OLD.md",
      planner: { when: "start", agent: shell("true") },
      agent: shell("false"),
    },
    {
      ...common,
      name: "beads",
      plan: { file: ".beads/issues.jsonl", split: true },
      agent: shell(`${READ_TASK}; touch "$task"; sed -i "/$task/s/open/closed/" .beads/issues.jsonl`),
    },
  ];
  const files = {
    "PLAN.md": "- [x] parser\n",
    "OLD.md": "- [x] parser\n\n## Remaining Work\n- printer\n",
    ".beads/issues.jsonl": issues("open"),
  };
  await using yard = await startYard({ manifest: { loops }, files });
  yard.repo.commit({ "specs/new.md": "export\n" });
  expect(JSON.parse((await yard.cli("tasks", ".beads/issues.jsonl", "--json")).stdout)).toMatchObject([
    { id: "b-2", title: "Roof", done: false, priority: 0, dependencies: ["b-1"], optional: false, next: false },
    { id: "b-1", dependencies: [], next: true },
  ]);

  const { code, run } = await yard.run();

  expect(outcomes(run)).toEqual({
    fresh: "landed: accepted accepted",
    idle: "already-green: unchanged",
    beads: "landed:",
    "beads-b-1": "landed: accepted",
    "beads-b-2": "landed: accepted",
  });
  expect(loopOf(run, "idle").warnings).toEqual([expect.stringMatching(/^OLD.md:4: 1 bullet under "Remaining Work"/)]);
  expect({ code, plan: yard.repo.show("PLAN.md") }).toEqual({ code: 0, plan: "- [x] parser\n- [x] export" });
  expect(yard.repo.show(".beads/issues.jsonl")).toBe(issues("closed"));
});
