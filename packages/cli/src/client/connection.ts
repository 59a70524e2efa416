import { setTimeout as sleep } from "node:timers/promises";
import { Api, ClientSession, UnreachableError } from "@loopyard/client";
import { awakeTimeout, deadline, formatDuration, InputError, MissingError } from "@loopyard/core";
import { liveAddress } from "../home/address.ts";
import { openHome } from "../home/home.ts";
import { lockHolder } from "../home/lock.ts";
import { givenToken, readToken, tokenFile } from "../home/token.ts";
import { serverUrl } from "./server.ts";

/** How long another process may take to finish starting or exiting. */
const PATIENCE_MS = 120_000;
/** How long a server may be away before a command that follows a run there gives up. */
const SERVER_AWAY_MS = 15 * 60_000;
const EXIT_MS = 30_000;
const POLL_MS = 20;

interface ConnectOptions {
  env?: NodeJS.ProcessEnv;
  /** The variables that hold a manifest's notification URLs. */
  urlNames?: string[];
  signal?: AbortSignal;
}

interface Link {
  api: Api;
  session: ClientSession;
  /** Absent for LOOPYARD_SERVER. */
  local?: { home: string; lock: string; whileNeeded: boolean };
}

/** A command's session with a controller: LOOPYARD_SERVER, the home's live one, or one started for this command. */
export class Connection implements AsyncDisposable {
  private constructor(
    private link: Link,
    private readonly options: ConnectOptions,
  ) {}

  static async open(options: ConnectOptions = {}): Promise<Connection> {
    return new Connection(await reach(options), options);
  }

  get api(): Api {
    return this.link.api;
  }

  get session(): ClientSession {
    return this.link.session;
  }

  /** Only the home's own controller is sent secrets. */
  get isLocal(): boolean {
    return this.link.local !== undefined;
  }

  /** Opens a new session after the controller went away. */
  async reopen(): Promise<void> {
    this.session.close();
    for (const isLate = deadline(SERVER_AWAY_MS); ; ) {
      try {
        this.link = await reach(this.options);
        return;
      } catch (error) {
        if (!(error instanceof UnreachableError)) throw error;
        if (isLate()) {
          throw new MissingError(
            `${error.message} The server has been unreachable for ${formatDuration(SERVER_AWAY_MS)}. ` +
              "The run goes on when the server is back, and `loopyard run` follows the run again.",
          );
        }
        await sleep(1000, undefined, { signal: this.options.signal });
      }
    }
  }

  /**
   * Ends the session. The last command to leave waits for an on-demand controller to exit, so that nothing outlives it.
   */
  async [Symbol.asyncDispose](): Promise<void> {
    const { api, session, local } = this.link;
    const request = { method: "DELETE", signal: awakeTimeout(EXIT_MS) };
    const reply = await api.json<{ exiting: boolean }>(`/holds/${session.id}`, request).catch(() => undefined);
    session.close();
    // A controller that is exiting may close before it has answered.
    if (!local?.whileNeeded || reply?.exiting === false) return;
    const isLate = deadline(EXIT_MS);
    while (!isLate() && (await lockHolder(local.home, "controller")) === local.lock) await sleep(POLL_MS);
  }
}

async function reach(options: ConnectOptions): Promise<Link> {
  const url = serverUrl(options.env);
  if (url === undefined) return reachLocal(options);
  const token = await givenToken(options.env);
  if (!token) throw new InputError("LOOPYARD_SERVER is set, so set LOOPYARD_TOKEN to that server's token.");
  const api = new Api(url, token);
  return { api, session: await ClientSession.open(api, options.signal) };
}

async function reachLocal({ urlNames, signal }: ConnectOptions): Promise<Link> {
  const home = await openHome();
  for (const isLate = deadline(PATIENCE_MS); !isLate(); ) {
    signal?.throwIfAborted();
    const address = await liveAddress(home);
    if (address) {
      const api = new Api(address.url, (await readToken(tokenFile(home))) ?? "");
      try {
        const { lock, whileNeeded } = address;
        // A broken local connection is noticed at once, and dropping one suspends the run, so silence may last longer.
        return { api, session: await ClientSession.open(api, signal, PATIENCE_MS), local: { home, lock, whileNeeded } };
      } catch (error) {
        if (!(error instanceof UnreachableError)) throw error;
      }
    } else if (!(await lockHolder(home, "controller"))) {
      const { launchController } = await import("./launch.ts");
      await launchController(home, urlNames, signal);
      continue;
    }
    await sleep(POLL_MS);
  }
  throw new MissingError(
    `The controller of ${home} is alive but does not answer. Its pid is in controller.json there, and its log in logs/.`,
  );
}
