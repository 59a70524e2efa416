import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { newProject, sh, tempDir, write } from "../../test/helpers.ts";
import { publish, takeIn } from "../index.ts";

test("no tree is read while the branch stands still, or moves to what landed", async () => {
  const bin = tempDir();
  const log = join(bin, "log");
  write(bin, { git: `#!/bin/sh\nPATH=\${PATH#*:}\necho "$1" >> '${log}'\nexec git "$@"\n` });
  sh(bin, "chmod +x git");
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { root, user, repo, commit, offer } = await newProject();
  const commandsOfTakingIn = async () => {
    sh(bin, "rm log");
    await takeIn(repo, root, "trunk", "refs/upstream/branch", commit);
    return sh(bin, "sort -u log").split("\n");
  };

  expect(await commandsOfTakingIn()).toEqual(["for-each-ref", "rev-parse"]);
  await publish(repo, root, offer);
  expect(await commandsOfTakingIn()).toEqual(["for-each-ref", "rev-parse", "update-ref"]);
  user("echo edit > b.txt; git commit -qam Edit");
  expect(await commandsOfTakingIn()).not.toContain("ls-tree");
});
