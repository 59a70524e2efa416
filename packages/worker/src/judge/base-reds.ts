// All the tasks of a split plan start from one base, with one set of checks. Without this, a plan of a thousand tasks
// would run its red checks a thousand times before the first pass.
import type { CheckResult, Observation } from "@loopyard/core";
import { LRUCache } from "lru-cache";
import { digest } from "../digest.ts";

/** After this long the check runs again, in case the machine was at fault both times. */
const TRUSTED_MS = 10 * 60_000;

interface Seen {
  observation: Observation;
  failure: string;
  /** When the first of the runs that failed in this way ended, by `performance.now`. */
  since: number;
  isConfirmed: boolean;
}

/** A red run on the base excuses the same failures in every later pass, so a flake must not be taken for one. */
export class BaseReds {
  private readonly seen = new LRUCache<string, Seen>({ max: 32, ttl: TRUSTED_MS });

  /** The check's run, if it has failed in the same way in two runs, of which one began after the other had ended. */
  confirmed(key: string): Observation | undefined {
    const seen = this.seen.get(key);
    return seen?.isConfirmed ? seen.observation : undefined;
  }

  note(key: string, observation: Observation, { summary, known = [] }: CheckResult, startedAt: number): void {
    // A run that timed out or was killed says more about the machine than about the base.
    if (summary.status === "green" || observation.exit.kind !== "exit") {
      this.seen.delete(key);
      return;
    }
    const failure = digest(observation.exit, known.map(({ id, outcome }) => `${outcome} ${id}`).sort());
    const before = this.seen.get(key);
    const since = before?.failure === failure ? before.since : performance.now();
    this.seen.set(key, { observation, failure, since, isConfirmed: since < startedAt });
  }

  clear(): void {
    this.seen.clear();
  }
}
