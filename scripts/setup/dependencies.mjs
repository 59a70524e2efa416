import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ensure } from "./lock.mjs";
import { cacheDir, checkout, run, say } from "./machine.mjs";
import { remake } from "./stamps.mjs";

const PNPM_VERSION = "10.34";
const pnpmDir = join(cacheDir, `pnpm-${PNPM_VERSION}`);
export const pnpmBin = join(pnpmDir, "node_modules/.bin");

export async function ensurePnpm() {
  await ensure(
    pnpmDir,
    () => existsSync(pnpmDir),
    () => {
      say(`fetching pnpm ${PNPM_VERSION} into ${pnpmDir}`);
      mkdirSync(cacheDir, { recursive: true });
      const staging = mkdtempSync(`${pnpmDir}-`);
      run("npm", ["install", "--prefix", staging, "--no-audit", "--no-fund", `pnpm@${PNPM_VERSION}`], { cwd: staging });
      renameSync(staging, pnpmDir);
    },
  );
}

export async function ensureDependencies() {
  const files = { inputs: ["pnpm-lock.yaml", "pnpm-workspace.yaml"], output: "node_modules/.modules.yaml" };
  await remake("dependencies", files, async () => {
    await ensurePnpm();
    say("installing the dependencies");
    const flags = ["--frozen-lockfile", "--prod=false", "--ignore-scripts", "--config.confirmModulesPurge=false"];
    run(join(pnpmBin, "pnpm"), ["install", ...flags], { cwd: checkout });
  });
}
