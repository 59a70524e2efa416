// A large setup's workspace stays in the volume that setup ran in, and containers see it through overlays.
import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import type Docker from "dockerode";
import { ifFound } from "../docker/client.ts";
import type { DockerContext } from "../docker/context.ts";
import { ROLE } from "../docker/labels.ts";
import { runScript } from "../docker/script.ts";
import { baseImage } from "../images/base-image.ts";
import { SETUP_VOLUME } from "../layout.ts";
import type { Overlay } from "../overlay/overlay.ts";

export interface KeptVolume {
  name: string;
  /** A folder in the volume, as the engine's machine names it. Its subfolders `shared` and `rest` hold the workspace. */
  folder: string;
  /** The folders of dependencies that are in `shared`. */
  shared: string[];
}

// The engine follows a link in an overlay's options as root. So the layers' folders are made by this script, under a
// name that setup could not know, and only once nothing of setup's runs any more.
const DIVIDE = `set -e
cd ${SETUP_VOLUME}
folder=$1; shift
mkdir "$folder" "$folder/shared" "$folder/rest"
for name in "$@"; do mv "./$name" "$folder/shared"; done
for name in * .[!.]* ..?*; do
  if [ "$name" != "$folder" ] && { [ -e "$name" ] || [ -L "$name" ]; }; then mv "./$name" "$folder/rest"; fi
done
sync -f .`;

/** Divides the workspace into the folders that sandboxes share, and the rest. No file is copied. */
export async function keepVolume(context: DockerContext, name: string, shared: string[]): Promise<KeptVolume> {
  const folder = randomUUID();
  await runScript(context, "keep setup's files", {
    image: baseImage(),
    text: DIVIDE,
    args: [folder, ...shared],
    mounts: [{ Type: "volume", Source: name, Target: SETUP_VOLUME }],
  });
  const { Mountpoint } = await context.docker.getVolume(name).inspect();
  return { name, folder: posix.join(Mountpoint, folder), shared };
}

/** A container that is made just after its volume was pruned gets an empty volume of that name, with no label. */
export async function isIntact(docker: Docker, { name }: KeptVolume): Promise<boolean> {
  return (await ifFound(docker.getVolume(name).inspect()))?.Labels?.[ROLE] !== undefined;
}

/** Where a container that mounts the volume finds all that is not shared. */
export function unsharedPathOf({ folder }: KeptVolume): string {
  return posix.join(SETUP_VOLUME, posix.basename(folder), "rest");
}

/** The whole workspace, as setup left it. */
export function judgeOverlay({ name, folder }: KeptVolume): Overlay {
  return { volume: name, lowers: [`${folder}/rest`, `${folder}/shared`] };
}

/**
 * The worktree is the upper folder, so the host finds every file of the agent's where it would without an overlay.
 * And since the whole workspace is one mount, the agent can remove a shared folder. Undefined if nothing is shared.
 */
export function sandboxOverlay({ name, folder, shared }: KeptVolume, worktree: string): Overlay | undefined {
  return shared.length > 0 ? { volume: name, lowers: [`${folder}/shared`], upper: worktree } : undefined;
}
