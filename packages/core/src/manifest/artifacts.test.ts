import { expect, test } from "vitest";
import { specOf } from "../../test/specs.ts";

const withCheck = (check) => specOf({ loops: [{ name: "a", checks: ["true", check] }] });

test("command and score checks take artifacts", async () => {
  for (const check of [{ run: "x" }, { score: "x", atLeast: 1 }]) {
    const { loops } = await withCheck({ ...check, artifacts: ["./shots/*.png", "report/"] });
    expect(loops[0].checks.map(({ artifacts }) => artifacts)).toEqual([undefined, ["shots/*.png", "report"]]);
  }
});

test.each([
  [{ run: "x", artifacts: ["../shots"] }, "leaves the repository"],
  [{ run: "x", artifacts: [".git/config"] }, "cannot lie in .git"],
  [{ run: "x", artifacts: ["a"], hidden: { from: "../h", at: "h" } }, "could give the `hidden` tests away"],
  [{ approve: true, artifacts: ["a"] }, "does not apply to"],
])("%j is refused", async (check, reason) => {
  await expect(async () => withCheck(check)).rejects.toThrow(reason);
});

test("the gate's checks take none", async () => {
  const manifest = { loops: [{ name: "a" }], merge: { checks: [{ run: "x", artifacts: ["a"] }] } };
  await expect(async () => specOf(manifest)).rejects.toThrow("the gate keeps none");
});
