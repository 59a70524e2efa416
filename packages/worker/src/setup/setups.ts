// Which setup result a commit gets: a stored result, or a new one.
import { type Environment, pathMatcher, type SetupSpec } from "@loopyard/core";
import { type Reuse, reuseOf, type Stale, showsWithoutReading } from "@loopyard/runners";
import type { Image, PreparedImage } from "@loopyard/sandbox";
import { digest } from "../digest.ts";
import type { JobContext } from "../job-context.ts";
import { bareImage, cachesOf, imageOf, isUsersOwn, type Subject } from "../run-cache/containers.ts";
import { Memo } from "../run-cache/memo.ts";
import type { RunCache } from "../run-cache/run-cache.ts";
import { HeldResults } from "./held-results.ts";
import { type SetupRequest, SetupRun } from "./setup-run.ts";

const SEARCHED_BYTES = 16 * 1024 * 1024;

/**
 * How far a result from another commit may serve. `none`: setup has run on this very commit, as in a fresh clone.
 * The others are as in `Reuse`.
 */
export type Tolerance = "none" | "certain" | "likely";

export interface ImageChoice {
  prepared: PreparedImage;
  /** Whether it is another tree's result, and only likely to hold. */
  guessed: boolean;
}

interface Wanted extends Subject {
  job: JobContext;
  environment: Environment;
  setup: SetupSpec;
  image: Image;
  /** All that decides a result, but for the commit. */
  recipe: string;
}

/** A run's setups on this worker. */
export class Setups {
  private readonly held = new HeldResults();
  private readonly running = new Map<string, SetupRun>();
  private readonly texts = new Memo<string | undefined>(8);
  private readonly advice = new Map<string, string>();

  /** Throws a SetupError if setup fails on this commit. */
  async imageFor(
    job: JobContext,
    environment: Environment,
    subject: Subject,
    tolerance: Tolerance,
  ): Promise<ImageChoice> {
    const { setup, env, references, files } = environment;
    if (!setup || (await lacksInputs(job.runCache, setup, subject))) {
      return { prepared: await bareImage(job, environment), guessed: false };
    }
    const image = await imageOf(job, environment);
    const recipe = digest(job.runCache.spec.source, image.id, setup.run, env, references, files);
    const wanted = { ...subject, job, environment, setup, image, recipe };
    const exact = tolerance === "none" || subject.commit === subject.base;
    const { key, ...found } = exact ? await this.onCommit(wanted) : await this.forPass(wanted, tolerance);
    this.held.hold(job, recipe, key, found.prepared);
    return found;
  }

  /** What to tell the user of a loop whose setup keeps running again. The first cause stands, so that it is said once. */
  adviceFor(loop: string): string | undefined {
    return this.advice.get(loop);
  }

  /** Frees the results that only these loops needed. */
  release(job: JobContext, loops: string[]): void {
    this.held.release(job, loops);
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
    const { order, runCache, engine } = job;
    const loop = order.kind === "gate" ? "" : order.loop;
    const own = digest(recipe, order.runId, loop, await runCache.repo.treeOf(wanted.commit));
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
    return { key: own, prepared: await this.run(wanted, own, "share-packages"), guessed: false };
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
    return reuseOf(prepared.setup, changes, { inputs: setup.inputs, text: read?.concat("\n", setup.run) });
  }

  private async run(
    wanted: Wanted,
    key: string,
    use: NonNullable<SetupRequest["caches"]>["use"],
  ): Promise<PreparedImage> {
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

/** A new tag on the same commit makes another checkout. */
async function commitKey({ job, recipe }: Wanted, commit: string): Promise<string> {
  return digest(recipe, await job.runCache.gitFiles(commit));
}

/** A project that the agent has yet to write has nothing to set up. */
async function lacksInputs(runCache: RunCache, { inputs }: SetupSpec, { commit, base }: Subject): Promise<boolean> {
  if (inputs.length === 0) return false;
  const isInput = pathMatcher(inputs);
  const [before, after] = await Promise.all([runCache.repo.treeOf(base), runCache.repo.treeOf(commit)]);
  const edited = (await runCache.changes(before, after)).filter(({ path }) => isInput(path));
  if (edited.some(({ status }) => status !== "deleted")) return false;
  return (await runCache.filesAt(base)).filter(({ path }) => isInput(path)).length === edited.length;
}

/** The files' names and content together. Nothing if there is too much. */
async function textOf(runCache: RunCache, tree: string, paths: string[]): Promise<string | undefined> {
  let text = "";
  if (paths.length === 0) return text;
  for await (const chunk of runCache.repo.tar(tree, paths).setEncoding("utf8")) {
    text += chunk;
    if (text.length > SEARCHED_BYTES) return undefined;
  }
  return text;
}
