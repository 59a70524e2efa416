import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { connectDocker } from "../src/docker/client.ts";
import { type Setup, sandboxUser } from "../src/index.ts";
import { archiveOf, link } from "./archive.ts";
import { boxDefaults, quiet, sh, testEngine } from "./engine.ts";

const yard = testEngine();
afterAll(() => yard[Symbol.asyncDispose]());

const SOURCE = { "package.json": "{}", "lib/a.js": "a", "docs/b.md": "b" };

async function preparedOf(run: string, options: Partial<Setup> = {}, engine = yard.engine) {
  return engine.prepareImage(await engine.image({ kind: "default" }, quiet), {
    ...boxDefaults,
    key: run,
    run,
    env: { HTTP_PROXY: "http://proxy.example.com" },
    commit: "",
    checkOut: (workspace) => workspace.apply({ remove: [], tar: archiveOf(SOURCE) }),
    onConnection: quiet,
    onOutput: quiet,
    timeoutMs: 60_000,
    ...options,
  });
}

const INSTALL = `mkdir deps lib/built && echo 'echo tool' > deps/tool && chmod 750 deps/tool && ln -s tool deps/link
  ln deps/tool deps/twin && cp deps/tool ~/.local/bin && echo edited > package.json`;

test("a judge gets all that setup left, a worktree only what it added, and neither its proxy", async () => {
  const prepared = await preparedOf(INSTALL);
  expect(prepared.setup.outputs).toEqual(["deps", "lib/built"]);
  expect(JSON.stringify(await connectDocker().getImage(prepared.image).inspect())).not.toContain("proxy.example.com");

  const workspace = yard.folder();
  await prepared.restoreSetup(workspace);
  expect(fs.readdirSync(workspace)).toEqual(["deps", "lib"]);
  expect(fs.readlinkSync(join(workspace, "deps/link"))).toBe("tool");
  expect(fs.statSync(join(workspace, "deps/twin"))).toMatchObject({ mode: 0o100750, uid: sandboxUser.uid });

  await using box = await yard.engine.openSandbox({ ...boxDefaults, prepared, workspace, onConnection: quiet });
  expect(await sh(box, "tool && rm ~/.local/bin/tool")).toMatchObject({ code: 0 });
  await using judge = await yard.engine.openJudge({ ...boxDefaults, prepared });
  expect((await sh(judge, "tool; ls lib; cat package.json")).stdout).toBe("tool\na.js\nbuilt\nedited\n");
});

test("every way to use a file is noticed, even if its access time is set back again", async () => {
  const names = [
    "read",
    "copied",
    "cloned",
    "run",
    "linked",
    "hidden",
    "edited",
    "removed",
    "target",
    "asked",
    "unused",
  ];
  const files = {
    ...Object.fromEntries(names.map((name) => [name, "# text"])),
    link: link("target"),
    "seen/x": "",
    "unseen/y": "",
  };
  const run = `cat read link unseen/y; cp copied copy; node -e 'fs.copyFileSync("cloned", "clone")'; sh run; ln linked twin
    cat hidden; touch -a -d @0 hidden; echo new > edited; rm removed; test -f asked; ls seen; touch unseen/made`;
  const { setup } = await preparedOf(run, { checkOut: (into) => into.apply({ remove: [], tar: archiveOf(files) }) });
  expect({ ...setup, usedFiles: setup.usedFiles.toSorted() }).toMatchObject({
    traced: true,
    usedFiles: [
      "cloned",
      "copied",
      "edited",
      "hidden",
      "link",
      "linked",
      "read",
      "removed",
      "run",
      "target",
      "unseen/y",
    ],
    listedFolders: ["seen"],
    outputs: ["clone", "copy", "twin", "unseen/made"],
  });
  expect(setup.written).toContainEqual({ path: "edited", oid: "3e757656cf36eca53338e520d134963a44f793f8" });
  expect(setup.written).toContainEqual({ path: "removed", oid: null });
});

