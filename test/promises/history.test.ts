import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byPass, fileLoop, outcomes, startLatch, startYard, writeFiles } from "../support/index.ts";

test("an amended commit stays gone, the loops' own changes move, and a moved repository keeps its run", async () => {
  await using latch = await startLatch();
  const network = [latch.host];
  const agent = byPass(`${latch.wait("b")}; echo loop > shared.txt`, "echo loop and person > shared.txt");
  const conflicting = { name: "b", prompt: "Edit.", agent, network, checks: ["grep loop shared.txt"] };
  await using yard = await startYard({
    manifest: { author: "me", loops: [fileLoop("a", latch.wait("a"), { network }), conflicting] },
  });
  yard.repo.git("config", "user.name", "Night Shift");
  yard.repo.git("config", "user.email", "night@example.com");
  const dropped = yard.repo.commit({ "secret.txt": "secret", "shared.txt": "start\n" });
  const running = yard.startRun();
  await Promise.all(["a", "b"].map(latch.reached));
  yard.repo.git("reset", "--hard", "HEAD~");
  yard.repo.commit({ "shared.txt": "person\n" });
  for (const name of ["a", "b"]) latch.release(name);

  expect(outcomes((await running.result()).run)).toEqual({ a: "landed: accepted", b: "landed: accepted accepted" });
  expect(yard.prompt("b", 2)).toContain("- shared.txt");
  expect(yard.repo.files()).toEqual(["a.txt", "loopyard.yaml", "shared.txt"]);
  expect(yard.repo.git("rev-list", "--branches")).not.toContain(dropped);
  const names = yard.repo.git("log", "--branches", "--grep=^Loopyard-Run:", "--format=%an <%ae>, %cn <%ce>");
  expect(new Set(names.split("\n"))).toEqual(
    new Set(["Night Shift <night@example.com>, Night Shift <night@example.com>"]),
  );

  const moved = join(yard.root, "moved");
  const clean = (cwd: string) => yard.start(["clean"], { cwd }).ended;
  renameSync(yard.repo.dir, moved);
  expect((await clean(yard.root)).stdout).toContain("Kept yard-1");
  expect((await clean(moved)).stdout).toContain("Cleaned 1 run");
  renameSync(moved, yard.repo.dir);
});

test("pull brings back no dropped commit, and a server keeps a run until it is pulled", async () => {
  await using yard = await startYard({ manifest: { loops: [fileLoop("a")] } });
  const dropped = yard.repo.commit({ "secret.txt": "secret" });
  const [, url] = await yard.start(["serve", "--port", "0"]).untilOutput(/serving at (\S+)/);
  const env = {
    LOOPYARD_SERVER: url,
    LOOPYARD_TOKEN: yard.controller()?.token,
    LOOPYARD_HOME: join(yard.root, "laptop"),
  };
  const remote = (...args: string[]) => yard.start(args, { env }).ended;
  await remote("run");
  expect((await remote("clean")).stdout).toContain("Kept yard-1");

  yard.repo.git("reset", "--hard", "HEAD~");
  expect(await remote("pull")).toMatchObject({ code: 1, stdout: expect.stringContaining("loopyard run --continue") });
  expect(yard.repo.files()).toEqual(["loopyard.yaml"]);
  await remote("run", "--continue");
  expect(await remote("pull")).toMatchObject({ code: 0 });
  expect(yard.repo.files()).toEqual(["a.txt", "loopyard.yaml"]);
  expect(yard.repo.git("rev-list", "--branches")).not.toContain(dropped);
  expect((await remote("clean")).stdout).toContain("Cleaned 1 run");
});

test("a remote that hangs is named, no worker is blamed, and Ctrl-C ends the run", async () => {
  await using latch = await startLatch();
  await using yard = await startYard({ files: { "README.md": "" } });
  const [forge, ssh, hang] = ["project.git", "ssh", "hang"].map((name) => join(yard.root, name));
  yard.repo.git("clone", "--bare", ".", forge);
  // In place of ssh, this runs the remote's command on this machine.
  writeFiles(yard.root, { ssh: `#!/bin/sh\nwhile [ -e ${hang} ]; do sleep 1; done\nexec sh -c "$2"\n` });
  Object.assign(yard.env, { GIT_SSH_COMMAND: ssh, GIT_SSH_VARIANT: "simple" });
  const loops = [fileLoop("a", latch.wait("a"), { network: [latch.host] })];
  yard.repo.write({ "loopyard.yaml": JSON.stringify({ repo: `ssh://example.com${forge}`, loops }) });
  const running = yard.startRun();
  await latch.reached("a");
  writeFiles(yard.root, { hang: "" });
  latch.release("a");

  const { warnings } = await yard.until((run) => run.warnings.length > 0);
  expect(warnings).toEqual([expect.stringContaining(`ssh://example.com${forge}`)]);
  expect(await running.kill("SIGINT")).toMatchObject({ code: 130 });
  writeFiles(yard.root, { hang: null });
  const { run } = await yard.run();
  expect([outcomes(run), run.published]).toEqual([{ a: "landed: accepted" }, true]);
});
