import { existsSync } from "node:fs";
import { join } from "node:path";
import { ensure } from "./lock.mjs";
import { cacheDir, checkout, findProgram, MissingError, run, SetupError, say } from "./machine.mjs";

const prefix = join(cacheDir, "compose");
const cached = join(prefix, "bin/docker-compose");

/** The command that runs Docker Compose. A machine without one gets conda-forge's, in the cache. */
export async function ensureCompose() {
  const find = () => [["docker", "compose"], ["docker-compose"], [cached]].find(readsOurFile);
  await ensure(prefix, find, () => {
    const conda = ["micromamba", "mamba", "conda"].find(findProgram);
    if (!conda) {
      throw new MissingError(
        "The tests of compose.yaml need Docker Compose 2.24 or later: https://docs.docker.com/compose/install/",
      );
    }
    say(`fetching Docker Compose from conda-forge into ${prefix}`);
    const action = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
    run(conda, [action, "--yes", "--prefix", prefix, "--override-channels", "-c", "conda-forge", "docker-compose"]);
  });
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
