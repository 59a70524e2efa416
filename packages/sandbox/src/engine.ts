import type { Duplex } from "node:stream";
import { parseEnv } from "./box/environment.ts";
import { type BoxOptions, Launcher, type Layer } from "./box/launcher.ts";
import { ShimBox } from "./box/shim-box.ts";
import { type Spare, Spares } from "./box/spares.ts";
import type { Box, Judge } from "./box/types.ts";
import { type CacheScope, Caches } from "./caches/caches.ts";
import { removeContainer, removeVolume } from "./docker/client.ts";
import { inspectHost } from "./docker/host.ts";
import { INSTALLATION, ROLE } from "./docker/labels.ts";
import { Site, type SiteOptions } from "./docker/site.ts";
import { type Image, type ImageSource, Images } from "./images/images.ts";
import { type AgentKit, Kits } from "./images/kits.ts";
import { WORKSPACE } from "./layout.ts";
import { forgetRemovedWorktrees, furnish } from "./setup/furnish.ts";
import { Results, type StoredResult } from "./setup/results.ts";
import { runSetup, type Setup } from "./setup/run-setup.ts";
import type { Stage } from "./setup/stage.ts";
import { unpackWorkspace } from "./setup/unpack-workspace.ts";
import type { Progress } from "./types.ts";

interface StageOptions extends BoxOptions {
  stage: Stage;
  /** It gets a copy of these compiler caches. */
  caches?: CacheScope;
}

interface SandboxOptions extends StageOptions {
  kit?: AgentKit;
  /** The worktree, on this machine. */
  workspace: string;
  onConnection: (socket: Duplex) => void;
}

/** One installation's images and containers, on the engine that DOCKER_HOST names. */
export class Engine {
  readonly #site: Site;
  readonly #images: Images;
  readonly #results: Results;
  readonly #caches: Caches;
  readonly #launcher: Launcher;
  readonly #spares = new Spares((spec) => this.#launcher.open(spec));

  constructor(options: SiteOptions) {
    this.#site = new Site(options);
    const kits = new Kits(this.#site);
    this.#images = new Images(this.#site, kits);
    this.#results = new Results(this.#site);
    this.#caches = new Caches(this.#site);
    this.#launcher = new Launcher(this.#site, kits, this.#results, this.#caches);
  }

  check(): Promise<{ version: string; warnings: string[] }> {
    return inspectHost(this.#site.docker);
  }

  image(source: ImageSource, progress: Progress): Promise<Image> {
    return this.#launcher.recent.get(["image", source], () => this.#images.get(source, progress));
  }

  async agentKit(pkg: AgentKit, progress: Progress): Promise<AgentKit> {
    await this.#launcher.agentVolume(pkg, progress);
    return pkg;
  }

  /** Runs setup once for each image and key. A failure is not remembered. */
  async stage(image: Image, setup?: Setup): Promise<Stage> {
    const bare = await this.#bareStage(image);
    if (!setup) return bare;
    const result = await this.#results.obtain(["setup", image.id, setup.key], setup.owner.runId, async (commit) => {
      const tools = { site: this.#site, launcher: this.#launcher, caches: this.#caches, commit };
      const made = await runSetup(tools, bare, setup);
      return { image: made.image, setup: { ...made.footprint, commit: setup.commit } };
    });
    return this.#stageOf(bare, result);
  }

  /** The stage of a setup that has run already. */
  async findStage(image: Image, key: string, runId: string): Promise<Stage | undefined> {
    const result = await this.#results.find(["setup", image.id, key], runId);
    return result && this.#stageOf(await this.#bareStage(image), result);
  }

  /** Frees the disk of a stage that the run no longer needs, in the background. */
  release(stage: Pick<Stage, "key">, runId: string): void {
    this.#site.afterRemovals(() => this.#results.release(stage.key, runId));
  }

  async openSandbox(options: SandboxOptions): Promise<Box> {
    const launcher = this.#launcher;
    const mounts = [{ source: options.workspace, target: WORKSPACE, readOnly: false }, ...options.mounts];
    const plain = await launcher.spec("sandbox", options.stage, { ...options, mounts }, options.kit);
    const spec = await launcher.withCache(plain, options.caches, "checks");
    const box = (await this.#spares.take(spec, options.workspace)) ?? (await launcher.open(spec));
    return box.serve(options.onConnection);
  }

  /** Starts the sandbox that is to follow this one on its worktree. */
  openNext(sandbox: Box, workspace: string): Spare {
    return this.#spares.after(own(sandbox), workspace);
  }

  /** Its workspace is a disposable copy of the stage's, with the layer on top. */
  async openJudge(options: StageOptions & { layer?: Layer }): Promise<Judge> {
    const launcher = this.#launcher;
    const layered = await launcher.withLayer(await launcher.spec("judge", options.stage, options), options.layer);
    return launcher.open(await launcher.withCache(layered, options.caches, "checks"));
  }

  /** Keeps what a judge's checks have compiled, for later containers. No agent's code may have run in it. */
  keepCompilerCaches(judge: Judge, scope: CacheScope): Promise<void> {
    return this.#caches.keep(own(judge), scope, "checks");
  }

  emptyCaches(): Promise<void> {
    return this.#caches.empty();
  }

  /** Removes this installation's containers, running or not, except its Redis, and the volumes of its setups. */
  async reap(): Promise<void> {
    const { docker, options } = this.#site;
    const label = [`${INSTALLATION}=${options.installation}`];
    const found = await docker.listContainers({ all: true, filters: { label } });
    const ours = found.filter(({ Labels }) => Labels[ROLE] !== "redis");
    await Promise.all(ours.map(({ Id }) => removeContainer(docker.getContainer(Id))));
    const { Volumes } = await docker.listVolumes({ filters: { label: [...label, `${ROLE}=setup`] } });
    await Promise.all((Volumes ?? []).map(({ Name }) => removeVolume(docker, Name)));
  }

  /** Removes the setup results and layers that none of these runs used. */
  async prune(keepRuns: string[]): Promise<void> {
    await this.idle();
    await this.#results.prune(keepRuns);
    await forgetRemovedWorktrees(this.#site.options.stateDir);
  }

  /** Resolves when the spare sandboxes, and the containers that were stopped, have been removed. */
  async idle(): Promise<void> {
    await this.#spares.clear();
    await this.#site.idle();
  }

  async #bareStage({ id }: Image): Promise<Stage> {
    const { docker, options } = this.#site;
    const { Config } = await this.#launcher.recent.get(["inspect", id], () => docker.getImage(id).inspect());
    const nothing = { image: id, outputs: [], original: async () => "" };
    return {
      key: id,
      image: id,
      imageEnv: parseEnv(Config.Env ?? []),
      furnish: (dir) => furnish(options.stateDir, dir, nothing),
    };
  }

  #stageOf(bare: Stage, result: StoredResult): Stage {
    const { key, image, setup } = result;
    const outputs = { image, outputs: setup?.outputs ?? [], original: () => unpackWorkspace(this.#site, result) };
    return { ...bare, key, image, setup, furnish: (dir) => furnish(this.#site.options.stateDir, dir, outputs) };
  }
}

function own(box: Box): ShimBox {
  if (!(box instanceof ShimBox)) throw new TypeError("The container is not this engine's.");
  return box;
}
