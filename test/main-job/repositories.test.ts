import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileLoop, startYard, writeFiles } from "../support/index.ts";

test("an unusual repository works: spaces, no main, hooks, signed commits, no identity, another owner", async () => {
  await using yard = await startYard({
    manifest: { name: "odd", loops: [fileLoop("a")] },
    folder: "my repo's folder",
    branch: "trunk",
  });
  const hookRan = join(yard.root, "hook-ran");
  writeFiles(yard.root, {
    gitconfig:
      "[commit]\ngpgsign = true\n[gpg]\nprogram = false\n[user]\nuseConfigOnly = true\n[safe]\ndirectory = *\n",
  });
  yard.repo.write({ ".git/hooks/post-merge": `#!/bin/sh\ntouch ${hookRan}\n` });
  yard.env.GIT_CONFIG_GLOBAL = join(yard.root, "gitconfig");
  const owner = process.getuid?.() === 0 ? "4321" : String(process.getuid?.());
  execFileSync("chown", ["-R", owner, yard.repo.dir]);
  execFileSync("chmod", ["755", yard.root]);

  const { code, run } = await yard.run();

  expect({ code, ...run }).toMatchObject({ code: 0, into: "trunk", published: true });
  expect(execFileSync("find", [yard.repo.dir, "!", "-uid", owner], { encoding: "utf8" })).toBe("");
  expect(yard.repo.show("a.txt", "trunk")).toBe("a");
  expect(existsSync(hookRan)).toBe(false);
});
