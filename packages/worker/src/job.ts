import { createHash } from "node:crypto";
import type { Activity, Budget, Cancellation, Delivery, Logger, Order } from "@loopyard/core";
import type { Engine } from "@loopyard/sandbox";
import type { AttemptLog } from "./link/attempt-log.ts";
import type { ControllerLink } from "./link/controller-link.ts";
import type { RunCache } from "./run-cache/run-cache.ts";

/** What a worker brings to every job. */
export interface Tools {
  engine: Engine;
  link: ControllerLink;
  budget: Budget;
  log: Logger;
  secretsFor(runId: string): Record<string, string | undefined>;
}

/** One attempt, in a worker's hands. */
export interface Job<O extends Order = Order> extends Tools {
  order: O;
  runCache: RunCache;
  /** Its reason is a `Cancelled`. */
  signal: AbortSignal;
  output: AttemptLog;
  refusedHosts: Map<string, string>;
  show(activity: Activity): void;
}

/** What a job hands back. */
export interface Handover extends Delivery {
  /** A commit that the yard repo must have before the report. */
  push?: string;
}

export class Cancelled extends Error {
  constructor(readonly why: Cancellation | "lost") {
    super(`The attempt was cancelled: ${why}.`);
  }
}

export function refusedHostsOf({ refusedHosts }: Job): { host: string; message: string }[] {
  return [...refusedHosts].slice(0, 10).map(([host, message]) => ({ host, message }));
}

export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}
