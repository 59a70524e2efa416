// From an image and options to a running container, by way of any layers that the image needs first.
import { stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { z } from "zod";
import type { CacheKind, CacheScope, Caches } from "../caches/caches.ts";
import type { MountPoint } from "../channel/protocol.ts";
import type { DockerContext } from "../docker/context.ts";
import { pathOnHost } from "../docker/host.ts";
import type { Role } from "../docker/labels.ts";
import { Recent } from "../docker/recent.ts";
import type { AgentPackage, ToolVolumes } from "../images/tool-volumes.ts";
import { mountOverlay } from "../overlay/overlay.ts";
import type { Scratch } from "../overlay/scratch.ts";
import type { Results } from "../setup/results.ts";
import type { Mount, Owner, Progress, Resources } from "../types.ts";
import { makeOwnedFolder } from "../user.ts";
import { type BoxSpec, pathInWorkspace } from "./container-spec.ts";
import { ShimBox } from "./shim-box.ts";
import type { Workspace } from "./types.ts";

export interface BoxOptions {
  mounts: Mount[];
  resources: Resources;
  owner: Owner;
}

/** Files that are baked into an image once for each key. */
export interface Layer {
  key: string;
  fill(workspace: Workspace): Promise<void>;
}

export class Launcher {
  readonly recent = new Recent();
  /** Starting more containers at once is no quicker, and starves everything else on the machine. */
  readonly #starting = pLimit(2 * availableParallelism());

  constructor(
    private readonly context: DockerContext,
    private readonly toolVolumes: ToolVolumes,
    private readonly results: Results,
    private readonly caches: Caches,
    private readonly scratch: Scratch,
  ) {}

  agentVolume(agentPackage: AgentPackage, progress?: Progress): Promise<BoxSpec["volumes"][number]> {
    return this.recent.get(["agent", agentPackage], () => this.toolVolumes.agent(agentPackage, progress));
  }

  async spec(
    role: Role,
    { image, imageEnv, overlay }: Pick<BoxSpec, "image" | "imageEnv" | "overlay">,
    options: BoxOptions,
    agentPackage?: AgentPackage,
  ): Promise<BoxSpec> {
    const { mounts, resources, owner } = options;
    const runtime = this.recent.get(["runtime"], () => this.toolVolumes.runtime());
    const volumes = await Promise.all([runtime, ...(agentPackage ? [this.agentVolume(agentPackage)] : [])]);
    return { role, image, imageEnv, overlay, volumes, mounts, resources, owner };
  }

  /** A container that waits for `mayStart` takes no turn among those that are starting, since it may wait for long. */
  open(spec: BoxSpec, mayStart?: () => Promise<void>): Promise<ShimBox> {
    const opening = mayStart ? ShimBox.open(this.context, spec, mayStart) : this.#starting(() => this.#open(spec));
    return opening.catch((error: unknown) => {
      // Someone may have pruned an image or a volume, which the next try then makes again.
      this.recent.forget();
      throw error;
    });
  }

  async #open(spec: BoxSpec): Promise<ShimBox> {
    const { context } = this;
    if (!spec.overlay) return ShimBox.open(context, spec);
    const { volumes, remove } = await mountOverlay(context, this.scratch, spec.overlay, spec.owner);
    try {
      return (await ShimBox.open(context, { ...spec, volumes: [...spec.volumes, ...volumes] })).afterRemoval(remove);
    } catch (error) {
      context.afterRemovals(remove);
      throw error;
    }
  }

  /** The same spec, on an image whose workspace holds the layer and a place for each mount. */
  async withLayer(spec: BoxSpec, layer?: Layer): Promise<BoxSpec> {
    const points = await mountPointsOf(spec.mounts);
    if (!layer && points.length === 0) return spec;
    const outside = spec.mounts.filter((mount) => !pathInWorkspace(mount));
    return this.#bake(spec, [layer?.key, points], outside, async (box) => {
      await layer?.fill(box);
      await box.call("makeMountPoints", { points }, z.null());
    });
  }

  /**
   * The same spec, on an image that holds the cache. A container's writes go to its own layer, and are lost with it.
   */
  async withCache(spec: BoxSpec, scope: CacheScope | undefined, kind: CacheKind): Promise<BoxSpec> {
    const version = scope && (await this.caches.versionOf(scope, kind));
    return scope && version ? this.#bake(spec, version, [], (box) => this.caches.restore(box, scope, kind)) : spec;
  }

  async #bake(spec: BoxSpec, key: unknown, mounts: Mount[], fill: (box: ShimBox) => Promise<void>): Promise<BoxSpec> {
    const { overlay } = spec;
    // An image takes in no mount, so what is written to an overlay is kept in a folder, as one more layer of it.
    const layerIn = (dir: string): string => join(dir, "layer");
    const baked = await this.results.obtain(["layer", spec.image, key], spec.owner.runId, async (commit, dir) => {
      const writable = overlay && { ...overlay, upper: await makeOwnedFolder(layerIn(dir)) };
      await using box = await this.open({ ...spec, role: "layer", mounts, overlay: writable });
      await fill(box);
      return { image: await commit(box), parent: spec.image };
    });
    if (!overlay) return { ...spec, image: baked.image };
    const lowers = [pathOnHost(await this.context.host(), layerIn(baked.dir)), ...overlay.lowers];
    return { ...spec, image: baked.image, overlay: { ...overlay, lowers } };
  }
}

async function mountPointsOf(mounts: Mount[]): Promise<MountPoint[]> {
  const points: MountPoint[] = [];
  for (const mount of mounts) {
    const path = pathInWorkspace(mount);
    if (path) points.push({ path, isFolder: (await stat(mount.source)).isDirectory() });
  }
  return points;
}
