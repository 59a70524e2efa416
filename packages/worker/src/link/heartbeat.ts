import { setTimeout as sleep } from "node:timers/promises";
import { AwakeTimer, type Heartbeat, type HeartbeatReply, type Logger, messageOf } from "@loopyard/core";
import type { ControllerLink } from "./controller-link.ts";

const BEAT_TIMEOUT_MS = 5_000;
const RETRY_MS = 500;

interface Pulse {
  worker: string;
  link: ControllerLink;
  log: Logger;
  describe(): Heartbeat;
  obey(reply: HeartbeatReply): void;
}

/** Beats until it is stopped. The controller holds each beat for up to a second, which sets the pace. */
export function startHeartbeat({ worker, link, log, describe, obey }: Pulse): {
  beatNow(): void;
  stop(): Promise<void>;
} {
  let stopped = false;
  let current = new AbortController();
  const beating = (async () => {
    let failing = false;
    while (!stopped) {
      const beat = new AbortController();
      current = beat;
      const timer = new AwakeTimer(() => beat.abort(), BEAT_TIMEOUT_MS);
      try {
        obey(await link.beat(worker, describe(), beat.signal));
        failing = false;
      } catch (error) {
        if (beat.signal.aborted) continue;
        if (!failing) log.warn({ error: messageOf(error) }, "the controller does not answer");
        failing = true;
        await sleep(RETRY_MS);
      } finally {
        timer.clear();
      }
    }
  })();
  return {
    beatNow: () => current.abort(),
    stop(): Promise<void> {
      stopped = true;
      current.abort();
      return beating;
    },
  };
}
