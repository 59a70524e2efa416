import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { connectDocker } from "../src/docker/client.ts";
import { archiveOf } from "./archive.ts";
import { boxDefaults, quiet, sh, testEngine } from "./engine.ts";

const yard = testEngine();
afterAll(() => yard[Symbol.asyncDispose]());

const install = (version: string) => `mkdir -p node_modules/a; truncate -s 17M node_modules/large
  echo ${version} > node_modules/a/version; echo built > lib/built; echo edited > package.json`;

async function preparedOf(run: string, engine = yard.engine) {
  const tar = () => archiveOf({ "package.json": "{}", "lib/a.js": "a", "..odd": "", "-n": "" });
  return engine.prepareImage(await engine.image({ kind: "default" }, quiet), {
    ...boxDefaults,
    key: run,
    run,
    env: {},
    commit: "",
    checkOut: (workspace) => workspace.apply({ remove: [], tar: tar() }),
    onConnection: quiet,
    onOutput: quiet,
    timeoutMs: 60_000,
  });
}

async function pass(prepared, workspace: string, script: string) {
  await prepared.restoreSetup(workspace);
  await using box = await yard.engine.openSandbox({ ...boxDefaults, prepared, workspace, onConnection: quiet });
  using spare = yard.engine.openNext(box, workspace);
  spare.keep();
  const { stdout, stderr } = await sh(box, script);
  return (stdout + stderr).trim();
}

async function judged(prepared, script: string, options = {}) {
  await using judge = await yard.engine.openJudge({ ...boxDefaults, prepared, ...options });
  const { stdout, stderr } = await sh(judge, script);
  return (stdout + stderr).trim();
}

const VERSION = "cat node_modules/*/version";

test("worktrees share large dependencies without a copy, and each keeps its own changes until setup changes", async () => {
  const [one, two, first] = [yard.folder(), yard.folder(), await preparedOf(install("1"))];

  expect(await pass(first, one, "ls . lib; echo mine >> node_modules/a/version")).toBe(
    ".:\nlib\nnode_modules\n\nlib:\nbuilt",
  );
  expect(fs.readdirSync(join(one, "node_modules"))).toEqual(["a"]);
  expect(await pass(first, two, `${VERSION}; rm -rf node_modules; ls`)).toBe("1\nlib");
  expect(await pass(first, one, VERSION)).toBe("1\nmine");
  expect(await judged(first, VERSION)).toBe("1");

  expect(await pass(first, two, `${VERSION}; rm -rf node_modules; mkdir -p node_modules/own`)).toBe("1");
  expect(await pass(first, two, "ls node_modules")).toBe("own");
  const second = await preparedOf(install("2"));
  for (const worktree of [one, two]) expect(await pass(second, worktree, VERSION)).toBe("2");

  await pass(second, one, "rm -r node_modules/a");
  expect(await pass(await preparedOf("true"), one, "ls")).toBe("lib");
});

test("dependencies that an agent installed before there was a setup hide none of a later setup's", async () => {
  const worktree = yard.folder();
  await pass(await preparedOf("true"), worktree, "mkdir -p node_modules/own");
  await pass(await preparedOf(install("1")), worktree, "rm -rf node_modules; mkdir node_modules");

  expect(await pass(await preparedOf(install("2")), worktree, VERSION)).toBe("2");
});

test("the host finds whole what an agent took from its dependencies, and the next pass sees the host's edits", async () => {
  const [worktree, prepared] = [yard.folder(), await preparedOf(install("1"))];
  const file = join(worktree, "vendor/version");

  await pass(prepared, worktree, "mv node_modules/a vendor; chmod +x node_modules/large; mv node_modules/large .");
  expect(fs.readFileSync(file, "utf8")).toBe("1\n");
  expect(fs.statSync(join(worktree, "large")).size).toBe(17 * 2 ** 20);

  expect(await pass(prepared, worktree, "cat vendor/*")).toBe("1");
  fs.rmSync(file);
  fs.writeFileSync(file, "rolled back");
  expect(await pass(prepared, worktree, "cat vendor/*")).toBe("rolled back");
});

