import type { Duplex } from "node:stream";
import type { BoxSpec } from "./box/container-spec.ts";
import { defaultsFor, parseEnv } from "./box/environment.ts";
import { type BoxOptions, Launcher, type Layer } from "./box/launcher.ts";
import { ShimBox } from "./box/shim-box.ts";
import { type Spare, Spares } from "./box/spares.ts";
import type { Box, Judge } from "./box/types.ts";
import { type CacheScope, Caches } from "./caches/caches.ts";
import { removeContainer, removeVolume } from "./docker/client.ts";
import { DockerContext, type DockerContextOptions } from "./docker/context.ts";
import { type Host, inspectHost } from "./docker/host.ts";
import { INSTALLATION, ROLE } from "./docker/labels.ts";
import { ensurePulled } from "./images/fetch.ts";
import { type Image, type ImageSource, Images } from "./images/images.ts";
import { type AgentPackage, ToolVolumes } from "./images/tool-volumes.ts";
import { WORKSPACE } from "./layout.ts";
import { Scratch } from "./overlay/scratch.ts";
import { serviceImage } from "./services/image.ts";
import { Services, type WantedService } from "./services/services.ts";
import { judgeOverlay, sandboxOverlay } from "./setup/kept-volume.ts";
import type { PreparedImage } from "./setup/prepared-image.ts";
import { forgetRemovedWorktrees, restoreSetup } from "./setup/restore-setup.ts";
import { Results, type StoredResult } from "./setup/results.ts";
import { runSetup, type Setup } from "./setup/run-setup.ts";
import { unpackWorkspace } from "./setup/unpack-workspace.ts";
import type { Progress } from "./types.ts";

interface PreparedOptions extends BoxOptions {
  prepared: PreparedImage;
  /** The container gets a copy of these compiler caches. */
  caches?: CacheScope;
}

interface SandboxOptions extends PreparedOptions {
  agentPackage?: AgentPackage;
  /** The worktree, on this machine. */
  workspace: string;
  onConnection: (socket: Duplex) => void;
}

/** One installation's images and containers, on the engine that the `docker` command would use. */
export class Engine {
  readonly #context: DockerContext;
  readonly #images: Images;
  readonly #results: Results;
  readonly #caches: Caches;
  readonly #launcher: Launcher;
  readonly #scratch: Scratch;
  readonly #spares = new Spares((spec, mayStart) => this.#launcher.open(spec, mayStart));

