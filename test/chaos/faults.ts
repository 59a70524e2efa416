import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Subject } from "./audit.ts";
import { clean } from "./clean.ts";
import { type Cluster, until } from "./cluster.ts";
import type { Person } from "./person.ts";
import { git, type Model } from "./project.ts";
import type { Service } from "./service.ts";

export interface Scene {
  cluster: Cluster;
  model: Model;
  person: Person;
  repo: string;
  runId: string;
  /** This run and those before it. */
  subjects: Subject[];
  /** When the fault before this one was over. */
  calmSince: number;
  /** Takes the promises that a fault itself finds broken. */
  broken: string[];
  /** In [0, 1), from the seed. */
  random(): number;
  /** Lets the run go on for a few attempts. */
  advance(): Promise<boolean>;
}

const DOWN_AT_MOST_MS = 1_000;
/** An attempt's lease and a job's lock both last 15 seconds. */
const FROZEN_MS = 20_000;
/** Well within the time for which the gateway retries a request. */
const BRIEF_OUTAGE_MS = 4_000;

const pick = ({ random }: Scene, items) => items[Math.floor(random() * items.length)];

async function crash({ cluster, random }: Scene, ...services: Service[]) {
  await Promise.all(services.map((service) => service.kill()));
  await sleep(random() * DOWN_AT_MOST_MS);
  await cluster.bringUp();
  return true;
}

/** An attempt of one of these kinds that a worker has in hand. */
async function attemptOf(scene: Scene, ...kinds: string[]) {
  const attempts = await scene.cluster.inHand(scene.runId);
  return pick(
    scene,
    attempts.filter(({ work }) => kinds.includes(work.kind)),
  );
}

async function killHolder(scene: Scene, ...kinds: string[]) {
  const attempt = await attemptOf(scene, ...kinds);
  return attempt !== undefined && crash(scene, attempt.holder);
}

async function freezeWorker(scene: Scene) {
  const { cluster, runId } = scene;
  const worker = (await attemptOf(scene, "baseline", "pass", "gate"))?.holder;
  if (!worker) return false;
  worker.freeze();
  await until("a takeover", async () => (await cluster.inHand(runId)).every(({ holder }) => holder !== worker));
  worker.thaw();
  return true;
}

/** Returns how the attempts ended, or nothing if the run has called a person first. */
async function endsOf({ cluster, runId, person }: Scene, attempts: { token: string }[]) {
  return until(`${runId} to end its attempts or call a person`, async () => {
    const ended = (await cluster.events(runId)).filter(({ type }) => type === "attempt-ended");
    const ends = attempts.map(({ token }) => ended.find((event) => event.token === token)?.end);
    return ends.includes(undefined) ? person.callsOf(await cluster.api(`/runs/${runId}`)).length > 0 && [] : ends;
  });
}

/** As under a closed lid. The passes in hand must go on afterwards, or they would be paid for again. */
async function freezeRun(scene: Scene) {
  const { cluster, runId, calmSince, broken } = scene;
  // An attempt from before the last fault may be lost already.
  const sound = (await cluster.inHand(runId)).filter(({ at }) => at > calmSince);
  if (!sound.some(({ work }) => work.kind === "pass")) return false;
  await cluster.freezeFor(FROZEN_MS);
  for (const { kind, fault } of await endsOf(scene, sound)) {
    if (kind === "lost" || fault)
      broken.push(`A freeze of all of ${runId} cost an attempt: ${fault ?? "it was lost."}`);
  }
  return true;
}

async function dropCommit({ person, advance }: Scene) {
  const commit = await person.commit();
  await advance();
  await person.drop(commit);
  return true;
}

async function dropLanding({ person, repo }: Scene) {
  const landing = await git(repo, "log", "-1", "--format=%H", "--grep=^Loopyard-Landed:", "main");
  return landing !== "" && person.drop(landing);
}

async function amend({ person, random, advance }: Scene) {
  if (random() < 0.5) await person.commit().then(() => advance());
  return person.amend();
}

async function cleanNow({ cluster, subjects, random, broken }: Scene) {
  broken.push(...(await clean(cluster, subjects, random)));
  return true;
}

/** Leaves the lock that a killed git would, on a ref that an attempt in hand is about to move. */
async function leaveLock(scene: Scene) {
  const { cluster, runId } = scene;
  const attempt = await attemptOf(scene, "pass", "gate");
  if (!attempt) return false;
  const { loop, work } = attempt;
  const refs = loop
    ? [`heads/loopyard/${runId}/${loop}`, `loopyard/${runId}/${loop}/pass-${work.number}`]
    : [`heads/loopyard/${runId}-landed`, "upstream/branch"];
  const lock = join(cluster.yardRepo(runId), "refs", `${pick(scene, refs)}.lock`);
  mkdirSync(dirname(lock), { recursive: true });
  try {
    writeFileSync(lock, "", { flag: "wx" });
  } catch {
    // A live git has it.
    return false;
  }
  // A controller clears locks as it starts, so a kill that came at once would hide a hang.
  await endsOf(scene, [attempt]);
  return true;
}

async function outage(scene: Scene, over: () => Promise<unknown>) {
  if (!(await attemptOf(scene, "pass"))) return false;
  await scene.model.downUntil(over());
  return true;
}

function lastingOutage(scene: Scene) {
  const { cluster, runId, person } = scene;
  const endedOrCalled = async () => {
    const run = await cluster.api(`/runs/${runId}`);
    return person.callsOf(run).length > 0 || person.isOver(run);
  };
  return outage(scene, () => until(`${runId} to end or call a person`, endedOrCalled));
}

/** By name: how many of each there are in a deck of 30, and the fault, which says whether it found something to strike. */
export const FAULTS: Record<string, [number, (scene: Scene) => Promise<boolean>]> = {
  "controller-killed": [3, (scene) => crash(scene, scene.cluster.controller)],
  "worker-killed": [3, (scene) => killHolder(scene, "baseline", "pass")],
  "coordinator-killed": [3, (scene) => killHolder(scene, "gate")],
  "redis-killed": [3, (scene) => crash(scene, scene.cluster.redis)],
  "everything-killed": [1, (scene) => crash(scene, ...scene.cluster.services)],
  "worker-frozen": [1, freezeWorker],
  "everything-frozen": [2, freezeRun],
  "commit-dropped": [2, dropCommit],
  "landing-dropped": [2, dropLanding],
  "commit-amended": [2, amend],
  clean: [3, cleanNow],
  "stale-lock": [2, leaveLock],
  "brief-outage": [1, (scene) => outage(scene, () => sleep(BRIEF_OUTAGE_MS))],
  "lasting-outage": [2, lastingOutage],
};
