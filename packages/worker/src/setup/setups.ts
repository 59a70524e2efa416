// Which setup result a commit gets: a stored result, or a new one.
import { randomUUID } from "node:crypto";
import { type Environment, foldersAbove, pathMatcher, type SetupSpec } from "@loopyard/core";
import { type Reuse, reuseOf, type Stale, showsWithoutReading } from "@loopyard/runners";
import { type Image, type PreparedImage, SetupError } from "@loopyard/sandbox";
import { digest } from "../digest.ts";
import type { JobContext } from "../job-context.ts";
import { bareImage, cachesOf, imageOf, isUsersOwn, type Subject } from "../run-cache/containers.ts";
import { Memo } from "../run-cache/memo.ts";
import type { RunCache } from "../run-cache/run-cache.ts";
import { HeldResults } from "./held-results.ts";
import { limitsOf } from "./limits.ts";
import { type FailureOnBase, outlastOutage } from "./outage.ts";
import { DEFAULT_TIMEOUT_MS, type SetupRequest, SetupRun } from "./setup-run.ts";

const SEARCHED_BYTES = 16 * 1024 * 1024;

/**
 * How sure it must be that another commit's setup result fits this commit. `none`: setup must have run on this very
 * commit, as in a fresh clone. "certain" and "likely" are as in `Reuse`.
 */
export type Tolerance = "none" | "certain" | "likely";

export interface ImageChoice {
  prepared: PreparedImage;
  /** Whether `prepared` is another tree's result, and only likely to fit. */
  guessed: boolean;
}

type CacheUse = NonNullable<SetupRequest["caches"]>["use"];

interface Wanted extends Subject {
  job: JobContext;
  environment: Environment;
  setup: SetupSpec;
  image: Image;
  /** A digest of all that decides a setup's result, except the commit. */
  recipe: string;
}

/** A run's setups on this worker. */
export class Setups {
  private readonly held = new HeldResults();
  private readonly running = new Map<string, SetupRun>();
  private readonly texts = new Memo<string | undefined>(8);
  private readonly advice = new Map<string, string>();
  /** The attempts in which setup has just passed on the base. Each attempt is identified by its log. */
  private readonly baseWasSound = new WeakSet<object>();

  /** Throws a SetupError if setup fails on this commit. */
  async imageFor(
    job: JobContext,
    environment: Environment,
    subject: Subject,
    tolerance: Tolerance,
  ): Promise<ImageChoice> {
    const { setup } = environment;
    if (!setup || (await lacksInputs(job.runCache, setup, subject))) {
      if (setup) job.output.say("Setup is skipped, since none of its `inputs` exists yet.");
      return { prepared: await bareImage(job, environment), guessed: false };
    }
    const image = await imageOf(job, environment);
    const recipe = recipeOf(job, environment, image);
    const wanted = { ...subject, job, environment, setup, image, recipe };
    const exact = tolerance === "none" || subject.commit === subject.base;
    const { key, ...found } = exact ? await this.onCommit(wanted) : await this.forPass(wanted, tolerance);
    this.held.hold(job, recipe, key, found.prepared);
    return found;
  }

  /**
   * The paths that setup adds to the base, or undefined if setup is skipped or fails there. Setup runs if this worker
   * lacks the base's result, as it does once the loop's base or its recipe has changed.
   */
  async outputsOnBase(job: JobContext, environment: Environment, base: string): Promise<string[] | undefined> {
    const { setup } = environment;
    const subject = { commit: base, base };
    if (!setup) return undefined;
    const image = await imageOf(job, environment);
    const recipe = recipeOf(job, environment, image);
    const stored = await job.engine.findPrepared(image, await commitKey({ job, recipe }, base), job.order.runId);
    if (stored || (await lacksInputs(job.runCache, setup, subject))) return stored?.setup?.outputs;
    job.output.say("Setup runs on the base, to tell which files it generates from this loop's work.");
    try {
      const { key, prepared } = await this.onCommit({ ...subject, job, environment, setup, image, recipe });
      // Held apart from the loop's latest results, so that it displaces neither.
      this.held.hold(job, digest(recipe, "base"), key, prepared);
      return prepared.setup?.outputs;
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      job.output.say("Setup fails on the base, so the files that setup generates are left out of this pass's commit.");
      return undefined;
    }
  }

  /** What to tell the user of a loop whose setup keeps running again. The first cause stands, so that it is said once. */
  adviceFor(loop: string): string | undefined {
    return this.advice.get(loop);
  }

  /** For a gate that is green on `commit`: frees the results that only the landed loops or earlier gates needed. */
  release(job: JobContext, commit: string, loops: string[]): void {
    this.held.release(job, loops);
    this.held.keepOnly(job, commit);
  }

  /** Every loop and every run may have this result, since it owes nothing to any other commit. */
  private async onCommit(wanted: Wanted): Promise<ImageChoice & { key: string }> {
    const { job, image, commit } = wanted;
    const key = await commitKey(wanted, commit);
    const prepared =
      (await job.engine.findPrepared(image, key, job.order.runId)) ??
      (await this.run(wanted, key, isUsersOwn(job, wanted) ? "keep" : "read"));
    return { key, prepared, guessed: false };
  }

