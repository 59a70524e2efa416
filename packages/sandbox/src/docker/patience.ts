import { AwakeTimer, formatDuration, within } from "@loopyard/core";

/** How long a request may wait before the engine is pinged, and how long the ping may then take. */
const PING_MS = 30_000;
/** Committing or removing a large container takes minutes, so this is only for an engine that is up but stuck. */
const REPLY_MS = 30 * 60_000;

/** Watches over one request to the engine. A slow request is waited for, as long as the engine answers a ping. */
export class Patience {
  private readonly limit: AwakeTimer;
  private pause: AwakeTimer;
  private over = false;

  constructor(
    private readonly ping: () => Promise<unknown>,
    private readonly giveUp: (error: Error) => void,
  ) {
    const stuck = `The Docker engine left a request unanswered for ${formatDuration(REPLY_MS)}. Restart it.`;
    this.limit = new AwakeTimer(() => this.fail(new Error(stuck)), REPLY_MS).unref();
    this.pause = this.pingLater();
  }

  /** The reply is a stream, which may go on for any time while the engine is up. */
  streaming(): void {
    this.limit.clear();
  }

  end(): void {
    this.over = true;
    this.limit.clear();
    this.pause.clear();
  }

  private pingLater(): AwakeTimer {
    const silent = (): Error => new Error("The Docker engine has stopped answering. Restart it.");
    const ask = async (): Promise<void> => {
      // An engine that is shutting down refuses the ping, and ends the request by itself.
      const answer = this.ping().catch(() => {});
      await within(PING_MS, answer, silent).catch((error: Error) => this.fail(error));
      if (!this.over) this.pause = this.pingLater();
    };
    return new AwakeTimer(ask, PING_MS).unref();
  }

  private fail(error: Error): void {
    if (this.over) return;
    this.end();
    this.giveUp(error);
  }
}
