import { setTimeout as sleep } from "node:timers/promises";
import { type Cluster, until } from "./cluster.ts";
import type { Service } from "./service.ts";

export interface Scene {
  cluster: Cluster;
  runId: string;
  /** In [0, 1), from the seed. */
  random(): number;
}

const DOWN_AT_MOST_MS = 1_000;

async function crash({ cluster, random }: Scene, ...services: Service[]) {
  await Promise.all(services.map((service) => service.kill()));
  await sleep(random() * DOWN_AT_MOST_MS);
  await cluster.bringUp();
  return true;
}

/** A worker that has an attempt of this kind in hand. */
async function holderOf({ cluster, runId, random }: Scene, kinds: string[]) {
  const attempts = (await cluster.inHand(runId)).filter(({ work }) => kinds.includes(work.kind));
  return attempts[Math.floor(random() * attempts.length)]?.holder;
}

async function killHolder(scene: Scene, ...kinds: string[]) {
  const worker = await holderOf(scene, kinds);
  return worker !== undefined && crash(scene, worker);
}

async function freezeWorker(scene: Scene) {
  const { cluster, runId } = scene;
  const worker = await holderOf(scene, ["baseline", "pass", "gate"]);
  if (!worker) return false;
  worker.freeze();
  await until("a takeover", async () => (await cluster.inHand(runId)).every(({ holder }) => holder !== worker));
  worker.thaw();
  return true;
}

/** Each says whether it found something to strike. Gates are brief, so the coordinator's weight is high. */
export const FAULTS = [
  { name: "controller killed", weight: 4, strike: (scene: Scene) => crash(scene, scene.cluster.controller) },
  { name: "worker killed", weight: 5, strike: (scene: Scene) => killHolder(scene, "baseline", "pass") },
  { name: "coordinator killed", weight: 12, strike: (scene: Scene) => killHolder(scene, "gate") },
  { name: "Redis killed", weight: 4, strike: (scene: Scene) => crash(scene, scene.cluster.redis) },
  { name: "everything killed", weight: 1, strike: (scene: Scene) => crash(scene, ...scene.cluster.services) },
  { name: "worker frozen", weight: 1, strike: freezeWorker },
];
