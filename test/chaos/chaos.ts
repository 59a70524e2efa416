import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Subject } from "./audit.ts";
import { clean } from "./clean.ts";
import { Cluster } from "./cluster.ts";
import { Deck, WHOLE_DECK } from "./deck.ts";
import { startModel } from "./project.ts";
import { playRound } from "./round.ts";

interface Options {
  faults: number;
  seed: number;
  /** The accepted passes that the longest loops need. */
  steps: number;
  /** The names of the faults to deal, each as often as it is to be in a deck. */
  only?: string[];
  say(line: string): void;
}

/** Plays rounds until the faults are used up or a promise breaks. Then the folder is kept, as evidence. */
export async function chaos({ faults, seed, steps, only = WHOLE_DECK, say }: Options) {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-chaos-"));
  say(`Seed ${seed}, in ${dir}`);
  let draws = 0;
  const random = () => createHash("sha256").update(`${seed}/${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const tally = { faults: 0, kinds: {}, runs: 0, cleaned: 0, paidPasses: 0, branchMoves: 0, calls: [], broken: [] };
  const onFault = (name: string) => {
    tally.kinds[name] = (tally.kinds[name] ?? 0) + 1;
    say(`${++tally.faults}. ${name}`);
  };
  const deck = new Deck(only, random);
  const subjects: Subject[] = [];
  {
    await using model = await startModel();
    await using cluster = await Cluster.start(dir, { workers: 2, modelUrl: model.url });
    while (tally.faults < faults && tally.broken.length === 0) {
      const name = `round${++tally.runs}`;
      const left = faults - tally.faults;
      const round = await playRound(cluster, { name, steps, faults: left, deck, model, subjects, random, onFault });
      tally.paidPasses += round.paidPasses;
      tally.branchMoves += round.branchMoves;
      tally.calls.push(...round.calls);
      tally.broken.push(...round.broken);
      say(`${name}: ${round.paidPasses} paid passes, ${round.broken.length} broken promises`);
    }
    if (tally.broken.length === 0) tally.broken.push(...(await clean(cluster, subjects, random)));
    tally.cleaned = subjects.filter(({ cleaned }) => cleaned).length;
  }
  if (tally.broken.length === 0) rmSync(dir, { recursive: true });
  return tally;
}
