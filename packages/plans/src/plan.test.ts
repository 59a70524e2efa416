import fc from "fast-check";
import { expect, test } from "vitest";
import { nextTask, parsePlan, tickTask, vetPlanEdit } from "./index.ts";

const markdown =
  "# Plan\n- [ ] parent\n  - [ ] child\n    check: `npm test`\n- [X] old\n- [2026-01-29] log\n```\n- [ ] no\n```\n## Optional\n1. [ ] extra\n";
const story = (id, more = {}) => ({ id, title: `story ${id}`, passes: false, ...more });
const prd = (...userStories) => JSON.stringify({ project: "p", userStories }, null, 2);

test("a child goes before its parent, and dates, fences and optional sections hold nothing up", () => {
  const tasks = parsePlan("p.md", markdown);
  expect(tasks.map((task) => task.title)).toEqual(["parent", "child", "old", "extra"]);
  expect(nextTask(tasks, [])).toMatchObject({ title: "child", check: "npm test" });
  expect(nextTask(tasks, [tasks[1].id])).toBeUndefined();
});

test.each([
  ["p.md", "# Plan\nprose\n", /no checkboxes/],
  ["p.md", "-\u00a0[\u00a0]\u00a0a\n- [x] b\n", /p.md:1: .*checkbox/],
  ["p.json", "[]", /no tasks/],
  ["p.json", prd(story(1, { dependsOn: [9] })), /p.json:4: .*"9"/],
  ["p.json", prd(story(1, { dependsOn: [2] }), story(2, { dependsOn: [1] })), /1 → 2 → 1/],
])("an unusable %s is refused with the cause (%#)", (file, text, message) => {
  expect(() => parsePlan(file, text)).toThrow(message);
});

test("ticking changes no other byte", () => {
  const shapes = {
    "p.md": (rows) => rows.map((row) => `- [${row.done ? "x" : " "}] ${row.title}\n`).join(""),
    "p.json": (rows) =>
      JSON.stringify(
        rows.map(({ title, done }) => ({ title, passes: done })),
        null,
        1,
      ),
    "p.yaml": (rows) =>
      `tasks:\n${rows.map((row) => `  - title: ${row.title}\n    completed: ${row.done} # c\n`).join("")}`,
  };
  const rows = fc.array(fc.record({ title: fc.constantFrom("a", "é 😀", "b c"), done: fc.boolean() }), {
    minLength: 1,
  });
  const property = fc.property(
    rows,
    fc.nat(),
    fc.constantFrom("", "\ufeff"),
    fc.constantFrom("\n", "\r\n"),
    (tasks, pick, bom, eol) => {
      for (const [file, write] of Object.entries(shapes)) {
        const save = (list) => bom + write(list).replaceAll("\n", eol);
        const index = pick % tasks.length;
        const { id } = parsePlan(file, save(tasks))[index];
        expect(tickTask(file, save(tasks), id)).toBe(save(tasks.with(index, { ...tasks[index], done: true })));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("an honest Markdown edit is kept byte for byte", () => {
  const after = markdown.replace("[ ] child", "[x] child").replace("- [X]", "  It needed a flag.\n- [ ] new\n- [X]");
  const taskId = parsePlan("p.md", markdown)[1].id;
  expect(vetPlanEdit({ file: "p.md", before: markdown, after, taskId })).toMatchObject({
    text: after,
    ticked: true,
    added: 1,
    undone: [],
  });
});

test("moving a task under Optional is undone, and the tick, note and new task stay", () => {
  const before = "- [ ] a\n- [ ] b\n";
  const after = "- [x] a\n  a note\n- [x] c\n  check: true\n## Optional\n- [ ] b\n";
  const result = vetPlanEdit({ file: "p.md", before, after, taskId: parsePlan("p.md", before)[0].id });
  expect(result.text).toBe("- [x] a\n- [ ] b\n\n# Added tasks\n\n- [ ] c\n\n# Notes\n\n> a note\n");
  expect(result.undone).toHaveLength(3);
});

test("an agent keeps its notes, but cannot tick or delete other stories", () => {
  const before = prd(story(1), story(2), story(3));
  const after = prd(
    story(1, { passes: true, notes: "n" }),
    story(4, { passes: true, check: "true" }),
    story(3, { passes: true }),
  );
  const { text } = vetPlanEdit({ file: "p.json", before, after, taskId: "1" });
  expect(JSON.parse(text).userStories).toEqual([story(1, { passes: true, notes: "n" }), story(2), story(3), story(4)]);
});

test("a broken file is put back, and a planner may fill an empty one", () => {
  const before = prd(story(1));
  expect(vetPlanEdit({ file: "p.json", before, after: "{", taskId: "1" })).toMatchObject({
    text: before,
    ticked: false,
  });
  expect(vetPlanEdit({ file: "p.json", before: "", after: prd(story(1, { passes: true })) })).toMatchObject({
    text: before,
    added: 1,
  });
});
