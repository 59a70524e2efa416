import { expect, test } from "vitest";
import { loopOf, outcomes, shell, startYard } from "../support/index.ts";

test("a plan past a limit is refused, and an agent that makes one only loses its edit", async () => {
  const agent = shell(`case $LOOPYARD_PASS in
    1) yes -- '- [ ] more' | head -n 600000 >> PLAN.md ;;
    2) yes '  more' | head -c 11000000 >> PLAN.md ;;
    3) sed -i 's/\\[ \\]/[x]/' PLAN.md ;;
    esac; touch "pass-$LOOPYARD_PASS"`);
  const loops = [{ name: "a", prompt: "Build.", plan: "PLAN.md", agent, checks: ["true"] }];
  const files = { "PLAN.md": "- [ ] one\n", "deep.json": "[".repeat(2500) + "]".repeat(2500) };
  await using yard = await startYard({ manifest: { loops }, files });
  expect(await yard.cli("tasks", "deep.json")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("at most 100 levels deep"),
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ a: "landed: accepted accepted accepted" });
  expect(loopOf(run, "a").plan).toMatchObject({ total: 1, done: 1 });
  expect(yard.prompt("a", 2)).toMatch(/undone.*at most 10,000 tasks/);
  expect(yard.prompt("a", 3)).toMatch(/undone.*limit of 10 MB/);
  expect(yard.repo.show("PLAN.md")).toBe("- [x] one");
});
