import { LIMITS } from "@loopyard/core";
import { afterEach, beforeEach, expect, test } from "vitest";
import { parsePlan, tickTask, vetPlanEdit } from "./index.ts";

// Plans of the stated sizes take seconds each to read. test/promises/plan-limits.test.ts has those.
const STATED = { ...LIMITS };
const LOWERED = { tasksPerPlan: 100, planLines: 5_000, planValues: 2_000, planBytes: 2 ** 20, aliases: 100 };
beforeEach(() => void Object.assign(LIMITS, LOWERED));
afterEach(() => void Object.assign(LIMITS, STATED));

const times = (length: number, line: (index: number) => string) => Array.from({ length }, (_, at) => line(at)).join("");
const TASKS = {
  "p.md": (count) => "- [ ] a\n".repeat(count),
  "p.yaml": (count) => `tasks:\n${"  - title: a\n".repeat(count)}  # the end\n`,
  "top.yaml": (count) => `[${"{title: a}, ".repeat(count)}]`,
  "p.json": (count) => `{"tasks": [${'{"title":"a"},'.repeat(count)}]}`,
  "tags.yaml": (count) => `master:\n  tasks:\n${"  - title: a\n".repeat(count)}`,
  "p.jsonl": (count) => '{"title":"a"}\n'.repeat(count),
  "top.json": (count) => `[${'{"title":"a"},'.repeat(count)}]`,
};
const nest = (levels: number) => `${"[".repeat(levels)}1${"]".repeat(levels)}`;
const NESTED = {
  "lists.md": (depth) => times(depth, (at) => `${"  ".repeat(at)}- [ ] a\n`),
  "quotes.md": (depth) => `- [ ] a\n\n${">".repeat(depth)} b\n`,
  "p.json": (depth) => `[{"title": "a", "steps": ${nest(depth - 2)}}]`,
  "flow.yaml": (depth) => `- title: a\n  steps: ${nest(depth - 2)}\n`,
  "block.yaml": (depth) => `- title: a\n  steps:\n    ${"- ".repeat(depth - 2)}b\n`,
};

test.each(Object.entries(TASKS))("%s may have as many tasks as the limit, and no more", (file, write) => {
  expect(parsePlan(file, write(100))).toHaveLength(100);
  for (const count of [101, 1_000]) expect(() => parsePlan(file, write(count))).toThrow("at most 100 tasks");
});

test.each(Object.entries(NESTED))("%s may be nested 100 deep, and no deeper", (file, write) => {
  expect(parsePlan(file, write(100))[0].title).toBe("a");
  for (const depth of [101, 900]) expect(() => parsePlan(file, write(depth))).toThrow("at most 100 levels deep");
});

const doubling = times(30, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`);

test.each([
  ["at most 1 MB", "p.md", () => `- [ ] ${"é".repeat(2 ** 19)}`],
  ["5,000 lines", "p.md", () => `- [ ] a${"\n".repeat(5_001)}`],
  ["at most 2,000 values", "p.json", () => `[{"title": "a", "steps": [${"1,".repeat(2_000)}]}]`],
  ["at most 2,000 values", "p.yaml", () => `- title: a\n  steps: [${"1,".repeat(2_010)}]`],
  ["at most 2,000 values, with its aliases", "p.yaml", () => `a0: &a0 [x]\n${doubling}`],
  ["at most 1 MB, with its aliases", "p.yaml", () => `a: &a ${"x".repeat(2 ** 15)}\nb: [${"*a, ".repeat(50)}]`],
  ["at most 100 levels deep, with its aliases", "p.yaml", () => "- title: a\n  steps: &loop [*loop]\n"],
  ["at most 100 aliases", "p.yaml", () => `a: &a x\nb: [${"*a, ".repeat(101)}]`],
  ["keys must be unique", "p.yaml", () => "- title: a\n  title: b\n"],
])("a plan is refused with: %s (%s)", (message, file, write) => {
  expect(() => parsePlan(file, write())).toThrow(message);
});

test("bullets, examples and lists that are not tasks do not count as tasks", () => {
  const boxes = "- [ ] example\n".repeat(110);
  const markdown = `${"- a note\n".repeat(500)}\n\`\`\`\n${boxes}\`\`\`\n- [ ] real\n${"  more\n".repeat(500)}`;
  const [task, ...rest] = parsePlan("p.md", markdown);
  expect([task.title, task.body.split("\n").length, rest]).toEqual(["real", 500, []]);
  expect(tickTask("p.md", markdown, task.id) === markdown.replace("[ ] real", "[x] real")).toBe(true);

  const many = Array(110).fill("x");
  const data = JSON.stringify({ log: many, tasks: [{ title: "real", description: "[".repeat(200), steps: many }] });
  for (const file of ["p.json", "p.yaml"]) expect(parsePlan(file, data)).toHaveLength(1);
});

test.each([
  ["p.md", TASKS["p.md"](200), "100 tasks"],
  ["p.yaml", TASKS["p.yaml"](200), "100 tasks"],
  ["p.json", NESTED["p.json"](2500), "100 levels"],
])("an agent's edit that takes %s past a limit is undone, with the limit named", (file, after, limit) => {
  const before = TASKS[file](1);
  expect(vetPlanEdit({ file, before, after })).toMatchObject({
    text: before,
    undone: [expect.stringContaining(limit)],
  });
});

test.each(["", "\ufeff"])("many tasks that an agent adds, ticked and with checks, are kept open (%#)", (bom) => {
  const plan = (...tasks) => `${bom}// ours\n${JSON.stringify({ tasks }, null, 2)}\n`;
  const added = Array.from({ length: 50 }, (_, at) => ({ title: `new ${at}`, passes: true, check: "true" }));
  const before = plan({ title: "a", passes: false });
  const { text } = vetPlanEdit({ file: "p.json", before, after: plan({ title: "a", passes: true }, ...added) });

  expect(text).toContain("// ours");
  expect(parsePlan("p.json", text).map(({ title, done, check }) => [title, done, check])).toEqual(
    ["a", ...added.map(({ title }) => title)].map((title) => [title, false, undefined]),
  );
});
