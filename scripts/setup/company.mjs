// The servers of a company's network, for the tests of proxies and private registries. Each is fetched on first use.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ensure } from "./lock.mjs";
import { cacheDir, findProgram, run, say, toolEnv } from "./machine.mjs";
import { ensurePrograms } from "./system-packages.mjs";

/** Later ones need Node 22. */
const VERDACCIO = "verdaccio@6.8.0";

/** Each returns the path of its program. */
export function ensureSquid() {
  return ensureServer("squid", "squid-openssl", "for the tests of proxies");
}

export function ensureImageRegistry() {
  return ensureServer("docker-registry", "docker-registry", "for the tests of private images");
}

async function ensureServer(name, debianPackage, purpose) {
  if (findProgram(name)) return findProgram(name);
  await ensurePrograms({ [name]: debianPackage }, purpose);
  // Debian starts a server as it installs it, on every address and at every boot. The tests run their own, on loopback.
  // A machine with no init system refuses these commands, and has started nothing.
  const options = { env: toolEnv, stdio: "ignore", timeout: 60_000 };
  spawnSync("update-rc.d", [name, "disable"], options);
  spawnSync("invoke-rc.d", [name, "stop"], options);
  return findProgram(name);
}

export async function ensureVerdaccio() {
  const folder = join(cacheDir, VERDACCIO);
  await ensure(
    folder,
    () => existsSync(folder),
    () => {
      say(`fetching ${VERDACCIO} into ${folder}`);
      mkdirSync(cacheDir, { recursive: true });
      const staging = mkdtempSync(`${folder}-`);
      run("npm", ["install", "--prefix", staging, "--ignore-scripts", "--no-audit", "--no-fund", VERDACCIO], {
        cwd: staging,
      });
      renameSync(staging, folder);
    },
  );
  return join(folder, "node_modules/verdaccio/bin/verdaccio");
}
