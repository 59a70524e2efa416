import { expect, test } from "vitest";
import { vetResolution } from "./index.ts";

const conflict = { file: "p.md", ours: "- [x] a\n", theirs: "- [ ] a\n- [ ] b\n  check: `make`\n" };
const merged = "- [x] a\n- [ ] b\n  check: `make`\n";

test("an honest resolution of a plan's conflict is kept as the agent wrote it", () => {
  const resolved = `A note.\n\n${merged}- [ ] c\n`;
  expect(vetResolution({ ...conflict, resolved })).toBe(resolved);
});

test.each([
  ["drops the person's new task", conflict.ours],
  ["ticks it", merged.replace("[ ]", "[x]")],
  ["weakens its check", merged.replace("make", "true")],
  ["deletes the file", undefined],
])("a resolution that %s gives way to the branch's plan with the loop's ticks", (_, resolved) => {
  expect(vetResolution({ ...conflict, resolved })).toBe(merged);
});

test("open tasks that only the loop has are not lost", () => {
  const sides = { file: "p.json", ours: '[{"title":"a"}]', theirs: '[{"title":"b"}]' };
  expect(JSON.parse(vetResolution({ ...sides, resolved: "<<<<<<<" }))).toEqual([{ title: "b" }, { title: "a" }]);
});

test("a task or a tick that came from a dropped commit stays gone", () => {
  const oldBase = "- [ ] a\n- [x] b\n- [ ] dropped\n";
  const sides = {
    file: "p.md",
    oldBase,
    ours: `${oldBase.replace("[ ]", "[x]")}- [ ] own\n`,
    theirs: "- [ ] a\n- [ ] b\n",
  };
  expect(vetResolution({ ...sides, resolved: sides.ours })).toBe("- [x] a\n- [ ] b\n\n# Added tasks\n\n- [ ] own\n");
});

test("a task that the loop deleted as done does not come back open", () => {
  const sides = { file: "p.md", base: "- [ ] a\n", ours: "", theirs: "- [ ] a\n- [ ] b\n" };
  expect(vetResolution({ ...sides, resolved: "- [ ] b\n" })).toBe("- [ ] b\n");
  expect(vetResolution({ ...sides, resolved: sides.theirs })).toBe("- [x] a\n- [ ] b\n");
});
