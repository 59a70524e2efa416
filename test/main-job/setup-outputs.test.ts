import { expect, test } from "vitest";
import { byPass, outcomes, startYard } from "../support/index.ts";

test("a lockfile that setup made can be committed, but only by the agent", async () => {
  const setup = {
    run: "mkdir -p vendor && cp deps.txt vendor/installed && { test -f deps.lock || echo made > deps.lock; }",
    inputs: ["deps.txt", "deps.lock"],
  };
  const first = { name: "first", prompt: "Work.", checks: ["test -f done"] };
  const agent = byPass("test -f deps.lock", "echo pinned > deps.lock", "cat deps.lock vendor/installed > done");
  await using yard = await startYard({
    files: { "deps.txt": "one\n" },
    manifest: { defaults: { setup }, loops: [{ ...first, agent }] },
  });
  const { run } = await yard.run();
  expect(outcomes(run)).toEqual({ first: "landed: unchanged accepted accepted" });
  expect(yard.repo.files()).toEqual(["deps.lock", "deps.txt", "done", "loopyard.yaml"]);
  expect(yard.repo.show("done")).toBe("pinned\none");
});
