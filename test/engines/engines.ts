// Private engines of today's kinds, each with one small image.
import { cpSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { acquire } from "../../scripts/setup/lock.mjs";
import { checkout, run } from "../../scripts/setup/machine.mjs";
import { ensureRootlessUser, privateEngine, startEngine, stopEngine } from "../../scripts/setup/private-engine.mjs";
import { ensureSmallImage } from "../../scripts/setup/small-image.mjs";

export type TestEngine = Awaited<ReturnType<typeof startTestEngine>>;

export async function startTestEngine(kind: "docker-28" | "podman", rootless: boolean) {
  const engine = privateEngine(rootless ? `${kind}-rootless` : kind, { kind, rootless });
  // One engine of each kind serves every checkout.
  const turn = await acquire(`the tests on ${engine.name}`);
  const scratch = mkdtempSync(join(tmpdir(), "loopyard-engine-"));
  async function stop() {
    rmSync(scratch, { recursive: true });
    // Nothing is kept, so each run of the tests also covers an engine's first use.
    await stopEngine(engine, { remove: true }).finally(() => turn.close());
  }
  try {
    await startEngine(engine);
    const image = await ensureSmallImage(engine.host);
    const user = rootless || kind === "docker-28" ? await installFor(scratch) : undefined;
    // Root's Docker is used as most people use it: by an ordinary member of its socket's group.
    if (user && !rootless) user.gid = statSync(new URL(engine.host).pathname).gid;
    return { host: engine.host, image, user, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** The user of a rootless engine may be able to read neither this checkout nor root's Node. */
async function installFor(dir: string) {
  for (const name of ["dist", "docker", "package.json"])
    cpSync(join(checkout, name), join(dir, name), { recursive: true });
  cpSync(process.execPath, join(dir, "node"));
  run("chmod", ["-R", "a+rX", dir]);
  return { ...(await ensureRootlessUser()), node: join(dir, "node"), cli: join(dir, "dist/loopyard.js") };
}
