// Whether an engine can give a container an overlay on this machine's folders. It cannot if it is rootless or in a VM,
// or if the home is on a file system that takes no overlay. Only a trial can tell.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@loopyard/core";
import type { BoxSpec } from "../box/container-spec.ts";
import type { Launcher } from "../box/launcher.ts";
import { statusOf } from "../docker/client.ts";
import type { DockerContext } from "../docker/context.ts";
import { pathOnHost } from "../docker/host.ts";
import { removeAll } from "../files/paths.ts";
import { makeOwnedFolder } from "../user.ts";
import { fitsMountOptions } from "./overlay.ts";

const TIMEOUT_MS = 60_000;
/** The last command is reached only if the overlay can hide a folder of the layer below. */
const SCRIPT = 'set -e; rm -r "$0"; mkdir "$0"; test ! -e "$0/old"; mkdir "$0/new"';

/** Tried once for each runtime, on a setup's volume. It throws only if the engine could not be asked. */
export function overlaysWork(
  context: DockerContext,
  launcher: Launcher,
  spec: BoxSpec,
  volume: string,
): Promise<boolean> {
  return context.once(`overlays ${spec.resources.runtime}`, async () => {
    const why = await obstacleTo(context, launcher, spec, volume);
    if (why) context.options.log.info({ why }, "setup's files are copied, since the engine cannot mount an overlay");
    return why === undefined;
  });
}

async function obstacleTo(
  context: DockerContext,
  launcher: Launcher,
  spec: BoxSpec,
  volume: string,
): Promise<string | undefined> {
  const { docker, options } = context;
  const [host, { Mountpoint }] = await Promise.all([context.host(), docker.getVolume(volume).inspect()]);
  const unfit = [pathOnHost(host, options.stateDir), Mountpoint].find((path) => !fitsMountOptions(path));
  if (unfit) return `the path ${unfit} cannot be a mount option`;

  // No folder of setup's has this name.
  const name = `probe-${randomUUID()}`;
  const dir = join(options.stateDir, name);
  try {
    for (const folder of ["", "upper", "lower", `lower/${name}`, `lower/${name}/old`])
      await makeOwnedFolder(join(dir, folder));
    const overlay = { volume, lowers: [pathOnHost(host, join(dir, "lower")), Mountpoint], upper: join(dir, "upper") };
    await using box = await launcher.open({ ...spec, role: "layer", mounts: [], overlay });
    await box.exec({ argv: ["/bin/sh", "-c", SCRIPT, name], timeoutMs: TIMEOUT_MS, onOutput: () => {} });
    return existsSync(join(overlay.upper, name, "new")) ? undefined : "a folder could not be replaced in an overlay";
  } catch (error) {
    if (!statusOf(error)) throw error;
    return messageOf(error);
  } finally {
    await removeAll(dir);
  }
}
