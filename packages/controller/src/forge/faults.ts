// What to do when a forge fails: wait, tell a person, or give up.
import { formatDuration, formatTime, oneLine } from "@loopyard/core";
import { ForgeError } from "@loopyard/forge";
import { GitFailure } from "@loopyard/git";

const FIRST_RETRY_MS = 1_000;
const LONGEST_RETRY_MS = 60_000;
const TELL_AFTER_MS = 60_000;
/**
 * A refusal is final only after this many tries. A forge may refuse briefly, as when it has yet to see a branch that
 * was just pushed.
 */
export const REFUSALS_BELIEVED = 3;

export interface Fault {
  /**
   * `passing`: an outage or a rate limit. `denied`: the token or a setting is at fault. `refused`: the forge refuses
   * this particular request.
   */
  kind: "passing" | "denied" | "refused";
  message: string;
  /** When the forge said to come back. */
  retryAt?: number;
}

const OF_API: Record<ForgeError["kind"], Fault["kind"]> = {
  outage: "passing",
  "rate-limit": "passing",
  unauthorized: "denied",
  forbidden: "denied",
  blocked: "denied",
  "not-found": "refused",
  refused: "refused",
};
const OF_GIT: Partial<Record<GitFailure["kind"], Fault["kind"]>> = {
  timeout: "passing",
  other: "passing",
  credentials: "denied",
  certificate: "denied",
  rejected: "refused",
};

/** Undefined if the forge did not cause the error. */
export function faultOf(error: unknown): Fault | undefined {
  if (error instanceof ForgeError) {
    const { kind, message, retryAt } = error;
    const until = retryAt === undefined ? "" : ` The forge asks for a wait until ${formatTime(retryAt, Date.now())}.`;
    return { kind: OF_API[kind], message: message + until, retryAt };
  }
  const kind = error instanceof GitFailure && OF_GIT[error.kind];
  return kind ? { kind, message: `${oneLine(error.message, 600).replace(/\.$/, "")}.` } : undefined;
}

export function backOffMs(tries: number): number {
  return Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** (tries - 1));
}

/** The failures since the last exchange that went through. */
export interface Streak {
  tries: number;
  /** How many of the latest failures in a row were neither an outage nor a rate limit. */
  denials: number;
  /** Time awake. */
  waitedMs: number;
}

export type Response = { kind: "wait"; ms: number; tell: boolean } | { kind: "give-up"; message: string };

/** `streak` counts this fault. `boundMs`: for how long the forge may be waited for. */
export function responseTo(fault: Fault, streak: Streak, boundMs: number, now: number): Response {
  const { tries, denials, waitedMs } = streak;
  const leftMs = boundMs - waitedMs;
  const askedMs = Math.max(0, (fault.retryAt ?? now) - now);
  if (denials >= REFUSALS_BELIEVED) return { kind: "give-up", message: fault.message };
  if (leftMs <= 0 || askedMs > leftMs)
    return {
      kind: "give-up",
      message: `${fault.message} Loopyard waits for the forge no longer than ${formatDuration(boundMs)}.`,
    };
  const ms = Math.max(askedMs, Math.min(backOffMs(denials || tries), leftMs));
  return { kind: "wait", ms, tell: waitedMs + askedMs >= Math.min(TELL_AFTER_MS, boundMs / 4) };
}
