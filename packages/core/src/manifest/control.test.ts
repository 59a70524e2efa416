import { expect, test } from "vitest";
import { specOf } from "../../test/specs.ts";
import { same } from "../run/decide/amend-spec.ts";

const reported = { run: "npm test", report: "junit.xml" };
const withCheck = async (check: object, more = {}) => specOf({ loops: [{ name: "a", checks: [check], ...more }] });

test("a check that leaves the defaults alone has the spec that an older run stored", async () => {
  const { loops } = await withCheck({ ...reported, falsify: true, requireNewTest: false });
  expect(same(loops[0].checks, [{ kind: "command", ...reported, timeoutMs: 600_000 }])).toBe(true);
});

test.each([
  ["needs a `report`", { run: "npm test", falsify: true }, {}],
  ["needs a `report`", { run: "npm test", requireNewTest: true }, {}],
  ["does not apply to a `score` check", { score: "cat n", atLeast: 1, falsify: false }, {}],
  ["cannot go with `hidden`", { ...reported, requireNewTest: true, hidden: { from: "../x", at: "x" } }, {}],
  ["tasks land one by one", { ...reported, requireNewTest: true }, { plan: { file: "PLAN.md", split: true } }],
])("a check is refused with: %s", async (message, check, more) => {
  await expect(withCheck(check, more)).rejects.toThrow(message);
});

test.each(["falsify", "requireNewTest"])("`%s` is refused at the gate", async (key) => {
  const manifest = { loops: [{ name: "a" }], merge: { checks: [{ ...reported, [key]: true }] } };
  await expect(async () => specOf(manifest)).rejects.toThrow("move the check to a loop");
});
