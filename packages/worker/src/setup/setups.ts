// Which setup result a commit gets: one that is there already, or a new one.
import {
  type Environment,
  pathMatcher,
  type Reuse,
  reuseOf,
  type SetupSpec,
  type Stale,
  showsWithoutReading,
} from "@loopyard/core";
import type { Image, Stage } from "@loopyard/sandbox";
import { digest, type Job } from "../job.ts";
import { bareStage, cachesOf, imageOf, isUsersOwn, type Subject } from "../site/containers.ts";
import { Memo } from "../site/memo.ts";
import type { Site } from "../site/site.ts";
import { HeldStages } from "./held-stages.ts";
import { type SetupRequest, SetupRun } from "./setup-run.ts";

const SEARCHED_BYTES = 16 * 1024 * 1024;

/**
 * How far a result from another commit may serve. `none`: setup has run on this very commit, as in a fresh clone.
 * The others are as in `Reuse`.
 */
export type Tolerance = "none" | "certain" | "likely";

export interface Staged {
  stage: Stage;
  /** Whether it is another tree's result, and only likely to hold. */
  guessed: boolean;
}

interface Wanted extends Subject {
  job: Job;
  environment: Environment;
  setup: SetupSpec;
  image: Image;
  /** All that decides a result, but for the commit. */
  recipe: string;
}

/** A run's setups on this worker. */
export class Setups {
  private readonly held = new HeldStages();
  private readonly running = new Map<string, SetupRun>();
  private readonly texts = new Memo<string | undefined>(8);
  private readonly advice = new Map<string, string>();

  /** Throws a SetupError if setup fails on this commit. */
  async stageFor(job: Job, environment: Environment, subject: Subject, tolerance: Tolerance): Promise<Staged> {
    const { setup, env, references, files } = environment;
    if (!setup || (await lacksInputs(job.site, setup, subject))) {
      return { stage: await bareStage(job, environment), guessed: false };
    }
    const image = await imageOf(job, environment);
    const recipe = digest(job.site.spec.source, image.id, setup.run, env, references, files);
    const wanted = { ...subject, job, environment, setup, image, recipe };
    const exact = tolerance === "none" || subject.commit === subject.base;
    const { key, ...staged } = exact ? await this.onCommit(wanted) : await this.forPass(wanted, tolerance);
    this.held.hold(job, recipe, key, staged.stage);
    return staged;
  }

  /** What to tell the user of a loop whose setup keeps running again. The first cause stands, so that it is said once. */
  adviceFor(loop: string): string | undefined {
    return this.advice.get(loop);
  }

  /** Frees the results that only these loops needed. */
  release(job: Job, loops: string[]): void {
    this.held.release(job, loops);
  }

  /** Every loop and every run may have this result, since it owes nothing to any other commit. */
  private async onCommit(wanted: Wanted): Promise<Staged & { key: string }> {
    const { job, image, commit } = wanted;
    const key = await commitKey(wanted, commit);
    const stage =
      (await job.engine.findStage(image, key, job.order.runId)) ??
      (await this.run(wanted, key, isUsersOwn(job, wanted) ? "keep" : "read"));
    return { key, stage, guessed: false };
  }

  /** A result that was made from a loop's files serves that loop alone. */
  private async forPass(wanted: Wanted, tolerance: Tolerance): Promise<Staged & { key: string }> {
    const { job, image, recipe } = wanted;
    const { order, site, engine } = job;
    const loop = order.kind === "gate" ? "" : order.loop;
    const own = digest(recipe, order.runId, loop, await site.repo.treeOf(wanted.commit));
    let likely: (Staged & { key: string }) | undefined;
    let stale: Stale | undefined;
    for (const key of new Set([...this.held.keysOf(job, recipe), own, await commitKey(wanted, wanted.base)])) {
      const stage = await engine.findStage(image, key, order.runId);
      const reuse = stage && (await this.reuseOf(wanted, stage));
      if (!stage || !reuse) continue;
      if (reuse.kind === "certain") return { key, stage, guessed: false };
      if (reuse.kind === "likely") likely ??= { key, stage, guessed: true };
      else stale ??= reuse;
    }
    if (likely && tolerance === "likely") return likely;

    if (likely) job.output.say("Setup runs again, in case it looks for a file that was added or removed.");
    else if (stale) job.output.say(`Setup runs again, since ${stale.why}.`);
    if (!likely && stale?.advice && !this.advice.has(loop)) {
      this.advice.set(loop, stale.advice);
      job.output.say(stale.advice);
    }
    return { key: own, stage: await this.run(wanted, own, "share-packages"), guessed: false };
  }

  private async reuseOf({ job: { site }, setup, commit }: Wanted, stage: Stage): Promise<Reuse | undefined> {
    if (!stage.setup) return undefined;
    const { usedFiles } = stage.setup;
    const [then, now] = await Promise.all([site.checkouts.filesOf(stage.setup.commit), site.checkouts.filesOf(commit)]);
    const changes = await site.changes(then, now);
    const needsText = changes.some(showsWithoutReading);
    const read = needsText ? await this.texts.get(stage.key, () => textOf(site, then, usedFiles)) : "";
    return reuseOf(stage.setup, changes, { inputs: setup.inputs, text: read?.concat("\n", setup.run) });
  }

  private async run(wanted: Wanted, key: string, use: NonNullable<SetupRequest["caches"]>["use"]): Promise<Stage> {
    const { job, environment, setup, image, commit } = wanted;
    const caches = { scope: cachesOf(job, environment, await job.engine.stage(image)), use };
    if (this.running.get(key)?.abandoned) await Promise.allSettled([this.running.get(key)?.stage]);
    let run = this.running.get(key);
    if (!run) {
      run = new SetupRun(job, { key, commit, caches, image, environment, setup });
      this.running.set(key, run);
      const forget = (): boolean => this.running.delete(key);
      run.stage.then(forget, forget);
    }
    return run.waitFor(job);
  }
}

/** A new tag on the same commit makes another checkout. */
async function commitKey({ job, recipe }: Wanted, commit: string): Promise<string> {
  return digest(recipe, await job.site.gitFiles(commit));
}

/** A project that the agent has yet to write has nothing to set up. */
async function lacksInputs(site: Site, { inputs }: SetupSpec, { commit, base }: Subject): Promise<boolean> {
  if (inputs.length === 0) return false;
  const isInput = pathMatcher(inputs);
  const [before, after] = await Promise.all([site.repo.treeOf(base), site.repo.treeOf(commit)]);
  const edited = (await site.changes(before, after)).filter(({ path }) => isInput(path));
  if (edited.some(({ status }) => status !== "deleted")) return false;
  return (await site.filesAt(base)).filter(({ path }) => isInput(path)).length === edited.length;
}

/** The files' names and content together. Nothing if there is too much. */
async function textOf(site: Site, tree: string, paths: string[]): Promise<string | undefined> {
  let text = "";
  if (paths.length === 0) return text;
  for await (const chunk of site.repo.tar(tree, paths).setEncoding("utf8")) {
    text += chunk;
    if (text.length > SEARCHED_BYTES) return undefined;
  }
  return text;
}