  constructor(options: DockerContextOptions) {
    this.#context = new DockerContext(options);
    const toolVolumes = new ToolVolumes(this.#context);
    this.#images = new Images(this.#context, toolVolumes);
    this.#results = new Results(this.#context);
    this.#caches = new Caches(this.#context);
    this.#scratch = new Scratch(this.#context);
    this.#launcher = new Launcher(this.#context, toolVolumes, this.#results, this.#caches, this.#scratch);
  }

  check(): Promise<Host> {
    return inspectHost(this.#context.docker);
  }

  image(source: ImageSource, progress: Progress): Promise<Image> {
    return this.#launcher.recent.get(["image", source], () => this.#images.get(source, progress));
  }

  /** Only fetches the image, if the engine lacks it. */
  async pull(name: string, progress: Progress): Promise<void> {
    await ensurePulled(this.#context.docker, name, progress);
  }

  async installAgent(pkg: AgentPackage, progress: Progress): Promise<AgentPackage> {
    await this.#launcher.agentVolume(pkg, progress);
    return pkg;
  }

  /** Runs setup once for each image and key. A failure is not remembered. */
  async prepareImage(image: Image, setup?: Setup): Promise<PreparedImage> {
    const bare = await this.#bareImage(image);
    if (!setup) return bare;
    const result = await this.#results.obtain(["setup", image.id, setup.key], setup.owner.runId, async (commit) => {
      const tools = { context: this.#context, launcher: this.#launcher, caches: this.#caches, commit };
      const { footprint, ...kept } = await runSetup(tools, bare, setup);
      return { ...kept, setup: { ...footprint, commit: setup.commit, refusedHosts: setup.refusedHosts?.() } };
    });
    return this.#preparedOf(bare, result);
  }

  /** The image of a setup that has run already. */
  async findPrepared(image: Image, key: string, runId: string): Promise<PreparedImage | undefined> {
    const result = await this.#results.find(["setup", image.id, key], runId);
    return result && this.#preparedOf(await this.#bareImage(image), result);
  }

  /** Frees the disk of a setup result that the run no longer needs, in the background. */
  release(prepared: Pick<PreparedImage, "key">, runId: string): void {
    this.#results.release(prepared.key, runId);
  }

  async openSandbox(options: SandboxOptions): Promise<Box> {
    const launcher = this.#launcher;
    const { prepared, workspace } = options;
    const plain = await launcher.spec("sandbox", startOf(prepared), options, options.agentPackage);
    const overlay = prepared.volume && sandboxOverlay(prepared.volume, workspace);
    const mounts = [...(overlay ? [] : [{ source: workspace, target: WORKSPACE, readOnly: false }]), ...options.mounts];
    const spec = { ...(await launcher.withCache(plain, options.caches, "checks")), overlay, mounts };
    const box = (await this.#spares.take(spec, workspace)) ?? (await launcher.open(spec));
    return box.serve(options.onConnection);
  }

  /** Starts the next sandbox for this sandbox's worktree. `successors` maps each mount's source to its replacement. */
  openNext(sandbox: Box, workspace: string, successors = new Map<string, string>()): Spare {
    const { spec, ended } = own(sandbox);
    const mounts = spec.mounts.map((mount) => ({ ...mount, source: successors.get(mount.source) ?? mount.source }));
    return this.#spares.after({ spec: { ...spec, mounts }, ended }, workspace);
  }

  /** A judge's workspace is a disposable copy of the workspace that setup left, with the layer on top. */
  async openJudge(options: PreparedOptions & { layer?: Layer }): Promise<Judge> {
    const launcher = this.#launcher;
    const plain = await launcher.spec("judge", startOf(options.prepared), options);
    const layered = await launcher.withLayer(plain, options.layer);
    return launcher.open(await launcher.withCache(layered, options.caches, "checks"));
  }

  serviceImage(service: { name: string; image: string }, progress: Progress): Promise<WantedService["image"]> {
    return serviceImage(this.#context.docker, service, progress);
  }

  /** The services of a sandbox or judge: containers that share its localhost, and are removed when it is stopped. */
  servicesOf(box: Box): Services {
    return new Services(this.#context, own(box));
  }

  /** Keeps what a judge's checks have compiled, for later containers. No agent's code may have run in it. */
  keepCompilerCaches(judge: Judge, scope: CacheScope): Promise<void> {
    return this.#caches.keep(own(judge), scope, "checks");
  }

  emptyCaches(): Promise<void> {
    return this.#caches.empty();
  }

  /** Removes this installation's containers, running or not, except its Redis, and each volume that holds no result. */
  async reap(): Promise<void> {
    const { docker, options } = this.#context;
    const label = [`${INSTALLATION}=${options.installation}`];
    const found = await docker.listContainers({ all: true, filters: { label } });
    const ours = found.filter(({ Labels }) => Labels[ROLE] !== "redis");
    // Podman refuses to remove a container whose network another still uses.
    const services = ours.filter(({ Labels }) => Labels[ROLE] === "service");
    for (const batch of [services, ours.filter((each) => !services.includes(each))])
      await Promise.all(batch.map(({ Id }) => removeContainer(docker.getContainer(Id))));
    const { Volumes } = await docker.listVolumes({ filters: { label: [...label, `${ROLE}=setup`] } });
    const kept = await this.#results.volumes();
    await Promise.all((Volumes ?? []).map(({ Name }) => kept.includes(Name) || removeVolume(docker, Name)));
    await this.#scratch.clear();
  }

  /** Removes the setup results and layers that none of these runs used. */
  async prune(keepRuns: string[]): Promise<void> {
    await this.idle();
    await this.#results.prune(keepRuns);
    await this.forgetRemovedWorktrees();
  }

  /** Frees what was kept for worktrees that no longer exist. */
  forgetRemovedWorktrees(): Promise<void> {
    return forgetRemovedWorktrees(this.#context.options.stateDir);
  }

  /** Resolves when the spare sandboxes, and the containers that were stopped, have been removed. */
  async idle(): Promise<void> {
    await this.#spares.clear();
    await this.#context.idle();
  }

  async #bareImage({ id }: Image): Promise<PreparedImage> {
    const { docker, options } = this.#context;
    const { Config } = await this.#launcher.recent.get(["inspect", id], () => docker.getImage(id).inspect());
    const nothing = { image: id, outputs: [], original: async () => "" };
    return {
      key: id,
      image: id,
      imageEnv: { ...defaultsFor((await this.#context.host()).user), ...parseEnv(Config.Env ?? []) },
      restoreSetup: (dir) => restoreSetup(options.stateDir, dir, nothing),
    };
  }

  #preparedOf(bare: PreparedImage, result: StoredResult): PreparedImage {
    const { key, image, setup, volume } = result;
    const original = (): Promise<string> => unpackWorkspace(this.#context, result);
    const outputs = { image, outputs: setup?.outputs ?? [], shared: volume?.shared, original };
    return {
      ...bare,
      key,
      image,
      setup,
      volume,
      restoreSetup: (dir) => restoreSetup(this.#context.options.stateDir, dir, outputs),
    };
  }
}

/** A sandbox's caches are baked on a judge's overlay too, so that both kinds of container can use one baked layer. */
function startOf({ image, imageEnv, volume }: PreparedImage): Pick<BoxSpec, "image" | "imageEnv" | "overlay"> {
  return { image, imageEnv, overlay: volume && judgeOverlay(volume) };
}

function own(box: Box): ShimBox {
  if (!(box instanceof ShimBox)) throw new TypeError("The container is not this engine's.");
  return box;
}
