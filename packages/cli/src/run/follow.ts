import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UnreachableError } from "@loopyard/client";
import { awakeMs, MissingError, type RunView } from "@loopyard/core";
import type { Connection } from "../client/connection.ts";
import { homePath } from "../home/home.ts";
import type { Display } from "../terminal/display.ts";

/** The display is refreshed on a timer too, since elapsed times change without an event. */
const REFRESH_MS = 1000;
const FRAME_MS = 100;
const LAST_PASSES = 2;
/** One request may fail on a connection that was kept idle. This many in a row mean that the session is dead too. */
const FAILED_REQUESTS = 3;
/** A controller that exits this often, each time within a minute of the last, is not started again. */
const CRASHES = { times: 8, withinMs: 60_000 };

interface Following {
  connection: Connection;
  id: string;
  display: Display;
  signal: AbortSignal;
  /** Makes a restarted controller go on with the unfinished run. */
  rejoin(): Promise<void>;
}

/** Shows the run until it is at rest, and returns its whole document. It rejects when the signal aborts. */
export async function follow({ connection, id, display, signal, rejoin }: Following): Promise<RunView> {
  const crashes = { count: 0, lastAt: 0 };
  let attached = true;
  for (let failures = 0; ; ) {
    signal.throwIfAborted();
    try {
      if (failures >= FAILED_REQUESTS || connection.session.dropped) {
        crashes.count = awakeMs() - crashes.lastAt < CRASHES.withinMs ? crashes.count + 1 : 1;
        crashes.lastAt = awakeMs();
        if (connection.isLocal && crashes.count >= CRASHES.times) throw keepsCrashing();
        display.say(lossOf(connection));
        await connection.reopen();
        attached = false;
        failures = 0;
      }
      if (!attached) await rejoin();
      attached = true;
      const { api, session } = connection;
      const recent = await api.run(id, LAST_PASSES, signal);
      const run = recent.atRest || display.news.missesPasses(recent) ? await api.run(id, undefined, signal) : recent;
      // A controller suspends the run when the session drops, and that is no reason to leave.
      if (run.atRest && (run.state === "finished" || !session.dropped)) return run;
      failures = 0;
      display.update(run);
      await sleep(FRAME_MS + run.loops.length, undefined, { signal });
      await session.untilChanged(id, REFRESH_MS, signal);
    } catch (error) {
      if (signal.aborted || !(error instanceof UnreachableError)) throw error;
      failures += 1;
      await sleep(FRAME_MS, undefined, { signal });
    }
  }
}

function lossOf({ isLocal, session }: Connection): string {
  if (!isLocal) return "Reconnecting to the server.";
  return session.wentSilent
    ? "The controller does not answer. Waiting for it."
    : "The controller has gone. Starting a new controller.";
}

function keepsCrashing(): Error {
  return new MissingError(
    `The controller has ended ${CRASHES.times} times in a row. The work is kept, and the same command goes on with the run. ` +
      `See ${join(homePath(), "logs")} for the cause.`,
  );
}
