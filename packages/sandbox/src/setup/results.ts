import { existsSync, rmSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { ShimBox } from "../box/shim-box.ts";
import { commitContainer, ifFound, removeVolume, statusOf } from "../docker/client.ts";
import type { DockerContext } from "../docker/context.ts";
import { INSTALLATION } from "../docker/labels.ts";
import { removeAll } from "../files/paths.ts";
import { readRecord, writeRecord } from "../files/records.ts";
import { keyOf, SingleFlight } from "../keys.ts";
import { isIntact, type KeptVolume } from "./kept-volume.ts";
import type { SetupRecord } from "./prepared-image.ts";

const REPO = "loopyard/result";
const DRAFT_KEPT_S = 3_600;

/** What a setup, or the baking of a layer, left behind. */
interface Result {
  image: string;
  /** The image that a layer lies on. */
  parent?: string;
  setup?: SetupRecord;
  volume?: KeptVolume;
}

export interface StoredResult extends Result {
  key: string;
  /** A folder that is removed with the result. */
  dir: string;
}

/** Makes a result. `commit` saves a container's files as the result's image, and `dir` is the result's folder. */
type Make = (commit: (box: ShimBox) => Promise<string>, dir: string) => Promise<Result>;

/** This installation's results. Each is an image, perhaps a volume, and a folder whose record is written last. */
export class Results {
  readonly #context: DockerContext;
  readonly #root: string;
  readonly #flights = new SingleFlight<Result>();
  /** The volumes of removed results, which a container was still using. */
  readonly #leftovers = new Set<string>();
  readonly #records = new LRUCache<string, Result>({ max: 256 });

  constructor(context: DockerContext) {
    this.#context = context;
    this.#root = join(context.options.stateDir, "results");
  }

  async find(identity: unknown[], runId: string): Promise<StoredResult | undefined> {
    const key = keyOf(this.#context.options.installation, identity);
    const result = await this.#recall(key);
    return result && { ...result, key, dir: await this.#markUsed(key, runId) };
  }

  async obtain(identity: unknown[], runId: string, make: Make): Promise<StoredResult> {
    const key = keyOf(this.#context.options.installation, identity);
    const dir = await this.#markUsed(key, runId);
    const result = await this.#flights.run(key, async () => {
      const known = await this.#recall(key);
      if (known) return known;
      await this.#removeVolume((await this.#read(key))?.volume?.name);
      for (const name of await readdir(dir)) if (name !== "runs") await removeAll(join(dir, name));
      const commit = (box: ShimBox): Promise<string> =>
        box.halt().then(() => commitContainer(box.container, { repo: REPO, tag: key }));
      const made = await make(commit, dir);
      await writeRecord(join(dir, "result.json"), made);
      this.#records.set(key, made);
      return made;
    });
    return { ...result, key, dir };
  }

  /**
   * Removes, in the background, a result that this run no longer needs, with the layers on it. It stays if another run
   * has used it, or if this run asks for it again meanwhile.
   */
  release(key: string, runId: string): void {
    this.#markUnused(key, runId);
    this.#context.afterRemovals(() => this.#removeIfUnused(key, runId));
  }

  async #removeIfUnused(key: string, runId: string): Promise<void> {
    const runs = join(this.#root, key, "runs");
    if (!existsSync(runs) || (await readdir(runs)).length > 0) return;
    const image = this.#records.get(key)?.image;
    const layers = [...this.#records.entries()].filter(([, { parent }]) => image && parent === image);
    for (const [layer] of layers) {
      this.#markUnused(layer, runId);
      await this.#removeIfUnused(layer, runId);
    }
    await this.#remove(key);
  }

  /** The names of the volumes that results are kept in. */
  async volumes(): Promise<string[]> {
    const keys = existsSync(this.#root) ? await readdir(this.#root) : [];
    const results = await Promise.all(keys.map((key) => this.#read(key)));
    return results.flatMap((result) => result?.volume?.name ?? []);
  }

  async prune(keepRuns: string[]): Promise<void> {
    const { docker, options } = this.#context;
    await mkdir(this.#root, { recursive: true });
    const filters = { label: [`${INSTALLATION}=${options.installation}`], reference: [REPO] };
    const tagged = (await docker.listImages({ filters }))
      .flatMap((image) => image.RepoTags ?? [])
      // Podman puts a registry's name in front.
      .flatMap((tag) => tag.split(`${REPO}:`)[1] ?? []);
    for (const key of new Set([...(await readdir(this.#root)), ...tagged])) {
      if (!keepRuns.some((run) => existsSync(join(this.#root, key, "runs", keyOf(run))))) await this.#remove(key);
    }
    for (const name of [...this.#leftovers]) await this.#removeVolume(name);
    // A setup that was cut short between its two image commits leaves an untagged image. If that image is old, no
    // running setup needs it. The engine's own prune is no use: on the containerd store it breaks every commit and pull
    // that is under way.
    for (const { Id, Created } of await docker.listImages({ filters: { label: filters.label, dangling: ["true"] } })) {
      if (Date.now() / 1000 - Created > DRAFT_KEPT_S) await this.#removeImage(Id);
    }
  }

  async #remove(key: string): Promise<void> {
    const volume = (await this.#read(key))?.volume;
    await rm(join(this.#root, key, "result.json"), { force: true });
    this.#records.delete(key);
    await removeAll(join(this.#root, key));
    await this.#removeVolume(volume?.name);
    await this.#removeImage(`${REPO}:${key}`);
  }

  /** If a container still uses the image, the next prune finds it by its label. */
  async #removeImage(name: string): Promise<void> {
    await isRemoved(ifFound(this.#context.docker.getImage(name).remove()));
  }

  async #removeVolume(name: string | undefined): Promise<void> {
    if (!name) return;
    this.#leftovers.add(name);
    if (await isRemoved(removeVolume(this.#context.docker, name))) this.#leftovers.delete(name);
  }

  async #read(key: string): Promise<Result | undefined> {
    return this.#records.get(key) ?? readRecord<Result>(join(this.#root, key, "result.json"));
  }

  /** Undefined if the result's image or volume has gone. */
  async #recall(key: string): Promise<Result | undefined> {
    const { docker } = this.#context;
    const result = await this.#read(key);
    if (!result || !(await ifFound(docker.getImage(result.image).inspect()))) return undefined;
    if (result.volume && !(await isIntact(docker, result.volume))) return undefined;
    this.#records.set(key, result);
    return result;
  }

  #markUnused(key: string, runId: string): void {
    rmSync(join(this.#root, key, "runs", keyOf(runId)), { force: true });
  }

  async #markUsed(key: string, runId: string): Promise<string> {
    const dir = join(this.#root, key);
    await mkdir(join(dir, "runs"), { recursive: true });
    await writeFile(join(dir, "runs", keyOf(runId)), "");
    return dir;
  }
}

/** False if the engine refuses because a container still uses the thing. */
async function isRemoved(removal: Promise<unknown>): Promise<boolean> {
  try {
    await removal;
    return true;
  } catch (error) {
    if (statusOf(error) !== 409) throw error;
    return false;
  }
}
