// One run of the 12 loops, struck again and again until it finishes.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { audit, type Subject } from "./audit.ts";
import { type Cluster, Hang, until } from "./cluster.ts";
import type { Deck } from "./deck.ts";
import { Person } from "./person.ts";
import { LOOPS, type Model, makeProject } from "./project.ts";

/** Pacing by the attempts that end, not by the clock, spreads the faults over the whole run on a machine of any speed. */
const ATTEMPTS_BETWEEN_AT_MOST = 4;
const JITTER_MS = 700;

interface Round {
  name: string;
  steps: number;
  faults: number;
  deck: Deck;
  model: Model;
  /** The runs so far. This one is added. */
  subjects: Subject[];
  random(): number;
  onFault(name: string): void;
}

export async function playRound(cluster: Cluster, round: Round) {
  const { name, steps, deck, model, subjects, random, onFault } = round;
  const repo = join(cluster.dir, name);
  await makeProject(repo, { loops: LOOPS, steps });
  const { id: runId } = JSON.parse(await cluster.loopyard(repo, "run", "--detach", "--json"));
  const subject: Subject = { repo, runId, loops: LOOPS, steps };
  subjects.push(subject);
  const person = new Person(cluster, repo, runId);

  const attemptsEnded = async () => (await cluster.events(runId)).filter(({ type }) => type === "attempt-ended").length;
  const few = () => 1 + Math.floor(random() * ATTEMPTS_BETWEEN_AT_MOST);
  /** Says whether the run goes on. To call a person is an allowed answer to a fault, and to stand still is not. */
  const advanceTo = async (attempts: number) => {
    const run = await until(`${runId} to go on, end or call a person`, async () => {
      const run = await cluster.api(`/runs/${runId}`);
      await person.answer(run);
      return (person.isOver(run) || (await attemptsEnded()) >= attempts) && run;
    });
    return !person.isOver(run);
  };
  const advance = async (attempts = few()) => advanceTo((await attemptsEnded()) + attempts);
  const broken: string[] = [];
  const scene = { cluster, model, person, repo, runId, subjects, calmSince: 0, broken, random, advance };

  try {
    for (
      let left = round.faults, due = few();
      left > 0 && broken.length === 0 && (await advanceTo(due));
      due += few()
    ) {
      if (random() < 0.15) await person.commit();
      await sleep(random() * JITTER_MS);
      if (person.isOver(await cluster.api(`/runs/${runId}`))) break;
      const fault = await deck.play(scene);
      if (!fault) continue;
      scene.calmSince = Date.now();
      onFault(fault);
      left--;
    }
    while (await advance(1));
    await until(`the notice that ${runId} has finished`, () => person.heardOfEnd());
  } catch (error) {
    if (!(error instanceof Hang)) throw error;
    return { calls: person.calls, paidPasses: 0, branchMoves: 0, broken: [...broken, error.message] };
  }

  const found = await aftermath(cluster, subject);
  subject.audited = true;
  return { ...found, calls: person.calls, broken: [...broken, ...found.broken] };
}

/** A worker that has just come back may still be handing in work and removing containers, so this waits for that. */
export async function aftermath(cluster: Cluster, subject: Subject) {
  let last: Awaited<ReturnType<typeof audit>> | undefined;
  await until("the promises to hold", async () => {
    last = await audit(cluster, subject);
    last.broken.push(...(await cluster.containers()).map(({ Id }) => `The container ${Id} is left behind.`));
    last.broken.push(...(await cluster.overlays()).map((name) => `The overlay ${name} is left behind.`));
    return last.broken.length === 0;
  }).catch((error) => {
    if (!last?.broken.length) throw error;
  });
  return { ...last, broken: [...last.broken, ...cluster.services.flatMap(({ crashes }) => crashes.splice(0))] };
}
