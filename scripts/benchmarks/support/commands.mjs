import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const IMAGE = process.env.LOOPYARD_BASE_IMAGE || "node:20-bookworm";

const INHERITED = ["PATH", "HOME", "TMPDIR", "DOCKER_HOST", "LOOPYARD_BASE_IMAGE"];
/** No key, server or git setting of the developer's reaches either side of a comparison. */
export const cleanEnv = {
  ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
  GIT_CONFIG_GLOBAL: "/dev/null",
};

export async function command(program, args, { cwd, env } = {}) {
  const options = { cwd, env: { ...cleanEnv, ...env }, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)(program, args, options)).stdout.trim();
}

export function docker(...args) {
  return command("docker", args);
}

export function rivalFile(name) {
  return fileURLToPath(new URL(`../rivals/${name}`, import.meta.url));
}

/** Runs one of the scripts of rivals/bash.sh in a repository. */
export function bashRival(repo, ...args) {
  return command("bash", [rivalFile("bash.sh"), ...args.map(String)], { cwd: repo, env: { IMAGE } });
}

export async function megabytesIn(dir) {
  return Number.parseInt(await command("du", ["-sk", dir]), 10) / 1024;
}
