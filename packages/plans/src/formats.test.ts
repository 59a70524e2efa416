import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { dependenciesOf, nextTask, parsePlan, planDoubts, tickTask, vetPlanEdit } from "./index.ts";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const jsonLines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const task = (id, status = "pending", more = {}) => ({ id, title: `task ${id}`, status, ...more });
const link = (type, id) => ({ depends_on_id: id, type });

/** Each task as its id, x if it is done, ? if it is optional, and what it waits for. */
const read = (file, text) =>
  parsePlan(file, text).map((task) => {
    const waits = dependenciesOf(task).join(" ");
    return `${task.id}${task.done ? " x" : ""}${task.optional ? " ?" : ""}${waits && ` < ${waits}`}`;
  });

test.each([
  ["complete", true],
  ["is_done", "yes"],
  ["Passed", 1],
  ["state", "Closed"],
])("%s: %s is done", (key, value) => {
  expect(parsePlan("p.json", json([{ description: "a", [key]: value }]))[0].done).toBe(true);
});

test.each([
  [{ erledigt: true }, "erledigt"],
  [{ shipped: false }, "shipped"],
  [{ delivered: 1 }, "delivered"],
  [{ stage: "Done" }, "stage"],
  [{ progress: 100 }, "progress"],
  [{ completedAt: "2026-01-02" }, "completedAt"],
  [{ meta: { done: true } }, "meta.done"],
])("%j is never taken as open, unless a known key says so", (flag, name) => {
  expect(() => parsePlan("p.json", json([{ title: "a", ...flag }]))).toThrow(`p.json:2: "${name}" may say`);
  expect(read("p.json", json([{ id: "a", title: "a", done: false, ...flag }]))).toEqual(["a"]);
});

test.each([
  [[{ critical: true }, { critical: false }], /^p.json:2: "critical" is not a key.* 1 other task\.$/],
  [[{ done: true }, { mobile: true }], /"mobile" is not a key/],
  [[{}, { mobile: true }], /"mobile" is not a key/],
  [[{ mobile: false }, { mobile: false }], /"mobile" is not a key/],
  [
    [{ passes: true, status: "not_started" }],
    /counts as done because "passes" is true, though "status" is not_started/,
  ],
  [[{ implemented: true, verified: false }], /counts as done/],
  [[{ passes: false, status: "done" }], /counts as open/],
  [
    [
      { passes: true, status: "done", completed: null },
      { optional: true, expectedStatus: 200 },
    ],
    /^$/,
  ],
])("%j is read, and a doubt about it is a warning", (rows, warning) => {
  expect(planDoubts("p.json", json(rows.map((row) => ({ title: "a", ...row })))).join("\n")).toMatch(warning);
});

test("a status of 1 is not taken for done, nor is a task dropped for its _type", () => {
  expect(() => parsePlan("p.json", json([task("a", 1)]))).toThrow('status is "1"');
  const text = jsonLines(task("a", "open", { _type: "task" }), { _type: "memory", value: "b" });
  expect(read("p.jsonl", text)).toEqual(["a"]);
});

test("the tasks of a phase share one list of the phase before, and a cycle through it is found", () => {
  const phases = (first) =>
    json({ phases: [{ tasks: [first] }, { tasks: [task("b"), task("c", "todo", { deps: "b", priority: 0 })] }] });
  const tasks = parsePlan("p.json", phases(task("a")));
  expect(tasks[2].sharedDependencies[0]).toBe(tasks[1].sharedDependencies[0]);
  expect(nextTask(tasks, ["a"])).toBeUndefined();
  expect(() => parsePlan("p.json", phases(task("a", "todo", { deps: "c" })))).toThrow("a → c → b → a");
});

test("subtasks go before their task, and wait for what it waits for", () => {
  const tasks = [
    task(1, "done", { subtasks: [task(1, "done"), task(2)] }),
    task(2, "in-progress", {
      dependencies: [3],
      details: "Use the lexer.",
      subtasks: [task(1, "review", { dependencies: ["1.1"] }), task(2, "pending", { dependencies: [1] })],
    }),
    task(3),
    task(4, "cancelled", { subtasks: [task(1)] }),
  ];
  const text = json({ master: { tasks, metadata: {} } });
  const expected = ["1 x < 1.1 1.2", "1.1 x", "1.2 ?", "2 < 3 2.1 2.2", "2.1 < 1.1 3", "2.2 < 2.1 3", "3"];
  expect(read("t.json", text)).toEqual([...expected, "4 ? < 4.1", "4.1 ?"]);
  expect(parsePlan("t.json", text)[3].body).toBe("Details:\nUse the lexer.");
  expect(planDoubts("t.json", text)).toEqual([
    expect.stringContaining("1 open subtask belongs to a task that is done"),
  ]);
});

