import { expect, test } from "vitest";
import { specOf } from "../../test/specs.ts";

const withPlan = async (plan: object, more = {}) =>
  specOf({ loops: [{ name: "a", plan: { file: "PLAN.md", ...plan }, ...more }] });

test("a plan that leaves the defaults alone has the spec that an older run stored", async () => {
  const { loops } = await withPlan({ land: "at-end", recheck: false });
  expect(loops[0].plan).toStrictEqual({ file: "PLAN.md", split: false });
});

test.each([
  ["cannot go with `split`", { split: true }, {}],
  ["race: cannot go with `land: each-task`", {}, { race: 2 }],
  ["requireNewTest: cannot go with", {}, { checks: [{ run: "t", report: "r.xml", requireNewTest: true }] }],
  ["at-end", { land: "often" }, {}],
  ['Did you mean "plan.recheck"?', {}, { recheck: true }],
])("`land: each-task` is refused with: %s", async (message, plan, more) => {
  await expect(withPlan({ land: "each-task", ...plan }, more)).rejects.toThrow(message);
});
