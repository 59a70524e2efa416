import { posix } from "node:path";
import { type Environment, InputError, messageOf, type Observation, oneLine, unlessAborted } from "@loopyard/core";
import { ImageError, type Judge, type PreparedImage, SetupError, WORKSPACE, type Workspace } from "@loopyard/sandbox";
import pRetry from "p-retry";
import { digest } from "../digest.ts";
import { Cancelled, type Job } from "../job.ts";
import { checkOut, moveCheckout, placeFiles } from "../run-cache/checkout.ts";
import { cachesOf, isUsersOwn, ownerOf, referenceMounts } from "../run-cache/containers.ts";
import { JobServices } from "../services/job-services.ts";
import { type GroupRun, outlastLostService } from "../services/lost-service.ts";
import { SetupOutage } from "../setup/outage.ts";
import { refusalIn } from "../setup/refusals.ts";
import type { ImageChoice, Tolerance } from "../setup/setups.ts";
import type { GroupResult, Judges } from "./judges.ts";
import { notRun } from "./run-check.ts";
import { type CheckGroup, runChecks } from "./run-checks.ts";
import { protectedFileRewritten } from "./setup-edits.ts";
import { watchedFiles } from "./watched-files.ts";

/** Past this many files, baking the base into a layer once beats copying it into every judge. */
const LAYER_FILES = 2_000;

interface Opened {
  judge: Judge;
  /** The commit that the judge holds so far. */
  commit: string;
}

/** The throwaway containers of one attempt. Each sees one commit, once. */
export class ContainerJudges implements Judges, AsyncDisposable {
  /** Only a pass may borrow the setup of another commit. A baseline can end a loop, and the gate moves the branch. */
  tolerance: Tolerance;
  private guessed = false;
  /** Judges that run at once wait for one setup, and the log shows it once. */
  private readonly choosing = new Map<string, Promise<ImageChoice>>();
  private spare: { key: string; opening: Promise<Opened | undefined> } | undefined;

  constructor(
    private readonly job: Job,
    readonly base: string,
    /** The protected files of the job's own loop, if it has exemptions. */
    private readonly ownProtected?: string[],
  ) {
    const { order } = job;
    // A setup that was borrowed from another commit may be why the gate sent the loop back.
    this.tolerance = order.kind !== "pass" ? "none" : order.gateFailure ? "certain" : "likely";
  }

  /** Starts a judge on the commit that the agent starts from, so that only the pass's own changes are left to copy in. */
  warmUp(environment: Environment, prepared: PreparedImage, commit: string): void {
    const opening = this.open({ environment, checks: [] }, prepared, commit).catch(() => undefined);
    this.spare = { key: digest(environment, prepared.key), opening };
  }

  runGroup(group: CheckGroup, commit: string): Promise<GroupResult> {
    return outlastLostService(this.job, { commit, base: this.base }, (each) => this.runWithRetries(group, each));
  }

  stopGuessing(): boolean {
    if (!this.guessed) return false;
    this.guessed = false;
    this.tolerance = "certain";
    return true;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { spare } = this;
    this.spare = undefined;
    void spare?.opening.then((opened) => opened && this.dismiss(opened.judge));
  }

  /** An engine that restarts meanwhile does not cost the work that is being judged. */
  private runWithRetries(group: CheckGroup, commit: string): Promise<GroupRun> {
    return pRetry(() => this.runGroupOnce(group, commit), {
      retries: 5,
      signal: this.job.signal,
      shouldRetry: ({ error }) => ![Cancelled, ImageError, SetupOutage].some((kind) => error instanceof kind),
      onFailedAttempt: ({ error }) => this.job.log.warn({ error: messageOf(error) }, "a judge failed"),
    });
  }

