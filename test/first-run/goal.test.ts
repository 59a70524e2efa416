import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { outcomes, startYard } from "../support/index.ts";

const GOAL = "greeting.txt says: hello";

test("a goal works on a green project with no manifest, until its checks and its reviewer agree", async () => {
  const drafts = ["npm test; echo hi > greeting.txt", "echo hello > greeting.txt"];
  await using yard = await startYard({
    files: {
      "package.json": JSON.stringify({ name: "app", scripts: { test: "node --test" } }),
      "test/a.test.mjs": 'import { test } from "node:test";\ntest("passes", () => {});\n',
    },
    model: ({ prompt, turn, toolResults }) => {
      if (!prompt.includes(GOAL)) return { text: "Nothing to do." };
      if (!prompt.includes("Review another agent's work")) {
        const draft = drafts[prompt.includes("It is too curt.") ? 1 : 0];
        return turn === 1 ? { shell: `touch junit.xml; ${draft}` } : { text: "Done." };
      }
      if (turn === 1) return { shell: "cat greeting.txt" };
      const met = toolResults.join().includes("hello");
      return {
        text: JSON.stringify({ verdict: met ? "met" : "not-met", reasons: met ? "I read it." : "It is too curt." }),
      };
    },
  });
  const image = yard.env.LOOPYARD_BASE_IMAGE ?? "node:20-bookworm";
  const goal = ["goal", GOAL, "--check", "test -f package.json", "--budget-usd", "7", "--image", image];

  const trial = await yard.cli(...goal, "--passes", "1", "--json");
  expect(trial.code).toBe(1);
  const stopped = await yard.status();
  expect(outcomes(stopped)).toEqual({ goal: "pass-limit: accepted" });
  expect(stopped.budgetUsd).toBe(7);
  expect(stopped.loops[0]?.checks).toMatchObject([
    { status: "green", tests: { passed: 1 } },
    { status: "green", label: "test -f package.json" },
    { status: "red", kind: "review", label: GOAL },
  ]);

  const file = /which you may edit, is (.+)/.exec(trial.stderr)?.[1] ?? "";
  appendFileSync(file, "parallel: 1\n");
  const refused = await yard.cli(...goal, "--model", "another");
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(`loopyard run --continue ${file}`) });

  const { run } = await yard.run("--continue", file);
  expect([run.id, outcomes(run)]).toEqual(["yard-1", { goal: "landed: accepted accepted" }]);
  expect(yard.repo.show("greeting.txt")).toBe("hello");
  expect(yard.repo.files()).toEqual(["greeting.txt", "package.json", "test/a.test.mjs"]);
  expect(yard.repo.git("status", "--porcelain", "--ignored")).toBe("");
});
