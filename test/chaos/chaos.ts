import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Cluster } from "./cluster.ts";
import { startModel } from "./project.ts";
import { playRound } from "./round.ts";

interface Options {
  faults: number;
  seed: number;
  /** The accepted passes that each loop needs. */
  steps: number;
  say(line: string): void;
}

/** Plays rounds until the faults are used up or a promise breaks. Then the folder is kept, as evidence. */
export async function chaos({ faults, seed, steps, say }: Options) {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-chaos-"));
  say(`Seed ${seed}, in ${dir}`);
  let draws = 0;
  const random = () => createHash("sha256").update(`${seed}/${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const tally = { faults: 0, kinds: {}, runs: 0, paidPasses: 0, branchMoves: 0, pauses: [], broken: [] };
  const onFault = (name: string) => {
    tally.kinds[name] = (tally.kinds[name] ?? 0) + 1;
    say(`${++tally.faults}. ${name}`);
  };
  {
    await using model = await startModel();
    await using cluster = await Cluster.start(dir, { workers: 2, modelUrl: model.url });
    while (tally.faults < faults && tally.broken.length === 0) {
      const name = `round${++tally.runs}`;
      const round = await playRound(cluster, { name, steps, faults: faults - tally.faults, random, onFault });
      tally.paidPasses += round.paidPasses;
      tally.branchMoves += round.branchMoves;
      tally.pauses.push(...round.pauses);
      tally.broken.push(...round.broken);
      say(`${name}: ${round.paidPasses} paid passes, ${round.broken.length} broken promises`);
    }
  }
  if (tally.broken.length === 0) rmSync(dir, { recursive: true });
  return tally;
}