test("a cache lasts only if the setup that wrote it may keep it", async () => {
  const scope = { key: "project", env: {} };
  const cached = async (name: string, use: "keep" | "read" | "share-packages") => {
    const listing = [];
    const run = `mkdir -p ~/.cache/pip && ls ~/.cache/pip && touch ~/.cache/pip/${name}`;
    await preparedOf(run, { caches: { scope, use }, onOutput: (chunk) => void listing.push(chunk) });
    return listing.join("");
  };
  expect(await cached("users", "keep")).toBe("");
  expect(await cached("pass", "share-packages")).toBe("users\n");
  expect(await cached("gate", "read")).toBe("users\n");
  expect(await cached("later", "keep")).toBe("users\n");
  await yard.engine.emptyCaches();
  expect(await cached("afresh", "read")).toBe("");
});

test("a worktree's copy is left alone, mended or replaced, and never through a link", async () => {
  const [workspace, outside] = [yard.folder(), yard.folder()];
  const at = (path: string) => join(workspace, path);
  const prepared = await preparedOf(INSTALL);
  await prepared.restoreSetup(workspace);
  fs.writeFileSync(at("deps/cache"), "");
  await prepared.restoreSetup(workspace);
  expect(fs.existsSync(at("deps/cache"))).toBe(true);

  for (const path of ["deps", "lib"]) {
    fs.rmSync(at(path), { recursive: true });
    fs.symlinkSync(outside, at(path));
  }
  fs.writeFileSync(join(outside, "built"), "");
  await prepared.restoreSetup(workspace);
  expect(fs.readdirSync(at("deps"))).toEqual(["link", "tool", "twin"]);

  fs.writeFileSync(at("lock"), "committed");
  await (await preparedOf("mkdir deps lib/more; touch deps/new lock")).restoreSetup(workspace);
  expect(fs.readdirSync(at("deps"))).toEqual(["new"]);
  expect(fs.readFileSync(at("lock"), "utf8")).toBe("committed");
  expect(fs.readdirSync(outside)).toEqual(["built"]);
});

test("an older setup's outputs go, except what a commit has since brought to their paths", async () => {
  const workspace = yard.folder();
  await (await preparedOf("mkdir dist old; touch dist/made old/made lock")).restoreSetup(workspace);
  const newer = await preparedOf("true");
  for (const path of ["lock", "dist/committed"]) fs.writeFileSync(join(workspace, path), "");
  await newer.restoreSetup(workspace);
  expect(fs.readdirSync(workspace, { recursive: true }).sort()).toEqual(["dist", "dist/committed", "lock"]);
});

test("setup runs once, and again only if its image has gone or no kept run used it", async () => {
  const lines: string[] = [];
  const options = { onOutput: (chunk: Buffer) => void lines.push(`${chunk}`.trim()), owner: { runId: "kept" } };
  const [prepared] = await Promise.all([preparedOf("echo ran", options), preparedOf("echo ran", options)]);
  await yard.engine.prune(["kept"]);
  await preparedOf("echo ran", options, yard.reopen());
  expect(lines).toEqual(["ran"]);

  await connectDocker().getImage(prepared.image).remove();
  const again = await preparedOf("echo ran", options);
  expect(lines).toEqual(["ran", "ran"]);
  await yard.engine.prune([]);
  await expect(connectDocker().getImage(again.image).inspect()).rejects.toMatchObject({ statusCode: 404 });
});

test("a setup that fails or hangs says so, and is not remembered", async () => {
  const failure = { name: "SetupError", message: "Setup exited with code 2." };
  await expect(preparedOf("echo no such package >&2; exit 2", { key: "k" })).rejects.toMatchObject(failure);
  await expect(preparedOf("sleep 999", { key: "k", timeoutMs: 100 })).rejects.toThrow("did not finish");
});
