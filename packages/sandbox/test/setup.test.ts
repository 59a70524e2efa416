import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { connectDocker } from "../src/docker/client.ts";
import { type Setup, sandboxUser } from "../src/index.ts";
import { archiveOf } from "./archive.ts";
import { boxDefaults, quiet, sh, testEngine } from "./engine.ts";

const yard = testEngine();
afterAll(() => yard[Symbol.asyncDispose]());

async function stageOf(run: string, options: Partial<Setup> = {}, engine = yard.engine) {
  return engine.stage(await engine.image({ kind: "default" }, quiet), {
    ...boxDefaults,
    key: run,
    run,
    env: { HTTP_PROXY: "http://proxy.example.com" },
    source: () => archiveOf({ "package.json": "{}", "lib/a.js": "a", "docs/b.md": "b" }),
    onConnection: quiet,
    timeoutMs: 60_000,
    progress: quiet,
    ...options,
  });
}

const INSTALL = `mkdir deps lib/built && echo 'echo tool' > deps/tool && chmod 750 deps/tool && ln -s tool deps/link
  ln deps/tool deps/twin && cp deps/tool ~/.local/bin && echo edited > package.json`;

test("what setup added reaches judges, worktrees and HOME; its edits and its proxy do not", async () => {
  const stage = await stageOf(INSTALL);
  expect(stage.outputs).toEqual(["deps", "lib/built"]);
  expect(JSON.stringify(await connectDocker().getImage(stage.image).inspect())).not.toContain("proxy.example.com");

  const workspace = yard.folder();
  await stage.furnish(workspace);
  expect(fs.readdirSync(workspace)).toEqual(["deps", "lib"]);
  expect(fs.readlinkSync(join(workspace, "deps/link"))).toBe("tool");
  expect(fs.statSync(join(workspace, "deps/twin"))).toMatchObject({ mode: 0o100750, uid: sandboxUser.uid });

  await using box = await yard.engine.openSandbox({ ...boxDefaults, stage, workspace, onConnection: quiet });
  expect(await sh(box, "tool && rm ~/.local/bin/tool")).toMatchObject({ code: 0 });
  await using judge = await yard.engine.openJudge({ ...boxDefaults, stage });
  expect((await sh(judge, "tool; ls . lib")).stdout).toBe("tool\n.:\ndeps\nlib\n\nlib:\nbuilt\n");
});

test("a worktree's copy is left alone, mended or replaced, and never through a link", async () => {
  const [workspace, outside] = [yard.folder(), yard.folder()];
  const at = (path: string) => join(workspace, path);
  const stage = await stageOf(INSTALL);
  await stage.furnish(workspace);
  fs.writeFileSync(at("deps/cache"), "");
  await stage.furnish(workspace);
  expect(fs.existsSync(at("deps/cache"))).toBe(true);

  for (const path of ["deps", "lib"]) {
    fs.rmSync(at(path), { recursive: true });
    fs.symlinkSync(outside, at(path));
  }
  fs.writeFileSync(join(outside, "built"), "");
  await stage.furnish(workspace);
  expect(fs.readdirSync(at("deps"))).toEqual(["link", "tool", "twin"]);

  fs.writeFileSync(at("lock"), "committed");
  await (await stageOf("mkdir deps lib/more; touch deps/new lock")).furnish(workspace);
  expect(fs.readdirSync(at("deps"))).toEqual(["new"]);
  expect(fs.readFileSync(at("lock"), "utf8")).toBe("committed");
  expect(fs.readdirSync(outside)).toEqual(["built"]);
});

test("an older setup's outputs go, except what a commit has since brought to their paths", async () => {
  const workspace = yard.folder();
  await (await stageOf("mkdir dist old; touch dist/made old/made lock")).furnish(workspace);
  const newer = await stageOf("true");
  for (const path of ["lock", "dist/committed"]) fs.writeFileSync(join(workspace, path), "");
  await newer.furnish(workspace);
  expect(fs.readdirSync(workspace, { recursive: true }).sort()).toEqual(["dist", "dist/committed", "lock"]);
});

test("setup runs once, and again only if its image has gone or no kept run used it", async () => {
  const lines: string[] = [];
  const options = { progress: (line: string) => void lines.push(line), owner: { runId: "kept" } };
  const [stage] = await Promise.all([stageOf("echo ran", options), stageOf("echo ran", options)]);
  await yard.engine.prune(["kept"]);
  await stageOf("echo ran", options, yard.reopen());
  expect(lines).toEqual(["ran"]);

  await connectDocker().getImage(stage.image).remove();
  const again = await stageOf("echo ran", options);
  expect(lines).toEqual(["ran", "ran"]);
  await yard.engine.prune([]);
  await expect(connectDocker().getImage(again.image).inspect()).rejects.toMatchObject({ statusCode: 404 });
});

test("a setup that fails or hangs says so, and is not remembered", async () => {
  const failure = { name: "SetupError", message: "Setup exited with code 2.", output: "no such package\n" };
  await expect(stageOf("echo no such package >&2; exit 2", { key: "k" })).rejects.toMatchObject(failure);
  await expect(stageOf("sleep 999", { key: "k", timeoutMs: 100 })).rejects.toThrow("did not finish");
});
