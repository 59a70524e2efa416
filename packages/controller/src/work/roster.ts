import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { Attempt, Heartbeat } from "@loopyard/core";

/** An attempt whose worker has not named it for this long is given to another. */
const LEASE_MS = 15_000;
/** A worker that has been silent for this long is no longer offered its own loops. */
const LIVE_MS = 4_000;
const CLEAN_TIMEOUT_MS = 120_000;

type Member = Heartbeat & { id: string; seenAt: number };

/** The workers, as their heartbeats show them. Nothing here is stored: after a restart every lease begins anew. */
export class Roster extends EventEmitter<{ beat: [] }> {
  /** Names the request to empty the caches that is under way. */
  emptyCaches: string | undefined;
  private readonly members = new Map<string, Member>();
  private readonly leases = new Map<string, number>();
  private lookedAt = Date.now();

  /** `alone`: the only worker lives and dies with this process, so attempts from before it are lost for certain. */
  constructor(private readonly alone: boolean) {
    super();
  }

  beat(id: string, heartbeat: Heartbeat): void {
    this.members.set(id, { ...heartbeat, id, seenAt: Date.now() });
    for (const { token } of heartbeat.attempts) if (this.leases.has(token)) this.renew(token);
    this.emit("beat");
  }

  renew(token: string): void {
    this.leases.set(token, Date.now());
  }

  endLease(token: string): void {
    this.leases.delete(token);
  }

  live(): Member[] {
    return [...this.members.values()].filter(({ seenAt }) => Date.now() - seenAt < LIVE_MS);
  }

  hasLost({ token, worker, boot, startedAt }: Attempt): boolean {
    // If the controller itself was asleep, as under a closed lid, the silence was not the workers' doing.
    if (Date.now() - this.lookedAt > LIVE_MS) for (const each of this.leases.keys()) this.renew(each);
    this.lookedAt = Date.now();

    const member = this.members.get(worker);
    if (member && member.boot !== boot && member.seenAt > startedAt) return true;
    if (!this.leases.has(token)) {
      if (this.alone) return true;
      this.renew(token);
    }
    return Date.now() - (this.leases.get(token) ?? 0) > LEASE_MS;
  }

  /** Waits until no live worker has files of these runs. */
  async untilForgotten(runIds: string[]): Promise<boolean> {
    return runIds.length === 0 || this.untilAll(({ runs }) => !runs.some((id) => runIds.includes(id)));
  }

  /** Has every live worker empty its caches. Returns how many did, and how many did not in time. */
  async haveCachesEmptied(): Promise<{ emptied: number; late: number }> {
    const request = randomUUID();
    const hasEmptied = ({ cachesEmptied }: Member): boolean => cachesEmptied === request;
    this.emptyCaches = request;
    await this.untilAll(hasEmptied);
    this.emptyCaches = undefined;
    const emptied = this.live().filter(hasEmptied).length;
    return { emptied, late: this.live().length - emptied };
  }

  private async untilAll(isDone: (worker: Member) => boolean): Promise<boolean> {
    const deadline = Date.now() + CLEAN_TIMEOUT_MS;
    while ((this.alone && this.members.size === 0) || !this.live().every(isDone)) {
      if (Date.now() > deadline) return false;
      await once(this, "beat", { signal: AbortSignal.timeout(LIVE_MS) }).catch(() => {});
    }
    return true;
  }
}