test("each tag has its own ids, and a second tag with open tasks is pointed out", () => {
  const tasks = [task(1), task(2, "pending", { dependencies: [1] })];
  const text = json({ master: { tasks }, auth: { tasks } });
  expect(read("t.json", text)).toEqual(["1", "2 < 1", "auth:1", "auth:2 < auth:1"]);
  expect(planDoubts("t.json", text)).toEqual([expect.stringMatching(/2 tags have open tasks.*master, auth/)]);
});

const UNDER_TAGS = ["tags.master:1", "tags.master:2"];

test.each([
  [{ stories: [task("a"), task("b", "todo", { blockedBy: ["a"] })] }, ["a", "b < a"]],
  [{ features: ["Fast"], stories: [task("a", "todo", { blocks: ["b"] }), task("b")] }, ["a", "b < a"]],
  [{ prd: { user_stories: [task("a"), task("b"), task("c", "todo", { deps: "a, b" })] } }, ["a", "b", "c < a b"]],
  [{ tasks: [], tags: { master: { tasks: [task(1)] }, ui: { tasks: [task(1)] } } }, ["1", "ui:1"]],
  [{ tasks: [task(1, "done")], tags: { master: { tasks: [task(1), task(2)] } } }, ["1 x", ...UNDER_TAGS]],
  [{ master: { tasks: [] }, tags: { master: { tasks: [task(1), task(2)] } } }, UNDER_TAGS],
  [{ tasks: [task(1)], tags: { ui: { tasks: [task(1)] }, colours: ["red"] } }, ["1", "ui:1"]],
  [{ tags: { master: [task(1), task(2, "pending", { dependencies: [1] })] } }, ["1", "2 < 1"]],
  [{ tasks: [task("a"), task("b", "todo", { prerequisites: ["a", "An account"] })] }, ["a", "b < a"]],
  [{ phases: [task("a", "todo", { subtasks: 5 })] }, ["a"]],
  [{ phases: [1, 2].map((id) => ({ id, status: "pending", tasks: [task(1)] })) }, ["1.1", "2.1 < 1.1"]],
  [{ phases: { core: [task("a")], "Future work": { tasks: [task("b")] } } }, ["a", "b ? < a"]],
  [{ phases: [task("a", "done", { tasks: ["Plain words"] }), task("b")] }, ["a x", "b < a"]],
  [
    {
      epics: [
        { id: "e", stories: [task("a")] },
        { dependsOn: ["e"], stories: [task("b")] },
      ],
    },
    ["a", "b < a"],
  ],
  [{ features: [{ name: "Auth", tasks: [task("a", "done"), task("b")] }] }, ["a x", "b"]],
])("tasks are found wherever the file keeps them (%#)", (plan, expected) => {
  expect(read("p.json", json(plan))).toEqual(expected);
  expect(read("p.yaml", stringify(plan))).toEqual(expected);
});

test.each([
  [
    { tasks: [task("a", "done")], later: { bugs: [task("b")] }, users: [{ name: "admin" }] },
    /^[^\n]*"later.bugs" look like tasks.*$/,
  ],
  [{ tasks: [task("a", "done")], phases: [{ tasks: [{ title: "b" }] }] }, /"phases.0.tasks" look like tasks/],
  [{ tasks: [task("a", "done")], remaining_work: ["Printer"] }, /"remaining_work" look like tasks/],
  [{ master: { tasks: [task(1)] }, tags: { master: { tasks: [task(1)] } } }, /"tags.master.tasks" look like tasks/],
  [{ phases: [{ tasks: [task("a", "done")] }, { name: "Launch", tasks: [] }] }, /"Launch" has no tasks/],
  [{ tags: { master: { tasks: [task(1)] } }, history: [task("b", "done")] }, /^$/],
])("work that is not read is not passed over in silence (%#)", (plan, warning) => {
  expect(planDoubts("p.json", json(plan)).join("\n")).toMatch(warning);
});

