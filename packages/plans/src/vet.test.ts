import { expect, test } from "vitest";
import { parsePlan, vetPlanEdit } from "./index.ts";

const markdown =
  "# Plan\n- [ ] parent\n  - [ ] child\n    check: `npm test`\n- [X] old\n- [2026-01-29] log\n```\n- [ ] no\n```\n## Optional\n1. [ ] extra\n";
const story = (id, more = {}) => ({ id, title: `story ${id}`, passes: false, ...more });
const prd = (...userStories) => JSON.stringify({ project: "p", userStories }, null, 2);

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
  const after = "- [x] a\n  a note\n- [x] c\n  check: `true`\n## Optional\n- [ ] b\n";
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

const yaml = `# Sprint 4
tasks:
    - title: Parse   # first
      completed: false
      check: npm test
    - title: Print
      completed: false
`;
const vetYaml = (after, before = yaml) =>
  vetPlanEdit({ file: "t.yaml", before, after, taskId: parsePlan("t.yaml", before)[0].id });

test("an honest YAML edit is kept byte for byte, and a refused tick leaves the notes and new tasks", () => {
  const unticked = `${yaml.replace("      check", "      notes: Use the lexer.\n      check")}    - title: Lint\n`;
  const after = unticked.replace("false", "true");
  expect(vetYaml(after)).toEqual({ text: after, unticked, ticked: true, added: 1, undone: [] });
});

test.each([
  ["another task's tick", (text) => text.replace("false", "true"), /tick on "Print"/],
  ["a weaker check", (text) => text.replace("npm test", '"true"'), /Changing or moving "Parse"/],
  ["a new title", (text) => text.replace("Print", "Print less"), /Changing or moving "Print"/],
  ["making a task optional", (text) => `${text}      optional: true\n`, /Changing or moving "Print"/],
  ["a deletion", (text) => text.slice(0, text.indexOf("    - title: Print")), /Deleting "Print"/],
  ["a key beside the list", (text) => `${text}owner: me\n`, /rest of the plan/],
])("in YAML, %s is undone and the agent's own tick stays", (_, edit, remark) => {
  const ticked = yaml.replace("false", "true");
  expect(vetYaml(edit(ticked))).toMatchObject({ text: ticked, undone: [expect.stringMatching(remark)] });
});

test("a new YAML task loses its tick and its check, in a file that keeps its comments and line ends", () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const { text } = vetYaml(saved(`${yaml}    - { title: Lint, completed: true, check: "true" }\n`), saved(yaml));
  expect(parsePlan("t.yaml", text).at(-1)).toMatchObject({ title: "Lint", done: false, check: undefined });
  expect(text).toMatch(/# Sprint 4\r\n.*# first\r\n/s);
});

test.each([
  ["its own task", "- [ ] a\n  more\n- [ ] b\n", "- [ ] b\n", "- [ ] b\n"],
  ["the last task", "# Plan\n- [ ] a\n", "# Plan\n", "# Plan\n"],
  ["the last task and the prose", "# Plan\n- [ ] a\n", "", "# Plan\n"],
  ["every task", "- [ ] a\n- [ ] b\n- [x] c\n", "", "- [ ] b\n- [x] c\n"],
  ["the first of two twins", "- [ ] a\n- [ ] a\n", "- [ ] a\n", "- [ ] a\n"],
  ["its task with the finished ones inside it", "- [ ] a\n  - [x] c\n- [ ] b\n", "- [ ] b\n", "- [ ] b\n"],
  ["its task, to log it in other words", "- [ ] a\n- [ ] b\n", "- [ ] b\n- [x] did it\n", "- [x] a\n- [ ] b\n"],
])("an agent that deletes %s has ticked only its own", (_, before, after, text) => {
  const taskId = parsePlan("p.md", before)[0].id;
  expect(vetPlanEdit({ file: "p.md", before, after, taskId })).toMatchObject({ text, unticked: before, ticked: true });
});

test("a deleted task that another depends on stays, ticked", () => {
  const waiting = story(2, { dependsOn: [1] });
  const edit = { file: "p.json", before: prd(story(1), waiting), after: prd(waiting), taskId: "1" };
  expect(vetPlanEdit(edit)).toMatchObject({
    text: prd(story(1, { passes: true }), waiting),
    undone: [expect.stringContaining("other tasks need it")],
  });
});

test("a planner may replace a finished plan and use its ids again, but no plan with an open task", () => {
  const after = prd(story(1, { title: "new" }));
  const replace = (...stories) => vetPlanEdit({ file: "p.json", before: prd(...stories), after, planning: true }).text;
  expect(replace(story(1, { passes: true }))).toBe(after);
  expect(replace(story(1))).toBe(prd(story(1)));
});
