import { awakeMs } from "@loopyard/core";

const LOOK_MS = 100;

export interface SilenceLimits {
  /** A provider that has sent nothing for this long counts as failing, though its reply may still come. */
  suspectMs: number;
  /** After this long, the request is cut. */
  cutMs: number;
}

interface Listener {
  onSuspect(silentMs: number): void;
  /** The silence has ended after `onSuspect`. */
  onLife(): void;
  /** Whether a suspect request is to be cut without more waiting. */
  isOverdue(): boolean;
  /** Whether the silence is the agent's doing, because it does not read. */
  isExcused(): boolean;
}

/** Times how long a provider has sent nothing for one request. */
export class Silence implements Disposable {
  private readonly cutter = new AbortController();
  readonly signal = this.cutter.signal;
  private heardAt = awakeMs();
  private suspect = false;
  private readonly timer = setInterval(() => this.look(), LOOK_MS);

  constructor(
    private readonly limits: SilenceLimits,
    private readonly listener: Listener,
  ) {}

  heard(): void {
    this.heardAt = awakeMs();
    if (this.suspect) this.listener.onLife();
    this.suspect = false;
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
  }

  private look(): void {
    if (this.listener.isExcused()) this.heard();
    const silentMs = awakeMs() - this.heardAt;
    if (silentMs < this.limits.suspectMs) return;
    if (!this.suspect) this.listener.onSuspect(silentMs);
    this.suspect = true;
    if (silentMs >= this.limits.cutMs || this.listener.isOverdue()) this.cutter.abort();
  }
}