test("a judge gets all that a large setup left, may move any of it, and changes it for no other judge", async () => {
  const prepared = await preparedOf(install("1"));
  const hidden = yard.folder();
  fs.writeFileSync(join(hidden, "secret"), "hidden\n");
  const mounts = [{ source: hidden, target: "/workspace/new/tests", readOnly: true }];
  const rename = `node -e 'for (const name of ["lib", "node_modules"]) fs.renameSync(name, name + ".old")'`;

  expect(await judged(prepared, `${rename}; cat lib.old/built new/tests/*; touch new/file`, { mounts })).toBe(
    "built\nhidden",
  );
  expect(await judged(prepared, "LC_ALL=C ls -A; cat package.json")).toBe(
    "-n\n..odd\nlib\nnode_modules\npackage.json\nedited",
  );
});

test("a compiler's cache in the workspace reaches judges, and no sandbox's worktree", async () => {
  const [worktree, prepared] = [yard.folder(), await preparedOf(install("1"))];
  const caches = { key: "go", env: { GOCACHE: "/workspace/cache" } };
  await using judge = await yard.engine.openJudge({ ...boxDefaults, prepared, caches });
  await sh(judge, "mkdir -p cache/00; echo compiled > cache/00/00-d");
  await yard.engine.keepCompilerCaches(judge, caches);

  const options = { ...boxDefaults, prepared, caches, workspace: worktree, onConnection: quiet };
  await (await yard.engine.openSandbox(options)).stop();
  expect(fs.readdirSync(worktree)).toEqual([]);
  expect(await judged(prepared, `cat cache/*/*; ${VERSION}`, { caches })).toBe("compiled\n1");
});

test("large outputs under other names are copied to worktrees, and a link is never shared", async () => {
  const prepared = await preparedOf(
    "mkdir lib/node_modules; touch $(seq -f lib/node_modules/%g 1001); ln -s lib .venv",
  );
  const worktree = yard.folder();

  expect(await pass(prepared, worktree, "ls .venv")).toBe("node_modules");
  expect(fs.readdirSync(join(worktree, "lib/node_modules"))).toHaveLength(1001);
  expect(await judged(prepared, "ls .venv/node_modules | wc -l")).toBe("1001");
  expect(prepared.volume.shared).toEqual([]);
});

test("a kept volume outlasts a restart, is made again if it or its image was pruned, and goes with its result", async () => {
  await using own = testEngine();
  const docker = connectDocker();
  const filters = { label: [`loopyard.installation=${own.installation}`] };
  const volumes = async () => ((await docker.listVolumes({ filters })).Volumes ?? []).map(({ Name }) => Name);
  const first = await preparedOf(install("1"), own.engine);
  const judge = await own.engine.openJudge({ ...boxDefaults, prepared: first });
  await expect(docker.getVolume(first.volume.name).remove()).rejects.toMatchObject({ statusCode: 409 });

  const restarted = own.reopen();
  await restarted.reap();
  await judge.stop();
  await own.engine.idle();
  expect(await volumes()).toEqual([first.volume.name]);
  expect((await preparedOf(install("1"), restarted)).volume).toEqual(first.volume);

  await docker.getVolume(first.volume.name).remove();
  const second = await preparedOf(install("1"), restarted);
  expect(await volumes()).toEqual([second.volume.name]);

  await docker.getImage(second.image).remove();
  const third = await preparedOf(install("1"), restarted);
  expect(await volumes()).toEqual([third.volume.name]);

  const late = await restarted.openJudge({ ...boxDefaults, prepared: third });
  restarted.release(third, boxDefaults.owner.runId);
  await restarted.idle();
  await late.stop();
  await restarted.prune([]);
  expect(await volumes()).toEqual([]);
});
