import { type Activity, asleepMs, awakeMs } from "@loopyard/core";

/** What an attempt is doing, as its heartbeat says it. A sleep adds nothing to the time that a command is shown to take. */
export class ShownActivity {
  private activity: Activity = { text: "Starting." };
  private start: { since: number; asleep: number; date: number } | undefined;

  /** `since` is a reading of `awakeMs`. */
  show(activity: Activity): void {
    this.activity = activity;
  }

  /** `since` is a date. Clients tell commands apart by it, so it moves only after a sleep. */
  current(): Activity {
    const { since } = this.activity;
    if (since === undefined) return this.activity;
    const asleep = asleepMs();
    if (this.start?.since !== since || this.start.asleep !== asleep)
      this.start = { since, asleep, date: Math.round(Date.now() - (awakeMs() - since)) };
    return { ...this.activity, since: this.start.date };
  }
}
