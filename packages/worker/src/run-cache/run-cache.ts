import { existsSync } from "node:fs";
import { mkdir, readFile, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import {
  type Attachment,
  type BoundCheck,
  bindChecks,
  type Change,
  commitsOf,
  ignoreBadInput,
  type LoopSpec,
  type Observation,
  type Order,
  type RunSpec,
  type TreeEntry,
  withoutReferences,
} from "@loopyard/core";
import { Checkouts, countChangedFiles, fillByBorrowing, Repo, removeTree } from "@loopyard/git";
import { type Protection, protectionFor } from "@loopyard/runners";
import type { GitFiles, Mount } from "@loopyard/sandbox";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { extract } from "tar";
import writeFileAtomic from "write-file-atomic";
import { digest } from "../digest.ts";
import { BaseReds } from "../judge/base-reds.ts";
import { type ControllerLink, isControllersFault } from "../link/controller-link.ts";
import { entryRefspecs, fetchLfsOf } from "./entry-clone.ts";
import { Memo } from "./memo.ts";

const yardRefs = (kind: string): string => `+refs/${kind}/*:refs/yard/${kind}/*`;
const USERS_REFS = [yardRefs("upstream")];
/** Every loop and every pass adds a ref, and each ref makes a fetch slower. */
const LOOPS_REFS = ["heads", "loopyard", "merging", "replaced"].map(yardRefs);
const CHECKOUT_REFS = ["tags", "submodules"].map((kind) => `+refs/${kind}/*:refs/${kind}/*`);
/** These are never pruned, since a running pass may have added some. */
const LFS_REFS = ["+refs/lfs/*:refs/lfs/*"];
export const CLONE = "clone.git";
/** Kept on disk, since work that a crash left behind is committed before any spec is fetched. */
const IGNORE_RULES = "ignore-rules";
const REPOSITORIES_KEPT = 64;
/** About a minute. A transfer that fails in git itself, at either end, may never work. */
const GIT_RETRIES = 30;
/** About ten seconds. Work that is not pushed stays in its worktree, to be salvaged. */
const PUSH_TRIES = 8;

/** Where a run's spec, commits and blobs come from: the controller, or for a rehearsal this machine's disk. */
export type RunSupplier = Pick<ControllerLink, "spec" | "remote" | "persist" | "sendPack" | "downloadBlob">;

function observationCache(): LRUCache<string, Observation> {
  return new LRUCache({
    maxSize: 32 * 1024 * 1024,
    sizeCalculation: ({ output, reports }) => reports.reduce((sum, { xml }) => sum + xml.length, output.length + 1_000),
  });
}

/** A run on this worker's disk: its own clone, and what is worth remembering between attempts. */
export class RunCache {
  checks = new Map<string, BoundCheck>();
  /** Green observations, by commit or tree, check and environment. */
  readonly greens = observationCache();
  /** Observations of the base, red ones too, which say what tests it has. */
  readonly baseRuns = observationCache();
  readonly baseReds = new BaseReds();
  /** How long each check, by id, took when it last ran here. */
  readonly checkMs = new Map<string, number>();
  /** The first base that was judged here. Judges of a large repository start from a layer that holds it. */
  firstBase: string | undefined;
  private known: { revision: number; spec: RunSpec } | undefined;
  private readonly fetching = pLimit(1);
  private readonly present = new LRUCache<string, true>({ max: 4_000 });
  private readonly listings = new Memo<TreeEntry[]>(4);
  private repositories = new Memo<GitFiles>(REPOSITORIES_KEPT);
  /** How many fetches have begun. Orders that arrive together share one fetch. */
  private fetches = 0;
  /** A fetch that was cut short, in this process or an earlier one, may have left a commit without its files. */
  private mayBeIncomplete = true;
  private tags: string | undefined;
  private readonly diffs = new Memo<Change[]>(64);
  private readonly protections = new Memo<Protection>(128);
  private readonly paths = new Memo<string>(1_000);

  private constructor(
    readonly runId: string,
    readonly dir: string,
    public checkouts: Checkouts,
    private readonly link: RunSupplier,
    private readonly otherClones: () => string[],
  ) {}

  /** `otherClones` lists the worker's clones, from which a new one may borrow its objects. */
  static async open(
    runId: string,
    dir: string,
    link: RunSupplier,
    otherClones = (): string[] => [],
  ): Promise<RunCache> {
    const repo = await Repo.open(join(dir, CLONE));
    const ignoreRules = existsSync(join(dir, IGNORE_RULES)) ? await readFile(join(dir, IGNORE_RULES), "utf8") : "";
    return new RunCache(runId, dir, new Checkouts(repo, { ignoreRules }), link, otherClones);
  }

  get repo(): Repo {
    return this.checkouts.repo;
  }

  get spec(): RunSpec {
    if (!this.known) throw new Error("The run's spec has not been fetched.");
    return this.known.spec;
  }

  loopSpec(name: string): LoopSpec {
    const loop = this.spec.loops.find((each) => each.name === name);
    if (!loop) throw new Error(`The run's spec has no loop ${name}.`);
    return loop;
  }

  /** Fetches the order's spec and commits, unless they are here already. */
  catchUp(order: Order): Promise<void> {
    const { revision } = order;
    const fetchesBefore = this.fetches;
    return this.fetching(async () => {
      if ((this.known?.revision ?? -1) < revision) {
        const spec = await this.link.spec(this.runId);
        const { ignoreRules = "" } = spec;
        if (ignoreRules !== this.checkouts.ignoreRules) {
          await writeFileAtomic(join(this.dir, IGNORE_RULES), ignoreRules);
          this.checkouts = new Checkouts(this.repo, { ignoreRules });
          this.forgetCheckouts();
        }
        this.known = { revision, spec };
        this.checks = bindChecks(spec);
      }
      const unsure = [...new Set(commitsOf(order))].filter((commit) => !this.present.has(commit));
      const found = await Promise.all(unsure.map((commit) => this.repo.has(commit)));
      // A new tag brings no commit, and a baseline or the gate must see what a fresh clone would.
      const mayLackTags = order.kind !== "pass" && this.fetches === fetchesBefore;
      const mayLackWork = found.includes(false) || this.mayBeIncomplete;
      const refs = mayLackWork ? [...USERS_REFS, ...LOOPS_REFS] : mayLackTags && USERS_REFS;
      if (refs) await this.link.persist(() => this.fetch(order, refs), GIT_RETRIES);
      if (order.entry) {
        await fetchLfsOf(this.checkouts, unsure, (refspecs) =>
          this.link.persist(() => this.repo.fetch(this.link.remote(this.runId), refspecs), GIT_RETRIES),
        );
      }
      for (const commit of unsure)
        if (!found.includes(false) || (await this.repo.has(commit))) this.present.set(commit, true);
    });
  }

  private async fetch(order: Order, refs: string[]): Promise<void> {
    const remote = this.link.remote(this.runId);
    const fetchAll = async (): Promise<void> => {
      const refspecs = [...(order.entry ? entryRefspecs(order) : refs), ...CHECKOUT_REFS];
      await this.repo.fetch(remote, refspecs, { prune: true });
      if (!order.entry) await this.repo.fetch(remote, LFS_REFS);
    };
    const lenders = { kind: digest(this.spec.source, this.spec.branch, !order.entry), dirs: this.otherClones };
    this.fetches += 1;
    this.mayBeIncomplete = true;
    await fillByBorrowing(this.repo, lenders, fetchAll);
    this.mayBeIncomplete = false;
    const tags = digest([...(await this.repo.listRefs("refs/tags/"))]);
    if (tags !== this.tags) this.forgetCheckouts();
    this.tags = tags;
  }

  /** Call this when new tags or ignore rules mean that the same commit gives a different checkout. */
  private forgetCheckouts(): void {
    this.repositories = new Memo(REPOSITORIES_KEPT);
    this.greens.clear();
    this.baseRuns.clear();
    this.baseReds.clear();
  }

  async commit(tree: string, parents: string[], message: string): Promise<string> {
    const { author, forge } = this.known?.spec ?? {};
    const commit = await this.repo.commit({
      tree,
      parents,
      message: forge ? withoutReferences(message) : message,
      author,
    });
    this.present.set(commit, true);
    return commit;
  }

  /**
   * Sends the yard repo a commit, less the history that it is known to have. The report then names the commit.
   * While an attempt's `signal` is not aborted, a controller that fails or is away is waited for, as with a report.
   */
  push(commit: string, known: string[], signal?: AbortSignal): Promise<void> {
    const counts = (error: Error): boolean => !isControllersFault(error) || !signal || signal.aborted;
    return this.link.persist(() => this.link.sendPack(this.runId, this.repo.pack(commit, known)), PUSH_TRIES, counts);
  }

  /** What makes a setup's or a judge's workspace a clone of the target branch at this commit. */
  gitFiles(commit: string): Promise<GitFiles> {
    return this.repositories.get(commit, () => this.checkouts.gitFiles(commit, this.spec.merge.into));
  }

  filesAt(commit: string): Promise<TreeEntry[]> {
    return this.listings.get(commit, () => this.repo.listFiles(commit));
  }

  /** A file's text. There is none if the file is missing, or too large. */
  textAt(treeish: string, path: string, maxBytes: number): Promise<string | undefined> {
    return this.repo.readText(treeish, path, maxBytes).catch(ignoreBadInput);
  }

  async changes(from: string, to: string): Promise<Change[]> {
    return from === to ? [] : this.diffs.get(`${from}..${to}`, () => this.repo.changes(from, to));
  }

  /** Counts the changed files as a diff shows them, where a moved file counts once. */
  async countFiles(from: string, to: string): Promise<number> {
    const changes = await this.changes(from, to);
    return changes.some(({ status }) => status === "deleted") ? countChangedFiles(this.repo, from, to) : changes.length;
  }

  protection(loop: string, base: string, exempt: string[] = [], own: string[] = []): Promise<Protection> {
    const key = digest(this.known?.revision, loop, base, exempt, own);
    return this.protections.get(key, async () =>
      protectionFor(this.spec, loop, await this.filesAt(base), { exempt, own }),
    );
  }

  /** A copy of some of a commit's files that no sandbox has ever been able to write. */
  export(commit: string, paths: string[]): Promise<string> {
    return this.made(join("exports", digest(commit, paths)), (dir) => this.repo.exportTo(dir, commit, paths));
  }

  blobFile(id: string): Promise<string> {
    return this.made(join("blobs", `${id}.tar`), (file) => this.link.downloadBlob(id, file));
  }

  async mountOf({ blob }: Attachment, target: string): Promise<Mount> {
    const source = await this.made(join("blobs", blob), async (cwd) => {
      await mkdir(cwd);
      await extract({ file: await this.blobFile(blob), cwd, preserveOwner: false });
    });
    return { source, target, readOnly: true };
  }

  /** Makes a file or folder once, and whole or not at all. */
  private made(name: string, make: (partial: string) => Promise<void>): Promise<string> {
    return this.paths.get(name, async () => {
      const path = join(this.dir, name);
      if (existsSync(path)) return path;
      await mkdir(dirname(path), { recursive: true });
      await removeTree(`${path}.partial`);
      await make(`${path}.partial`);
      await rename(`${path}.partial`, path);
      return path;
    });
  }
}
