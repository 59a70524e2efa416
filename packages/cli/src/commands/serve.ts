import { setTimeout as sleep } from "node:timers/promises";
import { Api, ClientSession } from "@loopyard/client";
import { startController } from "@loopyard/controller";
import { deadline, InputError, MissingError, messageOf } from "@loopyard/core";
import { mergeSecrets } from "@loopyard/gateway";
import { Store } from "@loopyard/store";
import { assetsDir } from "../assets.ts";
import type { LaunchReport } from "../client/launch.ts";
import { addWorker, lockWorker, Parts, untilDrained } from "../daemon/daemon.ts";
import { keepAwake } from "../daemon/keep-awake.ts";
import { EXIT, statusOf } from "../failure.ts";
import { formerPort, liveAddress, rememberPort, removeAddress, writeAddress } from "../home/address.ts";
import { openHome } from "../home/home.ts";
import { type Lock, tryLock } from "../home/lock.ts";
import { openLog } from "../home/log.ts";
import { superviseRedis } from "../home/redis/supervisor.ts";
import { givenToken, keepSecret, tokenFile } from "../home/token.ts";
import type { Shutdown } from "../signals.ts";
import { tell } from "../terminal/output.ts";
import { buildVersion } from "../version.ts";

/** A controller that a command started has so many slots that only each run's `parallel` limits it. */
const WHILE_NEEDED_SLOTS = 500;
/** How long `serve` waits for a controller that is on its way out. */
const HANDOVER_MS = 2000;

interface ServeOptions {
  host: string;
  port: number;
  slots: number;
  worker: boolean;
  whileNeeded?: boolean;
}

export async function serve(options: ServeOptions, signals: Shutdown): Promise<number> {
  try {
    const home = await openHome();
    // The lock is released only by the process's exit, which is what the last client waits for.
    const lock = options.whileNeeded ? await tryLock(home, "controller") : await takeOver(home);
    if (lock) await runController(home, lock, options, signals);
    else await tellStarter({ kind: "taken" });
    return EXIT.done;
  } catch (error) {
    if (!options.whileNeeded) throw error;
    if (!(await tellStarter({ kind: "failed", status: statusOf(error), message: messageOf(error) }))) throw error;
    return statusOf(error);
  }
}

async function runController(home: string, lock: Lock, options: ServeOptions, signals: Shutdown): Promise<void> {
  const { env } = process;
  const { whileNeeded = false, host } = options;
  if (options.worker) await lockWorker(home);
  const token = await settleToken(home, whileNeeded);
  const log = await openLog(home, "controller", { stdout: !whileNeeded });
  await using parts = new Parts(log);

  let redisUrl = env.LOOPYARD_REDIS_URL;
  if (!redisUrl) {
    const redis = await superviseRedis(home, log);
    parts.add(() => redis.stop());
    redisUrl = redis.url;
  }
  const store = await Store.connect(redisUrl, log);
  parts.add(() => store.close());

  const port = whileNeeded ? await formerPort(home) : options.port;
  const allowedHosts = (env.LOOPYARD_ALLOWED_HOSTS ?? "").split(",").flatMap((name) => name.trim() || []);
  const settings = {
    store,
    home,
    token,
    host,
    port,
    whileNeeded,
    allowedHosts,
    env,
    assetsDir,
    version: buildVersion(),
    log,
  };
  const controller = await startController(settings);
  parts.add(() => controller.close());
  parts.add(() => removeAddress(home));
  parts.add(keepAwake(controller.isBusy, log));
  const { url } = controller;
  if (whileNeeded) await rememberPort(home, url);

  const slots = whileNeeded ? WHILE_NEEDED_SLOTS : options.slots;
  const secretsFor = (runId: string): NodeJS.ProcessEnv => mergeSecrets(env, controller.secretsFor(runId));
  const worker = options.worker
    ? await addWorker(parts, { store, home, server: url, token, slots, log, secretsFor })
    : undefined;
  await writeAddress(home, { url, pid: process.pid, whileNeeded, lock: lock.id });

  if (!whileNeeded) tell(`Loopyard is serving at ${url}\nIts token is in ${tokenFile(home)}`);
  // The command that started this process has gone. Open and close a session in its place, so that none is waited for.
  else if (!(await tellStarter({ kind: "ready" }))) (await ClientSession.open(new Api(url, token))).close();
  await Promise.race([controller.unneeded, untilDrained(worker, signals, log)]);
}

/**
 * If LOOPYARD_TOKEN_FILE holds no token yet, a server writes its token there, for the workers that wait on that file.
 */
async function settleToken(home: string, whileNeeded: boolean): Promise<string> {
  const given = await givenToken();
  const token = await keepSecret(tokenFile(home), given);
  const file = process.env.LOOPYARD_TOKEN_FILE;
  if (given || !file || whileNeeded) return token;
  return keepSecret(file, token).catch((error: unknown) => {
    throw new MissingError(`LOOPYARD_TOKEN_FILE holds no token, and none can be written there: ${messageOf(error)}.`);
  });
}

async function takeOver(home: string): Promise<Lock> {
  for (const isLate = deadline(HANDOVER_MS); !isLate(); await sleep(50)) {
    const lock = await tryLock(home, "controller");
    if (lock) return lock;
  }
  const other = await liveAddress(home);
  throw new InputError(
    `${home} already has a controller${other ? ` (pid ${other.pid}, at ${other.url})` : ""}. ` +
      "Wait for that controller to end, or give the new controller a LOOPYARD_HOME of its own.",
  );
}

/** Says whether the command that started this process was still there. */
function tellStarter(report: LaunchReport): Promise<boolean> {
  return new Promise((resolve) => {
    if (process.connected) process.send?.(report, (error: Error | null) => resolve(!error));
    else resolve(false);
  });
}
