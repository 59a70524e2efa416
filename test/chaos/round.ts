// One run of the 12 loops, struck again and again until it finishes.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { audit } from "./audit.ts";
import { type Cluster, until } from "./cluster.ts";
import { FAULTS, type Scene } from "./faults.ts";
import { git, LOOPS, makeProject } from "./project.ts";

const DECK = FAULTS.flatMap((fault) => Array(fault.weight).fill(fault));
/** Pacing by events, not by the clock, spreads the faults over the whole run on a machine of any speed. */
const EVENTS_BETWEEN_AT_MOST = 4;
const JITTER_MS = 700;

interface Round {
  name: string;
  steps: number;
  faults: number;
  random(): number;
  onFault(name: string): void;
}

export async function playRound(cluster: Cluster, { name, steps, faults, random, onFault }: Round) {
  const repo = join(cluster.dir, name);
  await makeProject(repo, { loops: LOOPS, steps });
  const { id: runId } = JSON.parse(await cluster.loopyard(repo, "run", "--detach", "--json"));
  const pauses: string[] = [];

  /** Says whether the run goes on. A pause is an allowed answer to a fault, and is lifted as a person would. */
  const advance = async (events: number) => {
    const goal = (await cluster.events(runId)).length + events;
    const { state } = await until(`${runId} to go on`, async () => {
      const run = await cluster.api(`/runs/${runId}`);
      if (run.pause) {
        pauses.push(run.pause.message);
        await cluster.loopyard(repo, "resume", "--all", "--run", runId);
      }
      return (run.state === "finished" || (await cluster.events(runId)).length >= goal) && run;
    });
    return state !== "finished";
  };

  for (let left = faults; left > 0 && (await advance(1 + Math.floor(random() * EVENTS_BETWEEN_AT_MOST))); left--) {
    if (random() < 0.15) await commitAsPerson(repo, `note-${left}`);
    await sleep(random() * JITTER_MS);
    if ((await cluster.api(`/runs/${runId}`)).state === "finished") break;
    onFault(await strike({ cluster, runId, random }));
  }
  while (await advance(1));

  const subject = { repo, runId, loops: LOOPS, steps };
  return { pauses, ...(await aftermath(cluster, subject)) };
}

async function strike(scene: Scene) {
  for (;;) {
    const fault = DECK[Math.floor(scene.random() * DECK.length)];
    if (await fault.strike(scene)) return fault.name;
  }
}

async function commitAsPerson(repo: string, file: string) {
  writeFileSync(join(repo, file), "A note.\n");
  // Git refuses while a landing holds its locks.
  await until("a person's commit", async () => {
    await git(repo, "add", file);
    return git(repo, "commit", `--message=Add ${file}`, file);
  });
}

/** A worker that has just come back may still be handing in work and removing containers, so this waits for that. */
export async function aftermath(cluster: Cluster, subject: Parameters<typeof audit>[1]) {
  let last: Awaited<ReturnType<typeof audit>> | undefined;
  await until("the promises to hold", async () => {
    last = await audit(cluster, subject);
    last.broken.push(...(await cluster.containers()).map(({ Id }) => `The container ${Id} is left behind.`));
    return last.broken.length === 0;
  }).catch((error) => {
    if (!last?.broken.length) throw error;
  });
  return { ...last, broken: [...last.broken, ...cluster.services.flatMap(({ crashes }) => crashes.splice(0))] };
}
