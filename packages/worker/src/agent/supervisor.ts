import type { Ending, PassOrder } from "@loopyard/core";
import type { GatewayEvent } from "@loopyard/gateway";
import type { Cancelled, Job } from "../job.ts";
import { type Overrun, Watchdog } from "./watchdog.ts";

export type GatewayHalt = Extract<GatewayEvent, { kind: "halt" }>["halt"];

const HALT_ENDINGS = {
  budget: "budget",
  context: "context",
  delay: "provider",
  account: "provider",
  closed: "lost",
} as const;

/** Watches an agent at work, and ends it for the first reason that arises. */
export class Supervisor implements Disposable {
  readonly remarks = new Set<string>();
  halt: GatewayHalt | undefined;
  /** Set if Loopyard, not the agent, ended the process. */
  ending: Ending | undefined;
  watchdog: Watchdog | undefined;
  private readonly stopper = new AbortController();
  readonly signal = this.stopper.signal;

  constructor(
    private readonly job: Job<PassOrder>,
    private readonly activity: string,
  ) {
    job.signal.addEventListener("abort", this.onCancel);
    if (job.signal.aborted) this.onCancel();
  }

  startClocks(limits: { timeoutMs: number; idleTimeoutMs: number }): Watchdog {
    this.job.show({ text: this.activity });
    this.watchdog = new Watchdog(limits, (overrun) => this.onOverrun(overrun));
    return this.watchdog;
  }

  readonly onGatewayEvent = (event: GatewayEvent): void => {
    const { job, watchdog } = this;
    watchdog?.sawLife();
    switch (event.kind) {
      case "waiting":
        if (watchdog) watchdog.waiting = true;
        job.show({
          text: event.cause
            ? `The agent waits for its model provider. ${event.cause}`
            : "The agent waits for room in the budget.",
          waitingUntil: event.until ?? undefined,
        });
        break;
      case "resumed":
        if (watchdog) watchdog.waiting = false;
        job.show({ text: this.activity });
        break;
      case "refused-host":
        if (job.refusedHosts.size < 100) job.refusedHosts.set(event.host, event.message);
        this.remark(event.message);
        break;
      case "refused-request":
        this.remark(event.message);
        break;
      case "halt":
        this.halt ??= event.halt;
        if ("message" in event.halt) this.remark(event.halt.message);
        this.end({ kind: HALT_ENDINGS[event.halt.kind] });
        break;
    }
  };

  remark(text: string): void {
    if (this.remarks.has(text) || this.remarks.size >= 5) return;
    this.remarks.add(text);
    this.job.output.say(text);
  }

  [Symbol.dispose](): void {
    this.job.signal.removeEventListener("abort", this.onCancel);
    this.watchdog?.[Symbol.dispose]();
  }

  private readonly onCancel = (): void => this.end({ kind: (this.job.signal.reason as Cancelled).why });

  private onOverrun(overrun: Overrun): void {
    if (overrun === "lingering") this.remark("The agent gave its result but did not exit, so it was stopped.");
    this.end({ kind: overrun === "lingering" ? "exit" : overrun });
  }

  private end(ending: Ending): void {
    this.ending ??= ending;
    this.stopper.abort();
  }
}
