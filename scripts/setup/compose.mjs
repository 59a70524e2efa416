import { join } from "node:path";
import { installFromCondaForge } from "./conda.mjs";
import { ensure } from "./lock.mjs";
import { cacheDir, checkout, run, SetupError } from "./machine.mjs";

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
