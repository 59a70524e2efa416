import { execFile } from "node:child_process";
import { lchown, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import pLimit from "p-limit";
import type { Repo } from "../repo/repo.ts";
import { type Owner, type Place, withVariables } from "../run/environment.ts";
import { exclusively } from "../run/exclusively.ts";
import { run } from "../run/run.ts";
import { Files, fromRaw, type RawPath, toRaw } from "./files.ts";
import { headMoved, MOUNTED, makePrivateGit } from "./private-git.ts";
import { removeTree } from "./remove-tree.ts";
import { restore } from "./restore.ts";
import { snapshot } from "./snapshot.ts";
import { foldersOf } from "./survey.ts";

/** Starting git blocks the event loop, so dozens of loops that end together take turns. */
const inTurn = pLimit(2 * availableParallelism());

/** What is known about the files. It is forgotten before they change, so a crash costs only time. */
interface Known {
  branch?: string;
  /** Every file belongs to this user. */
  owner?: Owner;
  /** The files are exactly this tree, but for what is ignored or excluded. */
  settled?: { tree: string; exclude: string[] };
}

interface CheckoutOptions {
  branch: string;
  keep: string[];
  /** What git in the sandbox is told to ignore. */
  ignore?: string[];
}

/** A loop's files. No sandbox may be running on them during `checkout` or `snapshot`. */
export class Worktree {
  readonly files: string;
  readonly #files: Files;
  readonly #place: Place;

  private constructor(
    private readonly repo: Repo,
    private readonly dir: string,
    private readonly owner: Owner | undefined,
  ) {
    this.files = this.#path("files");
    this.#files = new Files(this.files, this.#path("trash"), owner);
    const variables = { GIT_WORK_TREE: this.files, GIT_INDEX_FILE: this.#path("index") };
    this.#place = { ...withVariables(repo.place, variables), cwd: this.files };
  }

  /** `owner` is the sandbox's user, and is given when we are root. */
  static async open(repo: Repo, dir: string, { owner }: { owner?: Owner } = {}): Promise<Worktree> {
    const worktree = new Worktree(repo, resolve(dir), owner && { uid: owner.uid, gid: owner.gid });
    await worktree.#alone(async () => {
      await mkdir(worktree.files, { recursive: true });
      await Promise.all(["index.lock", "trash"].map((name) => removeTree(worktree.#path(name))));
    });
    return worktree;
  }

  /** Makes the files exactly the commit, but for ignored files and `keep`, and makes the private git directory anew. */
  checkout(commit: string, { branch, keep, ignore = keep }: CheckoutOptions): Promise<void> {
    return this.#alone(async () => {
      const { owner } = this;
      const [tree, known] = await Promise.all([this.repo.treeOf(commit), this.#recall()]);
      const current = known.settled?.exclude.every((path) => keep.includes(path)) ? known.settled.tree : undefined;
      const owned = isDeepStrictEqual(known.owner, owner);
      if (current !== tree || !owned) {
        await this.#remember({});
        const written = await restore(this.#place, this.#files, tree, { keep: keep.map(toRaw), current });
        await this.#makeGitfile();
        await this.#handOver(owned ? written : "all");
      }
      await makePrivateGit(this.#path("git"), { commit, branch, index: this.#path("index"), ignored: ignore, owner });
      await this.#remember({ branch, owner });
    });
  }

  gitMounts(): { source: string; target: string; readOnly: boolean }[] {
    return [
      { source: this.#path("gitfile"), target: MOUNTED.gitfile, readOnly: true },
      { source: this.#path("git"), target: MOUNTED.gitDir, readOnly: false },
      { source: this.repo.objectsDir, target: MOUNTED.objects, readOnly: true },
    ];
  }

  /** Whether the sandbox's HEAD has moved since `checkout`. */
  async agentCommitted(): Promise<boolean> {
    const { branch } = await this.#recall();
    return branch !== undefined && headMoved(this.#path("git"), branch);
  }

  /** `exclude` acts as .gitignore does. A file past the limit is left out or, if it is tracked, left as it was. */
  snapshot({ exclude }: { exclude: string[] }): Promise<{ tree: string; oversize: string[] }> {
    return this.#alone(async () => {
      const { settled, ...known } = await this.#recall();
      if (settled) await this.#remember(known);
      const { tree, oversize, exact } = await snapshot(this.#place, this.#files, exclude.map(toRaw));
      if (exact) await this.#remember({ ...known, settled: { tree, exclude } });
      return { tree, oversize: oversize.map(fromRaw).sort() };
    });
  }

  remove(): Promise<void> {
    return this.#alone(async () => {
      await rm(this.#path("known.json"), { force: true });
      await removeTree(this.dir);
    });
  }

  #path(name: string): string {
    return join(this.dir, name);
  }

  #alone<T>(task: () => Promise<T>): Promise<T> {
    return exclusively(`worktree ${this.dir}`, async () => {
      // Git starts in the root, which an agent can lock like any other folder.
      await this.#files.claim("");
      return inTurn(task);
    });
  }

  #recall(): Promise<Known> {
    return readFile(this.#path("known.json"), "utf8")
      .then(JSON.parse)
      .catch(() => ({}));
  }

  async #remember(known: Known): Promise<void> {
    await writeFile(this.#path("known.new"), JSON.stringify(known));
    await rename(this.#path("known.new"), this.#path("known.json"));
  }

  async #makeGitfile(): Promise<void> {
    await writeFile(this.#path("gitfile"), `gitdir: ${MOUNTED.gitDir}\n`);
    // Git trusts a gitfile only if it is the user's own.
    if (this.owner) await lchown(this.#path("gitfile"), this.owner.uid, this.owner.gid);
    // Left to the engine, the mount point would belong to root.
    if ((await this.#files.claim(".git"))?.isFile()) return;
    await this.#files.discard(".git");
    await writeFile(join(this.files, ".git"), "", { flag: "wx" });
    await this.#files.claim(".git");
  }

  async #handOver(paths: RawPath[] | "all"): Promise<void> {
    if (!this.owner || paths.length === 0) return;
    if (paths === "all")
      await promisify(execFile)("chown", ["-RhP", `${this.owner.uid}:${this.owner.gid}`, this.files]);
    else await Promise.all([...foldersOf(paths), ...paths].map((path) => this.#files.claim(path)));
    // The index records each file's owner.
    await run(this.#place, ["update-index", "-q", "--refresh"]);
  }
}
