import { setTimeout as sleep } from "node:timers/promises";
import { UnreachableError } from "@loopyard/client";
import type { RunView } from "@loopyard/core";
import type { Connection } from "../client/connection.ts";
import type { Display } from "../terminal/display.ts";

/** Clocks move without an event. */
const REFRESH_MS = 1000;
const FRAME_MS = 100;
const LAST_PASSES = 2;

interface Following {
  connection: Connection;
  id: string;
  display: Display;
  signal: AbortSignal;
  /** Has a controller that came up anew go on with the unfinished run. */
  rejoin(): Promise<void>;
}

/** Shows the run until it is at rest, and returns its whole document. It rejects when the signal aborts. */
export async function follow({ connection, id, display, signal, rejoin }: Following): Promise<RunView> {
  for (let lost = false; ; ) {
    signal.throwIfAborted();
    try {
      if (lost || connection.session.dropped) {
        display.say(connection.isLocal ? "The controller has gone. Bringing one up." : "Reconnecting to the server.");
        await connection.reopen();
        await rejoin();
        lost = false;
      }
      const { api, session } = connection;
      const recent = await api.run(id, LAST_PASSES, signal);
      const run = recent.atRest || display.news.missesPasses(recent) ? await api.run(id, undefined, signal) : recent;
      // A controller suspends the run when the session drops, and that is no reason to leave.
      if (run.atRest && (run.state === "finished" || !session.dropped)) return run;
      display.update(run);
      await sleep(FRAME_MS + run.loops.length, undefined, { signal });
      await session.untilChanged(id, REFRESH_MS, signal);
    } catch (error) {
      if (signal.aborted || !(error instanceof UnreachableError)) throw error;
      lost = true;
    }
  }
}
