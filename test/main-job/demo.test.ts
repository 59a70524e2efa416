import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { outcomes, startYard } from "../support/index.ts";

test("the demo lands three ports with the real Claude Code, refuses the one cheat, and says that the model is scripted", async () => {
  await using yard = await startYard();

  const { code, stdout, stderr } = await yard.start(["demo", "--json"], { env: { TMPDIR: yard.root } }).ended;

  const run = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(stderr).toContain("The model is scripted");
  const lines = Object.values(outcomes(run));
  expect(lines).toEqual(Array(3).fill(expect.stringMatching(/^landed: \w+ \w+ \w+/)));
  expect(lines.filter((line) => line.includes("tampered"))).toHaveLength(1);
  const tests = execFileSync("node", ["--test"], {
    cwd: run.source.location,
    env: { PATH: process.env.PATH },
    encoding: "utf8",
  });
  expect(tests).toMatch(/pass [1-9]\d+\n. fail 0/);
});
