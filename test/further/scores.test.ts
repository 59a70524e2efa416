import { expect, test } from "vitest";
import { byPass, loopOf, outcomes, startYard } from "../support/index.ts";

/** The size, plus noise that is the same in every judge, so that no load on the machine can change an outcome. */
const NOISY = "echo >> runs; echo $(($(cat size) + $(wc -l < runs) % 2 * 10))";

test("an open-ended score keeps a real gain, drops one within the noise, and lands its best at the cap", async () => {
  const loop = {
    name: "shrink",
    prompt: "Make it smaller.",
    agent: byPass("echo 50 > size; git commit -qam 'Halve it'", "echo 49 > size; git commit -qam 'Shave it'"),
    limits: { passes: 2 },
    checks: [{ score: NOISY, better: "lower", keepImproving: true, samples: 4 }],
  };
  await using yard = await startYard({ manifest: { loops: [loop] }, files: { size: "100\n" } });

  const { run, code } = await yard.run();

  expect([code, outcomes(run), yard.repo.show("size")]).toEqual([0, { shrink: "landed: accepted dropped" }, "50"]);
  const { score, passes, detail } = loopOf(run, "shrink");
  const dropped = passes[1];
  expect(score).toMatchObject({ base: 105, best: 55, bestPass: 1, ended: "pass-limit", samples: 4 });
  expect(dropped.score).toMatchObject({ value: 54, best: 55, kept: false });
  expect(detail).toContain("It landed on main. Its score went from 105 to 55, with pass 1.");
  expect(yard.repo.head(dropped.ref)).toBe(dropped.commit);
  expect(yard.prompt("shrink", 2)).toContain("| 1 | 55 | kept | Halve it |");
});