test.each([
  ["p.md", "- [BLOCKED] Add login\n", false],
  ["p.md", "- ~~Add login~~ (skipped: no keys)\n", false],
  ["p.md", "## Blocked\n- Add login\n", false],
  ["p.md", "- [ ] Docs\n- [ ] Add login (BLOCKED: we have no keys)\n", false],
  ["p.md", "- [DONE] Add login\n", true],
  ["p.md", "## Completed\n- Add login\n", true],
  ["p.json", json({ tasks: [], blocked: [{ title: "Add login" }] }), false],
  ["p.json", json({ tasks: [], completed: [{ title: "Add login" }] }), true],
])("a task that leaves the list is ticked, unless it was only put aside (%#)", (file, after, ticked) => {
  const before = file === "p.md" ? "- [ ] Add login\n" : json({ tasks: [{ title: "Add login" }] });
  const vetted = vetPlanEdit({ file, before, after, taskId: parsePlan(file, before)[0].id });
  expect(vetted.ticked).toBe(ticked);
  if (!ticked) expect(parsePlan(file, vetted.text)[0]).toMatchObject({ title: "Add login", done: false });
});

test("only Beads' blocking links hold an issue back, and an epic comes after its children", () => {
  const text = jsonLines(
    task("epic", "open", { priority: 0, dependencies: [link("blocks", "first")] }),
    task("child", "open", { priority: 0, dependencies: [link("parent-child", "epic"), link("related", "none")] }),
    task("first", "in_progress", { priority: 2, dependencies: [link("blocks", "gone")] }),
    task("gone", "tombstone"),
    task("old", "closed"),
  );
  expect(read("issues.jsonl", text)).toEqual(["epic < first child", "child < first", "first", "old x"]);
  expect(() => parsePlan("issues.jsonl", `${text}\n{"id":\n`)).toThrow("issues.jsonl:7: each line must be one");
  expect(() => parsePlan("issues.jsonl", `${text}{"id"}\n`)).toThrow("issues.jsonl:6: this is not valid JSON");
});

const FORMATS = {
  "tags.json": (...tasks) => json({ master: { tasks: [task("top", "pending", { subtasks: tasks })] } }),
  "phases.yaml": (...tasks) => stringify({ phases: [{ name: "One", tasks }, { tasks: [task("last")] }] }),
  "wrapped.json": (...tasks) => json({ tags: { master: { tasks } } }),
  "bare.json": (...master) => json({ tags: { master } }),
  "both.json": (...tasks) => json({ tasks, tags: { master: { tasks: [task("more")] } } }),
  "stories.json": (...stories) => json({ stories }),
  "issues.jsonl": jsonLines,
};

describe.each(Object.entries(FORMATS))("in %s", (file, write) => {
  const save = (...tasks) => `\ufeff${write(task("old", "closed"), ...tasks).replaceAll("\n", "\r\n")}`;
  const [open, closed, other] = [task("own", "open"), task("own", "closed"), task("other", "open")];
  const before = save(open, other);
  const vet = (after) => vetPlanEdit({ file, before, after, taskId: "own" });

  test("a tick takes the file's own word, and changes no other byte", () => {
    expect(nextTask(parsePlan(file, before), [])?.id).toBe("own");
    expect(tickTask(file, before, "own")).toBe(save(closed, other));
  });

  test("the time of a tick stands or falls with it", () => {
    const after = save({ ...closed, closed_at: "noon" }, other);
    expect(vet(after)).toEqual({ text: after, unticked: before, ticked: true, added: 0, undone: [] });
  });

  test("another task's tick is undone, and a new task joins its list, open", () => {
    const { text } = vet(save(closed, task("other", "closed"), task("new", "closed", { check: "true" })));
    const reopened = task("new", file.endsWith(".jsonl") ? "open" : "pending");
    expect(text.replace("\ufeff", "")).toBe(save(closed, other, reopened).replace("\ufeff", ""));
  });

  test("cancelling a task is no way to finish it", () => {
    expect(vet(save(task("own", "cancelled"), other))).toMatchObject({ text: before, ticked: false });
  });

  test("deleting its own task is the tick, and deleting another is not", () => {
    expect(vet(save(other))).toEqual({ text: save(other), unticked: before, ticked: true, added: 0, undone: [] });
    expect(vet(save(open))).toMatchObject({ text: before, ticked: false });
    expect(read(file, vet(save()).text)).toEqual(read(file, save(other)));
  });
});

