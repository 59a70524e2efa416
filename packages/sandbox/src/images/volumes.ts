import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import type Docker from "dockerode";
import { pack } from "tar-stream";
import { ensureVolume, ifFound } from "../docker/client.ts";
import type { DockerContext } from "../docker/context.ts";
import { runScript } from "../docker/script.ts";
import { keyOf } from "../keys.ts";
import { CONTENT } from "../layout.ts";
import type { Progress } from "../types.ts";
import { build } from "./build.ts";

/** A build that leaves a volume's content in /kit. */
export interface Recipe {
  what: string;
  files: Record<string, string>;
  args: Record<string, string>;
}

/** Installations share these volumes, so they carry no installation's label. */
const LABELS = { "loopyard.role": "kit" };

// Of processes that race, one rename wins. A crash leaves only a draft, which nothing reads.
const FILL = `set -e
cd /volume
[ ! -d "$1" ] || exit 0
cp -a /kit "$2"
sync -f .
mv -T "$2" "$1" || { rm -rf "$2"; [ -d "$1" ]; }`;

export function volumeMount(name: string, target: string): Docker.MountSettings {
  return { Type: "volume", Source: name, Target: target, ReadOnly: true };
}

export async function isFilled(docker: Docker, name: string): Promise<boolean> {
  const receipt = await receiptFor(docker, name);
  return receipt !== undefined && (await ifFound(docker.getVolume(receipt).inspect())) !== undefined;
}

export async function fill(context: DockerContext, name: string, recipe: Recipe, progress: Progress): Promise<void> {
  const { docker } = context;
  const draft = randomUUID();
  const image = `loopyard/draft:${draft}`;
  // With no cache the image is this call's alone, and so safe to remove.
  await build(
    context,
    recipe.what,
    () => archiveOf(recipe.files),
    { t: image, buildargs: recipe.args, nocache: true },
    progress,
  );
  try {
    await ensureVolume(docker, name, LABELS);
    const mounts = [{ ...volumeMount(name, "/volume"), ReadOnly: false }];
    const script = { image, text: FILL, args: [CONTENT, draft], mounts };
    await runScript(context, `copy ${recipe.what} to the volume ${name}`, script);
    await ensureVolume(docker, (await receiptFor(docker, name)) as string, LABELS);
  } finally {
    await ifFound(docker.getImage(image).remove({ force: true }));
  }
}

/**
 * Looking into a volume takes a container, and its labels are fixed before it is filled. So an empty second volume, the
 * receipt, marks it as full. The receipt's name depends on the volume's creation date, and so does not vouch for a
 * later volume of the same name.
 */
async function receiptFor(docker: Docker, name: string): Promise<string | undefined> {
  const volume = await ifFound(docker.getVolume(name).inspect());
  return volume && `${name}-filled-${keyOf((volume as { CreatedAt?: string }).CreatedAt).slice(0, 8)}`;
}

function archiveOf(files: Record<string, string>): Readable {
  const archive = pack();
  for (const [name, content] of Object.entries(files)) archive.entry({ name }, content);
  archive.finalize();
  return Readable.from(archive, { objectMode: false });
}
