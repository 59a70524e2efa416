import { expect, test } from "vitest";
import { mergeTicks } from "./merge-ticks.ts";
import { parsePlan } from "./plan.ts";
import { vetPlanEdit } from "./vet.ts";

test.each([
  ["PLAN.md", "- [ ] a\r\n", "- [x] a\r\n", "- [ ] a\r\n- [ ] b\r\n", "- [x] a\r\n- [ ] b\r\n"],
  [
    "prd.json",
    '[{"id":1,"title":"a","passes":false}]',
    '[{"id":1,"title":"a","passes":true}]',
    '[{"id":2,"title":"b","passes":false},{"id":1,"title":"a","passes":false}]',
    '[{"id":2,"title":"b","passes":false},{"id":1,"title":"a","passes":true}]',
  ],
])("a tick in %s is merged with a new task, from either side", (file, base, ticked, added, both) => {
  expect(mergeTicks(file, { base, ours: ticked, theirs: added })).toBe(both);
  expect(mergeTicks(file, { base, ours: added, theirs: ticked })).toBe(both);
});

test("a task that a person has reworded is not ticked", () => {
  expect(mergeTicks("PLAN.md", { base: "- [ ] a\n", ours: "- [x] a\n", theirs: "- [ ] b\n" })).toBe("- [ ] b\n");
});

test("anything more than ticks on both sides, or a broken plan, is left as a conflict", () => {
  const base = "- [ ] a\n";
  expect(mergeTicks("PLAN.md", { base, ours: "- [x] a\n  A note.\n", theirs: "- [ ] a\n- [ ] b\n" })).toBeUndefined();
  expect(mergeTicks("prd.json", { base: "[]", ours: "[]", theirs: "[" })).toBeUndefined();
});

test("with recheck, an agent that deletes its task does not take the task's check with it", () => {
  const [own, other] = ["- [ ] a\n  check: `true`\n", "- [ ] b\n"];
  const edit = { file: "PLAN.md", before: own + other, after: other, taskId: parsePlan("PLAN.md", own)[0].id };
  expect(vetPlanEdit(edit)).toMatchObject({ text: other, ticked: true });
  expect(vetPlanEdit({ ...edit, recheck: true })).toMatchObject({
    text: own.replace("[ ]", "[x]") + other,
    ticked: true,
  });
});
