import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dockerConfigDir } from "../../packages/sandbox/src/docker/endpoint.mjs";
import { installFromCondaForge } from "./conda.mjs";
import { ensure } from "./lock.mjs";
import { cacheDir, checkout, run, SetupError } from "./machine.mjs";
import { ensureNewerPrograms, newerBin } from "./newer-debian.mjs";

const prefix = join(cacheDir, "compose");
const cached = join(prefix, "bin/docker-compose");

/** The command that runs Docker Compose. A machine without one gets conda-forge's, in the cache. */
export async function ensureCompose() {
  const find = () => [["docker", "compose"], ["docker-compose"], [cached]].find(readsOurFile);
  const otherwise =
    "The tests of compose.yaml need Docker Compose 2.24 or later: https://docs.docker.com/compose/install/";
  await ensure(prefix, find, () => installFromCondaForge("docker-compose", prefix, otherwise));
  // If even that one fails, the fault is the file's, and the caller's first use says what it is.
  return find() ?? [cached];
}

/** Makes `dir` a DOCKER_CONFIG under which Compose builds with BuildKit. It refuses conda-forge's buildx. */
export async function configureBuildx(dir) {
  await ensureNewerPrograms();
  mkdirSync(dir, { recursive: true });
  // Compose itself may be one of the user's plugins.
  const cliPluginsExtraDirs = [newerBin, join(dockerConfigDir(), "cli-plugins")];
  writeFileSync(join(dir, "config.json"), JSON.stringify({ cliPluginsExtraDirs }));
  return dir;
}

/** Its version cannot be asked, since conda-forge's build gives none. */
function readsOurFile([program, ...args]) {
  try {
    run(program, [...args, "--file", join(checkout, "compose.yaml"), "--env-file", "/dev/null", "config", "--quiet"]);
    return true;
  } catch (error) {
    if (error instanceof SetupError) return false;
    throw error;
  }
}
