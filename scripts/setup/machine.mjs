import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
export const isLinuxRoot = process.platform === "linux" && process.getuid() === 0;
export const canInstall = isLinuxRoot && existsSync("/etc/debian_version");

// Root's cache depends on no variable, so that every clone and every HOME finds the same engine.
export const cacheDir = isLinuxRoot
  ? "/var/cache/loopyard"
  : join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "loopyard");

/** A failure that its message explains in full. */
export class SetupError extends Error {
  exitCode = 1;
}

/** The machine lacks something that set-up may not install. */
export class MissingError extends SetupError {
  exitCode = 3;
}

export function say(message) {
  process.stderr.write(`loopyard: ${message}\n`);
}

/** Runs a script's body, and turns an explained failure into its message and exit status. */
export async function main(body) {
  try {
    await body();
  } catch (thrown) {
    const error = explain(thrown);
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exitCode = error.exitCode;
  }
}

function explain(error) {
  if (!["EACCES", "EROFS"].includes(error.code) || !error.path) return error;
  const remedy = error.path.startsWith(checkout)
    ? "Use a checkout of your own, or take back what a run under sudo left in this one with chown -R."
    : "Set XDG_CACHE_HOME to a folder that you may write.";
  return new MissingError(`Set-up may not use ${error.path}. ${remedy}`);
}

// `su` without a dash and cron leave these off PATH, and dockerd, ip and debootstrap live there.
const searchPath = [process.env.PATH, "/usr/sbin", "/sbin"].join(delimiter);
export const toolEnv = { ...process.env, PATH: searchPath };

export function findProgram(name) {
  return searchPath
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** Returns the program's output, and shows it only on failure. The caller's standard input is left unread. */
export function run(program, args, { env, cwd } = {}) {
  const result = spawnSync(program, args, {
    cwd,
    env: { ...toolEnv, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (result.error?.code === "ENOENT") throw new MissingError(`${program} is missing. Install it and run this again.`);
  if (result.status === 0) return result.stdout.trim();
  const output = result.error?.message ?? `${result.stdout}${result.stderr}`.slice(-4000);
  throw new SetupError(`\`${[program, ...args].join(" ")}\` failed:\n${output}`);
}
