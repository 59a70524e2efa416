// What holds a run up from outside: Redis is gone, the disk is full, or no worker takes the run's jobs. The run is
// shown as paused and a person is told, but the run goes on without a `resume` once the cause is gone. So a stall is
// not stored, which would fail without Redis or disk anyway, and its notice does not go through Redis's queue.
import { awakeMs, formatDuration, type Notice } from "@loopyard/core";
import pRetry from "p-retry";
import type { Context } from "../context.ts";
import { notify } from "../notify/notify.ts";
import type { Run } from "../runs/run.ts";

/** Long enough for workers to restart. */
const UNCLAIMED_MS = 60_000;
/** A stall that comes and goes is notified no more often than this. */
const RETELL_MS = 60 * 60_000;
const RETRIES = 6;

export class Stalls {
  private readonly unclaimedSince = new WeakMap<Run, number>();
  private readonly toldAt = new WeakMap<Run, Map<string, number>>();

  constructor(private readonly context: Context) {}

  /** Never awaits anything, since the stalls that it looks for would make it hang too. */
  check(run: Run): void {
    const { outage } = this.context.state.health;
    const unclaimed = this.unclaimed(run);
    run.setStall(outage ? `${outage} The run goes on when Redis is back.` : unclaimed);
    if (run.stall && !run.facts.suspended) this.tell(run, outage ? "redis" : unclaimed ? "workers" : "disk", run.stall);
  }

  private unclaimed(run: Run): string | undefined {
    const { roster } = this.context;
    const workers = roster.live().filter(({ draining }) => !draining);
    // Behind a worker with no free slot, a job only waits for its turn.
    const queued = workers.some(({ attempts, slots }) => attempts.length >= slots);
    if (queued || run.attempts().length > 0 || run.decide().jobs.length === 0) {
      this.unclaimedSince.delete(run);
      return undefined;
    }
    const since = Math.max(this.unclaimedSince.get(run) ?? awakeMs(), roster.claimedAt);
    this.unclaimedSince.set(run, since);
    if (awakeMs() - since < UNCLAIMED_MS) return undefined;
    const advice =
      workers.length > 0
        ? "The workers that are up may be unable to reach the server's Redis: check their LOOPYARD_REDIS_URL and their logs."
        : (roster.refusals().at(-1) ?? "Start a worker with `loopyard worker`.");
    return `No worker has taken a job for over ${formatDuration(UNCLAIMED_MS)}. ${advice} The run then goes on by itself.`;
  }

  private tell(run: Run, kind: string, cause: string): void {
    const told = this.toldAt.get(run) ?? new Map<string, number>();
    if (awakeMs() - (told.get(kind) ?? -Infinity) < RETELL_MS || run.decide().state === "finished") return;
    this.toldAt.set(run, told.set(kind, awakeMs()));
    this.context.log.warn({ run: run.id, cause }, "the run is held up");
    const notice: Notice = {
      key: kind,
      event: "paused",
      runId: run.id,
      loop: null,
      text: `The run is paused: ${cause}`,
    };
    for (const target of run.facts.spec.notify) {
      const tryOnce = (tries: number): Promise<void> => notify(this.context, { notice, target }, tries > RETRIES);
      // Each failure has been logged, and the last becomes a fact of the run.
      pRetry(tryOnce, { retries: RETRIES, unref: true }).catch(() => {});
    }
  }
}
