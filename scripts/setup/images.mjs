import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasImage, makeImage } from "./engine-api.mjs";
import { ensure } from "./lock.mjs";
import { cacheDir, SetupError, say } from "./machine.mjs";
import { buildImage, importDebian, makeNodeStandIn, NODE_STAND_IN } from "./stand-in.mjs";

const BASE_IMAGE = "node:20-bookworm";
const PYTHON_TEST_IMAGE = "loopyard/test:python";
const noRegistry = join(cacheDir, "no-registry");
const DAY_MS = 24 * 60 * 60 * 1000;

/** Gives the engine a base image. Returns the stand-in's name if that is the one in use. */
export async function ensureBaseImage(host) {
  const chosen = process.env.LOOPYARD_BASE_IMAGE;
  if (chosen && chosen !== NODE_STAND_IN) return chosen;
  const hasOfficial = async () => !chosen && (await hasImage(host, BASE_IMAGE));
  await ensure(
    `the base image of ${host}`,
    async () => (await hasOfficial()) || (await hasImage(host, NODE_STAND_IN)),
    async () => {
      if (chosen || !(await pull(host, BASE_IMAGE))) await makeNodeStandIn(host);
    },
  );
  return (await hasOfficial()) ? undefined : NODE_STAND_IN;
}

export async function ensurePythonImage(host) {
  await ensure(
    `the Python image of ${host}`,
    () => hasImage(host, PYTHON_TEST_IMAGE),
    async () => {
      const official = "python:3.12";
      const base =
        (await hasImage(host, official)) || (await pull(host, official)) ? official : await importDebian(host);
      await buildImage(host, { tag: PYTHON_TEST_IMAGE, recipe: "stand-in-python.Dockerfile", base });
    },
  );
}

/** A failure is remembered for a day, since each one can cost a timeout. */
async function pull(host, name) {
  const failedAt = statSync(noRegistry, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - failedAt < DAY_MS) {
    say(`not pulling ${name}, since a pull failed within the last day; delete ${noRegistry} to try again`);
    return false;
  }
  say(`pulling ${name}`);
  try {
    // The engine answers once the registry has; the download itself may take as long as it needs.
    await makeImage(host, "/images/create", { fromImage: name }, { answerWithinMs: 20_000 });
    return true;
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(`cannot pull ${name}: ${error.message}`);
    mkdirSync(cacheDir, { recursive: true });
    writeFileSync(noRegistry, `${error.message}\n`);
    return false;
  }
}
