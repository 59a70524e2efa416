import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { onTestFinished } from "vitest";

/** A home whose path is too long for a unix socket, and has a space in it. */
export async function longHome() {
  const root = await mkdtemp(join(tmpdir(), "loopyard-test-"));
  onTestFinished(() => rm(root, { recursive: true, force: true }));
  const home = join(root, "a long name ".repeat(10).trim());
  await mkdir(home);
  return home;
}

/** Runs code, whose imports are relative to src/home, in a process that stays until it is killed. */
export async function inAnotherProcess(home: string, code: string) {
  const outfile = join(home, "other.mjs");
  await build({
    stdin: {
      contents: `const home = process.argv[2]; ${code}; console.log("ready"); setInterval(() => {}, 1000);`,
      resolveDir: join(import.meta.dirname, "../src/home"),
    },
    banner: {
      js: 'const require = (await import("node:module")).createRequire(import.meta.url); const __filename = "";',
    },
    external: ["@loopyard/sandbox"],
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    outfile,
  });
  const child = spawn(process.execPath, [outfile, home], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  onTestFinished(kill);
  await Promise.race([once(child.stdout, "data"), exited.then(() => Promise.reject(new Error("it exited early")))]);
  return { child, kill };
}
