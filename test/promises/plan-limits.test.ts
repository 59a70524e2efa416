import { expect, test } from "vitest";
import { loopOf, outcomes, shell, startYard } from "../support/index.ts";

test("a plan past a limit is refused, and an agent that makes one only loses its edit", async () => {
  const agent = shell(`case $LOOPYARD_PASS in
    1) yes -- '- [ ] more' | head -n 600000 >> PLAN.md ;;
    2) yes '  more' | head -c 11000000 >> PLAN.md ;;
    3) sed -i 's/\\[ \\]/[x]/' PLAN.md ;;
    esac; touch "pass-$LOOPYARD_PASS"`);
  const loops = [{ name: "a", prompt: "Build.", plan: "PLAN.md", agent, checks: ["true"] }];
  const tooLarge = {
    "deep.json": ["[".repeat(2500) + "]".repeat(2500), "at most 100 levels deep"],
    "long.yaml": [`tasks:\n${"  - title: a\n".repeat(300_000)}`, "at most 10,000 tasks"],
    "full.json": [`[{"title": "a", "steps": [${"1,".repeat(500_000)}]}]`, "at most 500,000 values"],
  };
  const files = { "PLAN.md": "- [ ] one\n" };
  await using yard = await startYard({ manifest: { loops }, files });
  for (const [file, [text = "", limit = ""]] of Object.entries(tooLarge)) {
    yard.repo.commit({ [file]: text });
    expect(await yard.cli("tasks", file)).toMatchObject({ code: 2, stderr: expect.stringContaining(limit) });
  }
  // A plan at the limit is read, though its dependencies are one chain.
  const chain = Array.from({ length: 10_000 }, (_, at) => ({ id: at + 1, title: "a", dependsOn: at || [] }));
  yard.repo.commit({ "chain.json": JSON.stringify(chain.reverse()) });
  expect((await yard.cli("tasks", "chain.json")).stdout).toContain("0 of 10000 tasks done.");

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ a: "landed: accepted accepted accepted" });
  expect(loopOf(run, "a").plan).toMatchObject({ total: 1, done: 1 });
  expect(yard.prompt("a", 2)).toMatch(/undone.*at most 10,000 tasks/);
  expect(yard.prompt("a", 3)).toMatch(/undone.*limit of 10 MB/);
  expect(yard.repo.show("PLAN.md")).toBe("- [x] one");
});
