// What `serve` and `worker` share.
import { InputError, type Logger, messageOf, type Provider, within } from "@loopyard/core";
import { tokenVariablesIn, upstreamsFrom } from "@loopyard/gateway";
import { startWorker } from "@loopyard/worker";
import { assetsDir } from "../assets.ts";
import { tryLock } from "../home/lock.ts";
import type { Shutdown } from "../signals.ts";
import { buildVersion } from "../version.ts";

/** Longer than a worker needs to save its running passes. */
const CLOSE_MS = 45_000;

type Worker = Awaited<ReturnType<typeof startWorker>>;
type WorkerOptions = Omit<Parameters<typeof startWorker>[0], "assetsDir" | "providers" | "version">;

/** The parts that have started, which close in reverse order. One that fails or hangs does not keep the rest open. */
export class Parts implements AsyncDisposable {
  private readonly closers: (() => Promise<void>)[] = [];

  constructor(private readonly log: Logger) {
    process.on("unhandledRejection", (error) => log.error({ err: error }, "unhandled rejection"));
  }

  add(close: () => Promise<void>): void {
    this.closers.unshift(close);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const close of this.closers) {
      await within(CLOSE_MS, close(), () => new Error("it took too long")).catch((error: unknown) =>
        this.log.error({ error: messageOf(error) }, "a part did not close"),
      );
    }
  }
}

/** Two workers in one home would share worktrees and reap each other's containers. The lock lasts until exit. */
export async function lockWorker(home: string): Promise<void> {
  if (await tryLock(home, "worker")) return;
  throw new InputError(`A worker already uses ${home}. Give each worker a LOOPYARD_HOME of its own.`);
}

export async function addWorker(parts: Parts, options: WorkerOptions): Promise<Worker> {
  const providers = Object.keys(upstreamsFrom(process.env)) as Provider[];
  const tokenVariables = tokenVariablesIn(process.env);
  const worker = await startWorker({ ...options, assetsDir, providers, tokenVariables, version: buildVersion() });
  parts.add(() => worker.close());
  return worker;
}

/** Returns once the process should close: after a signal, and after running work ends unless the shutdown is urgent. */
export async function untilDrained(worker: Worker | undefined, signals: Shutdown, log: Logger): Promise<void> {
  await signals.asked;
  log.info({}, "shutting down; after SIGTERM running work finishes first, unless another signal comes");
  await Promise.race([signals.urged, worker?.drain()]);
}
