import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasImage, makeImage } from "./engine-api.mjs";
import { ensure } from "./lock.mjs";
import { cacheDir, canInstall, SetupError, say } from "./machine.mjs";
import { buildImage, importDebian, makeNodeStandIn, NODE_STAND_IN } from "./stand-in.mjs";

export const BASE_IMAGE = "node:20-bookworm";
export const PYTHON_IMAGE = "python:3.12";
const PYTHON_TEST_IMAGE = "loopyard/test:python";
const REDIS_IMAGE = "redis:7.2-bookworm";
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

/** Returns the image's name. */
export async function ensurePythonImage(host) {
  await ensure(
    `the Python image of ${host}`,
    () => hasImage(host, PYTHON_TEST_IMAGE),
    async () => {
      const base = (await obtain(host, PYTHON_IMAGE)) ? PYTHON_IMAGE : await importDebian(host);
      await buildImage(host, { tag: PYTHON_TEST_IMAGE, recipe: "stand-in-python.Dockerfile", base });
    },
  );
  return PYTHON_TEST_IMAGE;
}

/** Gives the engine the image that compose.yaml runs Redis from, or else a stand-in. Returns its name. */
export function ensureRedisImage(host) {
  return ensureOfficialOrStandIn(host, REDIS_IMAGE, "redis");
}

/** Pulls `official`, or else builds docker/stand-in-NAME.Dockerfile. Returns the name of the one that the engine has. */
export async function ensureOfficialOrStandIn(host, official, name) {
  const standIn = `loopyard/stand-in:${name}`;
  await ensure(
    `the ${name} image of ${host}`,
    async () => (await hasImage(host, official)) || (await hasImage(host, standIn)),
    async () => {
      if (await pull(host, official)) return;
      const base = await importDebian(host);
      await buildImage(host, { tag: standIn, recipe: `stand-in-${name}.Dockerfile`, base });
    },
  );
  return (await hasImage(host, official)) ? official : standIn;
}

async function obtain(host, name) {
  return (await hasImage(host, name)) || pull(host, name);
}

/** Each failure can cost a timeout, so where a stand-in can be made instead, one is remembered for a day. */
async function pull(host, name) {
  const failedAt = statSync(noRegistry, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (canInstall && Date.now() - failedAt < DAY_MS) {
    say(`not pulling ${name}, since a pull failed within the last day; delete ${noRegistry} to try again`);
    return false;
  }
  say(`pulling ${name}`);
  try {
    // The engine answers once the registry has; the download itself may take as long as it needs.
    await makeImage(host, "/images/create", { fromImage: name }, { answerWithinMs: canInstall ? 20_000 : 120_000 });
    return true;
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(`cannot pull ${name}: ${error.message}`);
    mkdirSync(cacheDir, { recursive: true });
    writeFileSync(noRegistry, `${error.message}\n`);
    return false;
  }
}
