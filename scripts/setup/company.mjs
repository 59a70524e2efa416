// The servers of a company's network, for the tests of proxies and private registries. Each is fetched on first use.
import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ensure } from "./lock.mjs";
import { cacheDir, findProgram, run, say } from "./machine.mjs";
import { ensurePrograms } from "./system-packages.mjs";

/** Later ones need Node 22. */
const VERDACCIO = "verdaccio@6.8.0";

/** Each returns the path of its program. */
export async function ensureSquid() {
  await ensurePrograms({ squid: "squid-openssl" }, "for the tests of proxies");
  return findProgram("squid");
}

export async function ensureImageRegistry() {
  await ensurePrograms({ "docker-registry": "docker-registry" }, "for the tests of private images");
  return findProgram("docker-registry");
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
