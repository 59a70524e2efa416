import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import type { ShimBox } from "../src/box/shim-box.ts";
import { connectDocker } from "../src/docker/client.ts";
import { Exchange } from "../src/index.ts";
import { boxDefaults, quiet, sh, testEngine } from "./engine.ts";

const yard = testEngine();
const { engine } = yard;
afterAll(() => yard[Symbol.asyncDispose]());

async function containers() {
  const label = [`loopyard.installation=${yard.installation}`, "loopyard.role=sandbox"];
  return (await connectDocker().listContainers({ all: true, filters: { label } })).map(({ Id }) => Id);
}

/** A worktree with one protected file. */
async function loop(path: string) {
  const [workspace, base, exchangeDir] = [yard.folder(), yard.folder(), yard.folder()];
  mkdirSync(join(workspace, "test"));
  for (const file of [join(workspace, path), join(base, "file")]) writeFileSync(file, "protected");
  const prepared = await engine.prepareImage(await engine.image({ kind: "default" }, quiet));
  async function open(prompt: string) {
    const { mount } = await Exchange.create(exchangeDir, { prompt });
    const mounts = [{ source: join(base, "file"), target: `/workspace/${path}`, readOnly: true }, mount];
    const box = await engine.openSandbox({ ...boxDefaults, prepared, workspace, mounts, onConnection: quiet });
    return Object.assign(box as ShimBox, { exchange: mount.target });
  }
  return { workspace, open };
}

test("a sandbox that was started ahead is as empty as a new one, and one that is not wanted is removed", async () => {
  const { workspace, open } = await loop("check.sh");
  const first = await open("one");
  using _spare = engine.openNext(first, workspace);
  await sh(first, `touch /tmp/left ~/left ${first.exchange}/left; chmod 0 ${first.exchange}`);
  await expect.poll(containers, { timeout: 60_000 }).toHaveLength(2);
  const ahead = await containers();
  await first.stop();

  const second = await open("two");
  expect(ahead).toContain(second.container.id);
  const { stdout } = await sh(second, `cat ${second.exchange}/*; ls /tmp/left ~/left ${second.exchange}/left`);
  expect(stdout).toBe("two");
  engine.openNext(second, workspace)[Symbol.dispose]();
  await second.stop();
  await expect.poll(containers, { timeout: 60_000 }).toEqual([]);
});

test("a spare whose protected mount has dropped is not used", async () => {
  const { workspace, open } = await loop("test/a.js");
  const first = await open("one");
  using _spare = engine.openNext(first, workspace);
  await first.stop();
  const others = async () => (await containers()).filter((id) => id !== first.container.id);
  await expect.poll(others, { timeout: 60_000 }).toHaveLength(1);
  writeFileSync(join(workspace, "replacement"), "writable", { mode: 0o666 });
  renameSync(join(workspace, "replacement"), join(workspace, "test/a.js"));

  await using second = await open("two");
  expect((await sh(second, "cat test/a.js")).stdout).toBe("protected");
});
