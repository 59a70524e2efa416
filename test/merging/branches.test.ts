import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileLoop, outcomes, startLatch, startYard, TestRepo, writeFiles } from "../support/index.ts";
import { startForge } from "./forge.ts";

const PASSWORD = "made-up-forge-password";

test("a branch that a person turns red blames no loop, and they land once it is mended", async () => {
  await using latch = await startLatch();
  const loops = ["a", "b"].map((name) => fileLoop(name, latch.wait(name), { network: [latch.host] }));
  await using yard = await startYard({ manifest: { loops, merge: { checks: ["test ! -e BROKEN"] } } });
  const running = yard.startRun();
  await Promise.all(["a", "b"].map(latch.reached));
  const broken = yard.repo.commit({ BROKEN: "" });
  for (const name of ["a", "b"]) latch.release(name);

  const { pause } = await yard.until(({ state }) => state === "paused");
  expect(pause).toMatchObject({ cause: "branch-red", message: expect.stringContaining("main is red by itself") });
  expect(yard.repo.head()).toBe(broken);
  yard.repo.commit({ BROKEN: null });

  expect(outcomes((await running.result()).run)).toEqual({ a: "landed: accepted", b: "landed: accepted" });
  expect(yard.repo.files()).toEqual(["a.txt", "b.txt", "loopyard.yaml"]);
});

test("merge.into lands on another branch and leaves the target alone", async () => {
  await using yard = await startYard({ manifest: { loops: [fileLoop("a")], merge: { into: "overnight" } } });
  const before = yard.repo.head();

  expect((await yard.run()).run.published).toBe(true);
  expect(yard.repo.files("overnight")).toEqual(["a.txt", "loopyard.yaml"]);
  expect([yard.repo.head("main"), yard.repo.git("status", "--porcelain")]).toEqual([before, ""]);
});

test("with a git URL, landings are pushed and never forced, and a protected branch gets a pull request", async () => {
  await using latch = await startLatch();
  await using yard = await startYard({ files: { "README.md": "" } });
  await using forge = await startForge(yard.root, PASSWORD);
  const remote = new TestRepo(join(yard.root, "project.git"));
  yard.repo.git("clone", "--bare", ".", remote.dir);
  const helper = `!printf 'username=bot\\npassword=${PASSWORD}\\n'; :`;
  Object.assign(yard.env, { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "credential.helper", GIT_CONFIG_VALUE_0: helper });
  const runOf = (loop: object) => {
    yard.repo.write({ "loopyard.yaml": JSON.stringify({ repo: `${forge.url}/project.git`, loops: [loop] }) });
    return yard.startRun().result();
  };

  const first = runOf(fileLoop("a", `env; git config --list; ${latch.wait("a")}`, { network: [latch.host] }));
  await latch.reached("a");
  const personal = yard.repo.commit({ "mine.txt": "" });
  yard.repo.git("push", remote.dir, "main");
  latch.release("a");
  expect((await first).run.published).toBe(true);
  expect(remote.files("main")).toEqual(["README.md", "a.txt", "mine.txt"]);
  expect(remote.git("merge-base", personal, "main")).toBe(personal);

  writeFiles(remote.dir, { "hooks/update": '#!/bin/sh\n[ "$1" != refs/heads/main ]\n' });
  const { run, stderr } = await runOf(fileLoop("b"));
  expect([run.published, remote.files("main").includes("b.txt")]).toEqual([false, false]);
  expect(remote.files(run.resultBranch)).toContain("b.txt");
  expect(stderr).toContain(`gh pr create --repo ${forge.url}/project.git --base main --head ${run.resultBranch}`);
  // Logs, Redis, and the worker's clones and transcripts are all in the home.
  expect(spawnSync("grep", ["-rlF", PASSWORD, yard.home], { encoding: "utf8" })).toMatchObject({
    status: 1,
    stdout: "",
  });
});