  private async runGroupOnce(group: CheckGroup, commit: string): Promise<GroupRun> {
    const { job, base } = this;
    const { runCache, engine } = job;
    const { environment, hidden, checks } = group;
    const none = (observation: Observation): GroupResult => ({
      observations: checks.map(() => observation),
      holdForTree: false,
    });
    let judge: Judge | undefined;
    try {
      const { prepared, guessed } = await this.imageFor(environment, commit);
      this.guessed ||= guessed;
      const protectedFiles = await watchedFiles(job, base, checks, this.ownProtected);
      const rewritten = await protectedFileRewritten(job, environment, prepared, base, protectedFiles);
      if (rewritten) return none(notRun(`setup changed the protected file ${oneLine(rewritten)}`, ""));

      job.show({ text: "Starting a judge." });
      const opened = (await this.takeSpare(group, prepared)) ?? (await this.open(group, prepared, commit));
      judge = opened.judge;
      await moveCheckout(runCache, judge, { from: opened.commit, to: commit });
      const historyWasRead = environment.setup ? undefined : await judge.watchHistory();
      using services = await JobServices.start(job, judge, environment, hidden !== undefined);
      const observations = await runChecks(job, judge, group, protectedFiles);
      const lost = await services.lost();
      if (lost) return { observations, holdForTree: false, lost };
      if (!hidden && isUsersOwn(job, { commit, base }))
        await engine.keepCompilerCaches(judge, cachesOf(job, environment, prepared));
      return { observations, holdForTree: (await historyWasRead?.().catch(() => true)) === false };
    } catch (error) {
      if (!(error instanceof SetupError || error instanceof InputError)) throw error;
      job.output.say(error.message);
      if (error instanceof InputError) return none(notRun(oneLine(error.message), ""));
      const why = [error.message, refusalIn(error)].filter(Boolean).join(" ");
      return none(notRun(`setup failed: ${oneLine(why)}`, error.output));
    } finally {
      if (judge) this.dismiss(judge);
    }
  }

  private imageFor(environment: Environment, commit: string): Promise<ImageChoice> {
    const { job, base, tolerance, choosing } = this;
    const key = digest(environment, commit, tolerance);
    const choice =
      choosing.get(key) ??
      job.setups.imageFor(job, environment, { commit, base }, tolerance).finally(() => choosing.delete(key));
    choosing.set(key, choice);
    return choice;
  }

  private async takeSpare({ environment, hidden }: CheckGroup, prepared: PreparedImage): Promise<Opened | undefined> {
    const { spare } = this;
    if (hidden || spare?.key !== digest(environment, prepared.key)) return undefined;
    const opened = await unlessAborted(spare.opening, this.job.signal);
    this.spare = undefined;
    return opened;
  }

  private async open({ environment, hidden }: CheckGroup, prepared: PreparedImage, commit: string): Promise<Opened> {
    const { job } = this;
    const { runCache, engine } = job;
    runCache.firstBase ??= this.base;
    const { firstBase } = runCache;
    const layer =
      !prepared.setup && (await runCache.filesAt(firstBase)).length > LAYER_FILES
        ? {
            key: digest(await runCache.gitFiles(firstBase)),
            fill: (into: Workspace) => checkOut(runCache, into, firstBase),
          }
        : undefined;
    const mounts = [...runCache.checkouts.mounts(), ...(await referenceMounts(job, environment))];
    if (hidden) mounts.push(await runCache.mountOf(hidden, posix.join(WORKSPACE, hidden.at)));
    const caches = cachesOf(job, environment, prepared);
    const judge = await engine.openJudge({
      prepared,
      layer,
      caches,
      mounts,
      resources: environment,
      owner: ownerOf(job),
    });
    try {
      const from = prepared.setup?.commit ?? (layer && firstBase);
      // The commit's own files in the hidden tests' folder are left out, since the hidden tests replace them.
      if (from) await moveCheckout(runCache, judge, { from, to: commit, except: hidden?.at });
      else await checkOut(runCache, judge, commit);
      if (!prepared.setup) await placeFiles(runCache, environment, (tar) => judge.apply({ remove: [], tar }));
      return { judge, commit };
    } catch (error) {
      this.dismiss(judge);
      throw error;
    }
  }

  /** Nothing that a judge does after its last check matters, so nobody waits for it to stop. */
  private dismiss(judge: Judge): void {
    judge.stop().catch((error: unknown) => this.job.log.warn({ error: messageOf(error) }, "a judge did not stop"));
  }
}