  /** A result that was made from a loop's files serves that loop alone. */
  private async forPass(wanted: Wanted, tolerance: Tolerance): Promise<ImageChoice & { key: string }> {
    const { job, image, recipe } = wanted;
    const { order, engine } = job;
    const loop = order.kind === "gate" ? "" : order.loop;
    const own = digest(recipe, order.runId, loop, wanted.commit);
    let likely: (ImageChoice & { key: string }) | undefined;
    let stale: Stale | undefined;
    for (const key of new Set([...this.held.keysOf(job, recipe), own, await commitKey(wanted, wanted.base)])) {
      const prepared = await engine.findPrepared(image, key, order.runId);
      const reuse = prepared && (await this.reuseOf(wanted, prepared));
      if (!prepared || !reuse) continue;
      if (reuse.kind === "certain") return { key, prepared, guessed: false };
      if (reuse.kind === "likely") likely ??= { key, prepared, guessed: true };
      else stale ??= reuse;
    }
    if (likely && tolerance === "likely") return likely;

    if (likely) job.output.say("Setup runs again, in case it looks for a file that was added or removed.");
    else if (stale) job.output.say(`Setup runs again, since ${stale.why}.`);
    if (!likely && stale?.advice && !this.advice.has(loop)) {
      this.advice.set(loop, stale.advice);
      job.output.say(stale.advice);
    }
    // A package may be packed from the loop's own files, which its rivals in a race must not get.
    const use = order.entry ? "read" : "share-packages";
    return { key: own, prepared: await this.run(wanted, own, use), guessed: false };
  }

  private async reuseOf(
    { job: { runCache }, setup, commit }: Wanted,
    prepared: PreparedImage,
  ): Promise<Reuse | undefined> {
    if (!prepared.setup) return undefined;
    const { usedFiles } = prepared.setup;
    const [then, now] = await Promise.all([
      runCache.checkouts.filesOf(prepared.setup.commit),
      runCache.checkouts.filesOf(commit),
    ]);
    const changes = await runCache.changes(then, now);
    const needsText = changes.some(showsWithoutReading);
    const read = needsText ? await this.texts.get(prepared.key, () => textOf(runCache, then, usedFiles)) : "";
    const remaining = changes.some(({ status }) => status === "deleted") ? await runCache.filesAt(now) : [];
    return reuseOf(prepared.setup, changes, {
      inputs: setup.inputs,
      text: read?.concat("\n", setup.run),
      sameCommit: prepared.setup.commit === commit,
      folders: new Set(remaining.flatMap(({ path }) => foldersAbove(path))),
    });
  }

  private run(wanted: Wanted, key: string, use: CacheUse): Promise<PreparedImage> {
    return outlastOutage(wanted.job, {
      run: () => this.runOnce(wanted, key, use),
      newFailureOnBase: () => this.newFailureOnBase(wanted),
      timeoutMs: wanted.setup.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    });
  }

  private async newFailureOnBase(wanted: Wanted): Promise<FailureOnBase | undefined> {
    const { job, image, base, commit } = wanted;
    const { engine, order } = job;
    if (commit === base || this.baseWasSound.has(job.output)) return undefined;
    const passed = await engine.findPrepared(image, await commitKey(wanted, base), order.runId);
    if (!passed) return undefined;
    job.output.say("Setup failed, so it is tried on the base, to see whether this commit is the cause.");
    try {
      engine.release(await this.runOnce({ ...wanted, commit: base }, randomUUID(), "read"), order.runId);
      this.baseWasSound.add(job.output);
      return undefined;
    } catch (error) {
      if (error instanceof SetupError) return { error, needless: passed.setup?.refusedHosts };
      throw error;
    }
  }

  private async runOnce(wanted: Wanted, key: string, use: CacheUse): Promise<PreparedImage> {
    const { job, environment, setup, image, commit } = wanted;
    const caches = { scope: cachesOf(job, environment, await job.engine.prepareImage(image)), use };
    if (this.running.get(key)?.abandoned) await Promise.allSettled([this.running.get(key)?.prepared]);
    let run = this.running.get(key);
    if (!run) {
      run = new SetupRun(job, { key, commit, caches, image, environment, setup });
      this.running.set(key, run);
      const forget = (): boolean => this.running.delete(key);
      run.prepared.then(forget, forget);
    }
    return run.waitFor(job);
  }
}

function recipeOf({ runCache }: JobContext, environment: Environment, image: Image): string {
  const { setup, env, references, files } = environment;
  return digest(runCache.spec.source, image.id, setup?.run, env, references, files, limitsOf(environment));
}

/** A new tag on the same commit makes another checkout. */
async function commitKey({ job, recipe }: Pick<Wanted, "job" | "recipe">, commit: string): Promise<string> {
  return digest(recipe, await job.runCache.gitFiles(commit));
}

/** A project that the agent has yet to write has nothing to set up. */
async function lacksInputs(runCache: RunCache, { inputs }: SetupSpec, { commit, base }: Subject): Promise<boolean> {
  if (inputs.length === 0) return false;
  const isInput = pathMatcher(inputs);
  const [before, after] = await Promise.all([runCache.repo.treeOf(base), runCache.repo.treeOf(commit)]);
  const changes = await runCache.changes(before, after);
  return ![...changes, ...(await runCache.filesAt(base))].some(({ path }) => isInput(path));
}

/** The files' names and content in one text, or undefined if that is longer than `SEARCHED_BYTES`. */
async function textOf(runCache: RunCache, tree: string, paths: string[]): Promise<string | undefined> {
  let text = "";
  if (paths.length === 0) return text;
  for await (const chunk of runCache.repo.tar(tree, paths).setEncoding("utf8")) {
    text += chunk;
    if (text.length > SEARCHED_BYTES) return undefined;
  }
  return text;
}
