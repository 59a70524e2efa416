import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram, MissingError, run, say } from "./machine.mjs";

/** Installs a package of conda-forge under `prefix`. `otherwise` tells the user of a machine with no conda what to do. */
export function installFromCondaForge(name, prefix, otherwise) {
  const conda = ["micromamba", "mamba", "conda"].find(findProgram);
  if (!conda) throw new MissingError(otherwise);
  say(`fetching ${name} from conda-forge into ${prefix}`);
  const action = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
  run(conda, [action, "--yes", "--prefix", prefix, "--override-channels", "-c", "conda-forge", name]);
}