test("a task is optional by Kiro's star, by its own words, or by what stands over it", () => {
  const optional = [
    "- [ ]* 2. b",
    "- [ ]\\* b",
    "- [ ] (Optional) b",
    "- [ ] T012 Optional: b",
    "- [ ] b (optional)",
    "- [x]* c\n  - [ ] b",
    "### Themes (Optional Enhancement)\n- [ ] b",
    "## Phase 4: Nice to Have\n- [ ] b",
    "## Themes [P3, optional]\n- [ ] b",
    "**Stretch goals:**\n- [ ] b",
  ];
  const required = [
    "- [ ] *b*",
    "- [ ] Add an optional: flag",
    "## Types: Optional, Result\n- [ ] b",
    "## Async (Future, Stream)\n- [ ] b",
    "**Optional:**\n- [ ] c\n**Required:**\n- [ ] b",
    "**Optional**\n- [ ] c\n\n---\n- [ ] b",
    "## Parser (optional arguments)\n- [ ] b",
    "**Optional**\n- [x] c\n\n**Core**\n- [ ] b",
  ];
  const isOptional = (text) => parsePlan("p.md", `- [ ] a\n\n${text}\n`).at(-1).optional;
  expect([...optional, ...required].filter(isOptional)).toEqual(optional);
  expect(parsePlan("p.md", "- [ ] a\n- [ ]* 2. b\n")[1].title).toBe("2. b");
});

test("a numbered task comes after the subtasks that are listed level with it", () => {
  const tasks = parsePlan("p.md", "- [ ] 1. a\n- [ ] 1.1 b\n- [ ] 1.2 c\n- [ ] 11.1 d\n");
  expect(tasks.map(({ dependsOn }) => dependsOn)).toEqual([[tasks[1].id, tasks[2].id], [], [], []]);
});

test('"[-]" is under way in a plan of Kiro, and unclear anywhere else', () => {
  const file = ".kiro/specs/a/tasks.md";
  const [{ id, done }] = parsePlan(file, "- [-] a\n");
  const vetted = vetPlanEdit({ file, before: "- [-] a\n", after: "- [x] a\n", taskId: id });
  expect([done, vetted]).toMatchObject([false, { ticked: true, unticked: "- [-] a\n", undone: [] }]);
  expect(() => parsePlan("p.md", "- [-] a\n")).toThrow("neither open nor done");
});

test.each([
  ["- [x] a\n## Remaining Work\n- b\n- c\n", /^p.md:3: 2 bullets under "Remaining Work" have no checkbox/],
  ["- [ ] a\n## TODO\n### Parser\n1. b\n", /^p.md:4: 1 bullet under "Parser"/],
  ["- [x] a\n- b\n", /^p.md:2: 1 bullet has no checkbox/],
  ["- [x] a\n## Phase 2\n* b\n", /"Phase 2"/],
  ["- [x] a\n## Notes\n**Still to do:**\n- b\n", /"Still to do:"/],
  ["- [x] a\n### [ ] b\n", /^p.md:2: a checkbox in a heading/],
  ["- [x] a\n## To be done\n- b: NOT DONE\n", /"To be done"/],
  ["- [x] a\n## Remaining\n| b | c |\n| - | - |\n", /^p.md:3: the text under "Remaining"/],
  ["## Tasks\nIn order.\n- [x] a\n## Remaining\nNone.\n", /^$/],
  ["- [x] a\n## Remaining\n### Printer\n", /^p.md:3: the text under "Remaining"/],
  ["- [x] a\n\n<details>\n- [ ] b\n</details>\n", /^p.md:4: a checkbox inside HTML/],
  ["- [ ] a\n## Phase 2\n- b\n", /^$/],
  ["- Parser\n  - [x] a\n    - detail\n- ✅ b\n## Notes\n- c\n## Future work\n- d\n", /^$/],
])("work that has no checkbox is pointed out (%#)", (text, warning) => {
  expect(planDoubts("p.md", text).join("\n")).toMatch(warning);
});
