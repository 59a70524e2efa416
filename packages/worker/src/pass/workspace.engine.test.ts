import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitFiles, newWorktree } from "../../../git/test/helpers.ts";
import { boxDefaults, quiet, testEngine } from "../../../sandbox/test/engine.ts";
import { layOut } from "./workspace.ts";

test("a file that was committed in setup's folder is still there after setup has changed", async () => {
  await using yard = testEngine();
  const { repo, base, worktree } = await newWorktree({ "deps.txt": "one" });
  const image = await yard.engine.image({ kind: "default" }, quiet);
  const checkOut = (workspace) => workspace.apply({ remove: [], tar: repo.tar(base) });
  async function layOutWith(key: string, commit: string) {
    const run = `mkdir vendor; touch vendor/${key} vendor/patched`;
    const setup = { ...boxDefaults, key, run, env: {}, onConnection: quiet, onOutput: quiet, timeoutMs: 120_000 };
    const prepared = await yard.engine.prepareImage(image, { ...setup, commit: base, checkOut });
    await layOut(undefined, worktree, { commit, branch: "loop" }, prepared, { setup: { inputs: [] } } as never);
  }

  await layOutWith("one", base);
  await layOutWith("two", await commitFiles(repo, base, { "vendor/patched": "ours", "vendor/own": "" }));
  expect(readdirSync(join(worktree.files, "vendor")).sort()).toEqual(["own", "patched", "two"]);
  expect(readFileSync(join(worktree.files, "vendor/patched"), "utf8")).toBe("ours");
});
