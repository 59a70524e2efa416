// Spares are sandboxes that are started ahead of their pass. Only the shim runs in a spare until a pass takes it.
import { statSync } from "node:fs";
import { unlessAborted } from "@loopyard/core";
import { look } from "../files/paths.ts";
import { keyOf } from "../keys.ts";
import { type BoxSpec, pathInWorkspace } from "./container-spec.ts";
import type { ShimBox } from "./shim-box.ts";

/** A pass that does not follow at once has been paused, or is waiting its turn. */
const LINGER_MS = 1_000;

/** The next sandbox on a worktree. It is removed on disposal, unless `keep` was called. */
export interface Spare extends Disposable {
  /** Leaves the spare for the next `openSandbox` with the same options, if that call comes within a second. */
  keep(): void;
}

interface Waiting {
  /** Set as the container starts. */
  fingerprint?: string;
  box: Promise<ShimBox | undefined>;
  unwanted: AbortController;
}

export class Spares {
  readonly #waiting = new Map<string, Waiting>();
  readonly #leaving = new Set<Promise<unknown>>();

  constructor(private readonly open: (spec: BoxSpec, mayStart: () => Promise<void>) => Promise<ShimBox>) {}

  /** Starts the successor of a sandbox that may still be running. */
  after({ spec, ended }: Pick<ShimBox, "spec" | "ended">, workspace: string): Spare {
    const unwanted = new AbortController();
    const mayStart = async (): Promise<void> => {
      // An agent cannot move a mount point, but it could swap a parent folder for a link while the engine mounts the
      // spare.
      if (spec.mounts.some((mount) => pathInWorkspace(mount)?.includes("/")))
        await unlessAborted(ended, unwanted.signal);
      waiting.fingerprint = fingerprintOf(spec, workspace);
      if (!waiting.fingerprint) throw new Error("A mount point is missing.");
    };
    // An overlay would not notice what the host changes in the worktree before the pass, so it gets no spare.
    const box = spec.overlay ? Promise.resolve(undefined) : this.open(spec, mayStart).catch(() => undefined);
    const waiting: Waiting = { box, unwanted };
    this.#drop(workspace);
    this.#waiting.set(workspace, waiting);

    let isKept = false;
    const drop = (): void => {
      if (this.#waiting.get(workspace) === waiting) this.#drop(workspace);
    };
    return {
      keep(): void {
        isKept = true;
      },
      [Symbol.dispose](): void {
        if (isKept) setTimeout(drop, LINGER_MS).unref();
        else drop();
      },
    };
  }

  /** Gives the worktree's spare only if it is alive and sees exactly what a new sandbox would. */
  async take(spec: BoxSpec, workspace: string): Promise<ShimBox | undefined> {
    const waiting = this.#waiting.get(workspace);
    if (!waiting) return undefined;
    this.#waiting.delete(workspace);
    const box = await waiting.box;
    if (box && waiting.fingerprint === fingerprintOf(spec, workspace) && (await box.answers())) return box;
    this.#stop(waiting);
    return undefined;
  }

  async clear(): Promise<void> {
    for (const workspace of this.#waiting.keys()) this.#drop(workspace);
    await Promise.all(this.#leaving);
  }

  #drop(workspace: string): void {
    const waiting = this.#waiting.get(workspace);
    this.#waiting.delete(workspace);
    if (waiting) this.#stop(waiting);
  }

  #stop({ box, unwanted }: Waiting): void {
    unwanted.abort();
    // If the engine is down, the container is removed once it is back.
    const leaving = box.then((opened) => opened?.stop()).catch(() => {});
    this.#leaving.add(leaving);
    void leaving.then(() => this.#leaving.delete(leaving));
  }
}

/** A mount silently drops when its mount point is replaced, and goes stale when its source is replaced. */
function fingerprintOf(spec: BoxSpec, workspace: string): string | undefined {
  try {
    const sources = spec.mounts.map(({ source }) => statSync(source).ino);
    const points = spec.mounts.flatMap((mount) => pathInWorkspace(mount) ?? []).map((path) => look(workspace, path));
    const sound = points.filter((point) => typeof point !== "string").filter((point) => !point.isSymbolicLink());
    if (sound.length < points.length) return undefined;
    return keyOf(
      spec,
      sources,
      sound.map(({ ino, ctimeMs }) => [ino, ctimeMs]),
    );
  } catch {
    return undefined;
  }
}
