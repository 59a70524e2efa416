import fc from "fast-check";
import { expect, test } from "vitest";
import { nextTask, parsePlan, tickTask } from "./index.ts";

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
  ["p.json", "```json\n[]\n```", /p.json:1: .*not valid JSON.*```json/],
  ["p.md", "# Future\n- [ ] a\n", /every task is optional/],
  ["p.yaml", "tasks:\r  - title: a\r  - title: b\r", /bare CR/],
  ["p.yaml", "- title:\u00a0a\n  done: true\n", /p.yaml:1: .*no-break space/],
  ["p.json", "[]", /no tasks/],
  ["p.json", prd(story(1, { dependsOn: [9] })), /p.json:4: .*"9"/],
  ["p.json", prd(story(1, { dependsOn: [2] }), story(2, { dependsOn: [1] })), /1 → 2 → 1/],
])("an unusable %s is refused with the cause (%#)", (file, text, message) => {
  expect(() => parsePlan(file, text)).toThrow(message);
});

test("only a heading that names a section as optional makes it so", () => {
  const isOptional = (heading) => parsePlan("p.md", `- [ ] a\n## ${heading}\n- [ ] b\n`)[1].optional;
  const later = ["4. Future Enhancements", "Nice to Have ✨", "Optional: polish", "Optional / Future", "UI (optional)"];
  const required = ["Optional chaining migration", "Future of billing", "Optional parameters", "Future-proofing"];
  expect([...later, ...required].filter(isOptional)).toEqual(later);
});

test("prose is never run as a check, and a status beside `passes` may be any word", () => {
  const [task] = parsePlan("p.md", "- [ ] a\n  - Check: the page loads\n");
  expect(task.check).toBeUndefined();
  expect(task.body).toContain("the page loads");
  expect(parsePlan("p.json", prd(story(1, { status: "in review" })))[0].done).toBe(false);
});

test("a fence that is indented a little short of a task's text still belongs to the task", () => {
  const [task] = parsePlan("p.md", "  1. [ ] a\n    ```\n    code\n    ```\n    check: `npm test`\n");
  expect(task).toMatchObject({ body: expect.stringContaining("code"), check: "npm test" });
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

test.each([
  ["p.md", (titles) => titles.map((title) => `- [ ] ${title}\n`).join("")],
  ["p.json", (titles) => JSON.stringify(titles.map((description) => ({ description, passes: false })))],
  ["p.yaml", (titles) => titles.map((title) => `- title: ${title}\n`).join("")],
])("the ids made for %s outlive ticks, additions and reordering, and tell twins apart", (file, write) => {
  const ids = (text) => parsePlan(file, text).map(({ id }) => id);
  const text = write(["a", "日本", "中国", "a"]);
  const [a, japan, china, twin] = ids(text);
  expect(new Set([a, japan, china, twin]).size).toBe(4);
  expect(ids(write(["cafe\u0301\u00a0noir"]))).toEqual(ids(write(["café noir"])));
  expect(ids(tickTask(file, text, twin))).toEqual([a, japan, china, twin]);
  expect(ids(write(["new", "中国", "a", "a", "日本"])).slice(1)).toEqual([china, a, twin, japan]);
});

test("priorities, groups and blocked tasks decide what is next", () => {
  const tasks = parsePlan(
    "t.yaml",
    `tasks:
      - { title: second group, parallel_group: 2, priority: 1 }
      - { title: blocked, status: blocked, priority: 1 }
      - { title: no priority }
      - { title: first group, parallel_group: 1, priority: 2 }`,
  );
  expect(nextTask(tasks, [])?.title).toBe("first group");
  expect(nextTask(tasks, [tasks[3].id])?.title).toBe("no priority");
  expect(nextTask(tasks.with(3, { ...tasks[3], done: true }), [])?.title).toBe("second group");
});

test("a text is parsed once, however often it is read", () => {
  expect(parsePlan("p.md", Buffer.from(markdown).toString())[0]).toBe(parsePlan("p.md", markdown)[0]);
});
