import { randomUUID } from "node:crypto";
import { chownSync, mkdirSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { removeAll } from "../src/files/paths.ts";
import { type Box, Engine, type ExecOptions, type ImageSource, sandboxUser } from "../src/index.ts";

export const PYTHON_IMAGE: ImageSource = { kind: "named", name: "loopyard/test:python" };
export const quiet = () => {};
export const boxDefaults = { mounts: [], resources: { memoryBytes: 1024 ** 3 }, owner: { runId: "run", loop: "loop" } };

const assetsDir = fileURLToPath(new URL("../../..", import.meta.url));
const log = { debug: quiet, info: quiet, warn: quiet, error: quiet };

/** An installation of its own on the real engine. It needs `scripts/with-env` and a built shim. */
export function testEngine() {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-sandbox-"));
  const installation = `test-${randomUUID()}`;
  const reopen = () => new Engine({ installation, stateDir: join(dir, "state"), assetsDir, log });
  const engine = reopen();
  return {
    engine,
    installation,
    /** The same installation, as a later process would see it. */
    reopen,
    /** A new, empty folder that the sandbox's user owns. */
    folder() {
      const folder = join(dir, randomUUID());
      mkdirSync(folder);
      chownSync(folder, sandboxUser.uid, sandboxUser.gid);
      return folder;
    },
    async [Symbol.asyncDispose]() {
      await engine.reap();
      await engine.prune([]);
      await removeAll(dir);
    },
  };
}

/** Runs a shell script, and collects what it prints. */
export async function sh(box: Box, script: string, options: Partial<ExecOptions> = {}) {
  const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const result = await box.exec({
    argv: ["sh", "-c", script],
    onOutput: (chunk, stream) => void chunks[stream].push(chunk),
    ...options,
  });
  return {
    ...result,
    stdout: Buffer.concat(chunks.stdout).toString(),
    stderr: Buffer.concat(chunks.stderr).toString(),
  };
}
