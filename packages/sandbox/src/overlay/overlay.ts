// A container's workspace as an overlay: it sees a setup's files without a copy, and its writes go to a folder of its
// own. The engine makes the mount, as a volume that holds no data, so Loopyard needs no privilege.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type Docker from "dockerode";
import { removeVolume } from "../docker/client.ts";
import type { DockerContext } from "../docker/context.ts";
import { pathOnHost } from "../docker/host.ts";
import { labelsFor } from "../docker/labels.ts";
import { SETUP_VOLUME, WORKSPACE } from "../layout.ts";
import type { Owner } from "../types.ts";
import { makeOwnedFolder } from "../user.ts";
import type { Scratch } from "./scratch.ts";

export interface Overlay {
  /** The volume that holds setup's files. */
  volume: string;
  /** The read-only folders, topmost first, as the engine's machine names them. */
  lowers: string[];
  /** The folder of this machine that takes the writes. Without it, they are lost with the container. */
  upper?: string;
}

export interface MountedOverlay {
  volumes: Docker.MountSettings[];
  /** Call it once the container has been removed. */
  remove(): Promise<void>;
}

/** Paths go into the options of a mount that root makes, where these characters could add another option. */
export const fitsMountOptions = (path: string): boolean => !/[,:"\\=\p{Cc}]/u.test(path);

/** A mount serves one container, since it would not notice what the host changes in a worktree between two passes. */
export async function mountOverlay(
  context: DockerContext,
  scratch: Scratch,
  overlay: Overlay,
  owner: Owner,
): Promise<MountedOverlay> {
  const { docker, options } = context;
  const host = await context.host();
  const folder = await scratch.take();
  const name = `loopyard-overlay-${randomUUID()}`;
  const remove = (): Promise<void> => removeVolume(docker, name).then(() => scratch.giveBack(folder));
  try {
    const upperdir = pathOnHost(host, overlay.upper ?? (await makeOwnedFolder(join(folder, "upper"))));
    const workdir = pathOnHost(host, join(folder, "work"));
    const unfit = [...overlay.lowers, upperdir, workdir].find((path) => !fitsMountOptions(path));
    if (unfit) throw new Error(`The path ${unfit} cannot be part of an overlay.`);
    // An upper folder that is read afterwards must hold each changed file whole. With these features on, a folder or
    // file that was moved out of node_modules would be only a pointer there, and its content would miss the commit.
    const pointers = `redirect_dir=${overlay.upper ? "off" : "on"},metacopy=off,index=off`;
    const o = `lowerdir=${overlay.lowers.join(":")},upperdir=${upperdir},workdir=${workdir},${pointers}`;
    const DriverOpts = { type: "overlay", device: "overlay", o };
    const Labels = labelsFor(options.installation, "setup", owner);
    await docker.createVolume({ Name: name, Driver: "local", DriverOpts, Labels });
    // If someone has just pruned the volume, the engine makes it again with these options, and not as an empty one.
    const VolumeOptions = { NoCopy: true, Labels, DriverConfig: { Name: "local", Options: DriverOpts } };
    const volumes: Docker.MountSettings[] = [
      { Type: "volume", Source: name, Target: WORKSPACE, VolumeOptions },
      // The engine does not know that an overlay lies on this volume, and would let it be removed meanwhile.
      { Type: "volume", Source: overlay.volume, Target: SETUP_VOLUME, ReadOnly: true },
    ];
    return { volumes, remove };
  } catch (error) {
    context.afterRemovals(remove);
    throw error;
  }
}
