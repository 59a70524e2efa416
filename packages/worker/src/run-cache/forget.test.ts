import { join } from "node:path";
import { expect, test } from "vitest";
import { sh, tempDir, write } from "../../../git/test/helpers.ts";
import { LocalRuns } from "./local-runs.ts";

test("a worker that forgets a run keeps the files of a pass that it never handed in", async () => {
  const dir = tempDir();
  write(join(dir, "runs/run-1/loops"), {
    "reported/worktree/files/old.txt": "old",
    "crashed/worktree/files/work.txt": "work",
    "crashed/unreported.json": "{}",
  });
  const runs = new LocalRuns(join(dir, "runs"), { engine: { prune: async () => {} }, log: { warn() {} } });
  runs.owe();
  expect(runs.unreportedRuns()).toEqual(["run-1"]);
  await runs.forget(["run-1"]);
  expect(sh(dir, "find . -type f")).toMatch(/^\.\/unreported\/run-1-crashed-\d+\/files\/work.txt$/);
});
