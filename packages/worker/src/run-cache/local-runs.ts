import { existsSync, readdirSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "@loopyard/core";
import { removeTree } from "@loopyard/git";
import type { Tools } from "../job-context.ts";
import { Setups } from "../setup/setups.ts";
import { LoopWorkspaces } from "./loop-workspace.ts";
import { Memo } from "./memo.ts";
import { RunCache, type RunSupplier } from "./run-cache.ts";

const RECOVER_AGAIN_MS = 5_000;

/** All that this worker keeps of one run between attempts. */
export interface LocalRun {
  runCache: RunCache;
  setups: Setups;
  loopWorkspaces: LoopWorkspaces;
}

export async function openRun(runId: string, dir: string, link: RunSupplier): Promise<LocalRun> {
  const runCache = await RunCache.open(runId, dir, link);
  return { runCache, setups: new Setups(), loopWorkspaces: new LoopWorkspaces(runCache) };
}

function namesIn(dir: string): string[] {
  return existsSync(dir) ? readdirSync(dir) : [];
}

/** The runs on this worker's disk. */
export class LocalRuns {
  private readonly ids: Set<string>;
  /** By run, and then by entry. */
  private readonly open = new Map<string, Map<string | undefined, Promise<LocalRun>>>();
  private readonly once = new Memo<void>(1);
  private readonly forgetting = new Set<string>();
  private owedSince: number | undefined;
  private recoveries = 0;

  constructor(
    private readonly dir: string,
    private readonly tools: Tools,
  ) {
    this.ids = new Set(namesIn(dir));
  }

  runIds(): string[] {
    return [...this.ids];
  }

  /**
   * Waits until whatever an earlier life of the worker left running is gone. An entry of a race gets a clone and a
   * worktree in a folder of its own.
   */
  async get(runId: string, entry?: string): Promise<LocalRun> {
    await this.once.get("reap", () => this.tools.engine.reap());
    this.ids.add(runId);
    const opened = this.open.get(runId) ?? new Map<string | undefined, Promise<LocalRun>>();
    const run = opened.get(entry) ?? this.openFolder(runId, entry);
    this.open.set(runId, opened.set(entry, run));
    run.catch(() => opened.delete(entry));
    return run;
  }

  /** Entries share the run's setups, so that the base is set up once. A result from a loop's files serves no other. */
  private async openFolder(runId: string, entry: string | undefined): Promise<LocalRun> {
    const run = await openRun(runId, this.folderOf(runId, entry), this.tools.link);
    return entry === undefined ? run : { ...run, setups: (await this.get(runId)).setups };
  }

  private folderOf(runId: string, entry: string | undefined): string {
    return entry === undefined ? join(this.dir, runId) : join(this.dir, runId, "entries", entry);
  }

  /** Hands in what passes have left unreported, at a crash or on a full disk. What fails here is owed again. */
  async recover(): Promise<void> {
    const { link, log, engine } = this.tools;
    this.owedSince = undefined;
    this.recoveries += 1;
    const failed = (error: unknown): void => {
      log.warn({ error: messageOf(error) }, "could not clear up after an interrupted pass");
      this.owe();
    };
    if (this.ids.size > 0) await this.once.get("reap", () => engine.reap()).catch(failed);
    const salvages = [...this.ids].flatMap((runId) => {
      return this.unreportedLoops(runId).map(async ({ loop, entry }) => {
        const loopWorkspace = (await this.get(runId, entry)).loopWorkspaces.get(loop);
        await loopWorkspace.exclusive(() => loopWorkspace.salvage(link));
      });
    });
    await Promise.all(salvages.map((salvage) => salvage.catch(failed)));
    this.recoveries -= 1;
  }

  /** The runs with work that `recover` has yet to hand in. */
  unreportedRuns(): string[] {
    if (this.owedSince === undefined && this.recoveries === 0) return [];
    return this.runIds().filter((runId) => this.unreportedLoops(runId).length > 0);
  }

  private unreportedLoops(runId: string): { loop: string; entry?: string; dir: string }[] {
    return [undefined, ...namesIn(join(this.dir, runId, "entries"))].flatMap((entry) => {
      const loops = join(this.folderOf(runId, entry), "loops");
      return namesIn(loops)
        .map((loop) => ({ loop, entry, dir: join(loops, loop) }))
        .filter(({ dir }) => existsSync(join(dir, "unreported.json")));
    });
  }

  /** The controller has cleaned the run, or has lost it, so the files of an unreported pass exist nowhere else. */
  private async setAsideUnreported(runId: string): Promise<void> {
    for (const { loop, dir } of this.unreportedLoops(runId)) {
      const worktree = join(dir, "worktree");
      if (!existsSync(worktree)) continue;
      const kept = join(dirname(this.dir), "unreported", `${runId}-${loop}-${Date.now()}`);
      await mkdir(dirname(kept), { recursive: true });
      await rename(worktree, kept);
      this.tools.log.warn({ run: runId, loop, kept }, "kept the files of a pass that could not be handed in");
    }
  }

  /** Notes that a worktree may hold unreported work. The loop may never come back to this worker to find that work. */
  owe(): void {
    this.owedSince ??= Date.now();
  }

  get recoveryDue(): boolean {
    return this.owedSince !== undefined && Date.now() - this.owedSince > RECOVER_AGAIN_MS;
  }

  /** Frees the disk of runs that were cleaned, and of the setups that only they used. */
  async forget(runIds: string[]): Promise<boolean> {
    const { engine, log } = this.tools;
    const gone = runIds.filter((id) => this.ids.has(id) && !this.forgetting.has(id));
    if (gone.length === 0) return false;
    for (const id of gone) this.forgetting.add(id);
    try {
      for (const id of gone) {
        await this.setAsideUnreported(id);
        await removeTree(join(this.dir, id));
      }
      await engine.prune(this.runIds().filter((id) => !this.forgetting.has(id)));
    } catch (error) {
      log.warn({ error: messageOf(error) }, "could not free all of a cleaned run's disk");
    }
    for (const id of gone) for (const set of [this.ids, this.open, this.forgetting]) set.delete(id);
    return true;
  }
}
