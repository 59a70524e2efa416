// All the tasks of a split plan start from one base, with one set of checks. Without this, a plan of a thousand tasks
// would run its red checks a thousand times before the first pass.
import type { CheckResult, Observation } from "@loopyard/core";
import { LRUCache } from "lru-cache";
import { digest } from "../digest.ts";

interface Seen {
  observation: Observation;
  failure: string;
  isConfirmed: boolean;
}

/** A red run on the base excuses the same failures in every later pass, so a flake must not be taken for one. */
export class BaseReds {
  private readonly seen = new LRUCache<string, Seen>({ max: 32 });

  /** The check's run, if its latest two runs on this base failed in the same way. */
  confirmed(key: string): Observation | undefined {
    const seen = this.seen.get(key);
    return seen?.isConfirmed ? seen.observation : undefined;
  }

  note(key: string, observation: Observation, { summary, known = [] }: CheckResult): void {
    // A run that timed out or was killed says more about the machine than about the base.
    if (summary.status === "green" || observation.exit.kind !== "exit") return void this.seen.delete(key);
    const failure = digest(observation.exit, known.map(({ id, outcome }) => `${outcome} ${id}`).sort());
    this.seen.set(key, { observation, failure, isConfirmed: this.seen.get(key)?.failure === failure });
  }

  clear(): void {
    this.seen.clear();
  }
}
