// Baselines outside any run, for `validate --try`. The caller stands in for the controller, and nothing is stored.
import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Activity, BaselineOrder, RunSpec, Verdict } from "@loopyard/core";
import { keptName } from "@loopyard/disk";
import { ProviderHealth } from "@loopyard/gateway";
import { removeTree } from "@loopyard/git";
import { Engine } from "@loopyard/sandbox";
import { takeBaseline } from "./baseline.ts";
import type { Job } from "./job.ts";
import type { Tools } from "./job-context.ts";
import { ContainerJudges } from "./judge/container-judges.ts";
import { isJudged } from "./judge/observe.ts";
import { checksOf, examine } from "./judge/verdict.ts";
import { AttemptLog } from "./link/attempt-log.ts";
import { type LocalRun, openRun } from "./run-cache/local-runs.ts";
import type { RunSupplier } from "./run-cache/run-cache.ts";

const RUN_ID = "rehearsal";

export interface RehearsalOptions extends Pick<Tools, "log" | "secretsFor"> {
  /** The caller holds this folder's lock. */
  dir: string;
  assetsDir: string;
  spec: RunSpec;
  /** The folder of a repository that is laid out as a run's yard repo, and the commit that the run would start from. */
  yard: string;
  base: string;
  openBlob(id: string): Readable;
  signal: AbortSignal;
}

export interface Watcher {
  show(activity: Activity): void;
  /** Takes what `logs LOOP --pass 0` would print. */
  log(bytes: Buffer): Promise<unknown>;
}

export interface Rehearsed {
  /** Why the image or setup failed. The verdict is then empty. */
  setupFailure?: string;
  verdict: Verdict;
  refusedHosts: { host: string; message: string }[];
}

/**
 * To the engine, a rehearsal is a separate installation, so it and a worker of the same home never remove each other's
 * containers. A rehearsal starts with empty caches, as a first run does.
 */
export class Rehearsal implements AsyncDisposable {
  private constructor(
    private readonly options: RehearsalOptions,
    private readonly engine: Engine,
    private readonly run: LocalRun,
  ) {}

  static async open(options: RehearsalOptions): Promise<Rehearsal> {
    const { dir, assetsDir, log } = options;
    const installation = await keptName(join(dir, "id"), "rehearsal-");
    const engine = new Engine({ installation, stateDir: join(dir, "engine"), assetsDir, log });
    // The last rehearsal here may have been killed.
    await clearUp(engine, dir);
    return new Rehearsal(options, engine, await openRun(RUN_ID, join(dir, "run"), supplierOf(options)));
  }

  async baseline(loop: string, watcher: Watcher): Promise<Rehearsed> {
    const job = this.jobFor(loop, watcher);
    try {
      const { report, verdict = [] } = await takeBaseline(job);
      if (report.kind !== "baseline") throw new Error(`The baseline of ${loop} was not taken.`);
      const { halt, refusedHosts } = report;
      if (halt) return { setupFailure: halt.message, verdict, refusedHosts };
      return { verdict: await withHiddenChecks(job, verdict), refusedHosts };
    } finally {
      await job.output.close();
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return clearUp(this.engine, this.options.dir);
  }

  private jobFor(loop: string, watcher: Watcher): Job<BaselineOrder> {
    const { base, log, secretsFor, signal } = this.options;
    const token = randomUUID();
    setMaxListeners(0, signal);
    return {
      ...this.run,
      order: {
        kind: "baseline",
        runId: RUN_ID,
        token,
        revision: 0,
        runBase: base,
        loop,
        specName: loop,
        role: { kind: "whole" },
        inherited: [],
        tip: base,
        upstream: [],
        scores: [],
      },
      engine: this.engine,
      log,
      secretsFor,
      signal,
      output: new AttemptLog(
        (_offset, bytes) => watcher.log(bytes),
        join(this.run.runCache.dir, `${token}.log`),
        (err) => log.warn({ err }, "part of a log was lost"),
      ),
      refusedHosts: new Map(),
      providerHealth: new ProviderHealth(),
      show: (activity) => watcher.show(activity),
      get link(): never {
        throw new Error("A rehearsal has no controller.");
      },
      get budget(): never {
        throw new Error("A rehearsal spends nothing.");
      },
    };
  }
}

function supplierOf({ spec, yard, openBlob }: RehearsalOptions): RunSupplier {
  return {
    spec: async () => spec,
    remote: () => ({ url: yard }),
    persist: (action) => action(),
    downloadBlob: (id, file) => pipeline(openBlob(id), createWriteStream(file)),
    sendPack: () => Promise.reject(new Error("A rehearsal keeps no commits.")),
  };
}

/**
 * Runs the hidden checks too. A run delays them until the other checks are green, so a broken hidden check would show
 * only after the money is spent.
 */
async function withHiddenChecks(job: Job<BaselineOrder>, verdict: Verdict): Promise<Verdict> {
  const { order } = job;
  const pending = new Set(verdict.flatMap(({ summary }) => (summary.status === "pending" ? summary.id : [])));
  const due = checksOf(job)
    .filter(isJudged)
    .flatMap((bound) => (pending.has(bound.id) ? { bound } : []));
  if (due.length === 0) return verdict;
  await using judges = new ContainerJudges(job, order.tip);
  const findings = await examine(job, judges, due, {
    commit: order.tip,
    editedPaths: [],
    shortfallOf: () => undefined,
  });
  return verdict.map((result) => findings.find(({ bound }) => bound.id === result.summary.id)?.result ?? result);
}

async function clearUp(engine: Engine, dir: string): Promise<void> {
  await engine.idle();
  await engine.reap();
  await engine.prune([]);
  await engine.emptyCaches();
  await removeTree(join(dir, "run"));
}
