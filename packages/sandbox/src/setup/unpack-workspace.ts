import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import type { DockerContext } from "../docker/context.ts";
import { createScript } from "../docker/script.ts";
import { SetupError } from "../errors.ts";
import { isWithin, removeAll } from "../files/paths.ts";
import { unpack } from "../files/unpack.ts";
import { volumeMount } from "../images/volumes.ts";
import { SingleFlight } from "../keys.ts";
import { SETUP_VOLUME, WORKSPACE } from "../layout.ts";
import { makeOwnedFolder, newOwner } from "../user.ts";
import { unsharedPathOf } from "./kept-volume.ts";
import type { StoredResult } from "./results.ts";

const RESULT_GB = 20;

const flights = new SingleFlight<string>();

/**
 * The folder from which worktrees get their copies of a setup's outputs. It is made on first use. A folder that
 * sandboxes share is empty there.
 */
export function unpackWorkspace(context: DockerContext, result: StoredResult): Promise<string> {
  const { dir, setup, volume } = result;
  const [folder, partial] = [join(dir, "workspace"), join(dir, "workspace.partial")];
  return flights.run(folder, async () => {
    if (existsSync(folder)) return folder;
    await removeAll(partial);
    await mkdir(partial, { mode: 0o700 });
    const shared = volume?.shared ?? [];
    if (setup?.outputs.some((path) => !shared.includes(path))) await unpackInto(partial, context, result);
    for (const name of shared) await makeOwnedFolder(join(partial, name));
    // A power cut must not leave a whole folder whose files are empty.
    await promisify(execFile)("sync", ["-f", partial]);
    await rename(partial, folder);
    return folder;
  });
}

async function unpackInto(folder: string, context: DockerContext, { image, volume }: StoredResult): Promise<void> {
  const mounts = volume ? [volumeMount(volume.name, SETUP_VOLUME)] : [];
  // This container is never started. It only gives access to setup's files.
  const container = await createScript(context, { image, text: "", args: [], mounts });
  try {
    const archive = await container.getArchive({ path: `${volume ? unsharedPathOf(volume) : WORKSPACE}/.` });
    const input = Readable.from(capped(archive as AsyncIterable<Buffer>), { objectMode: false });
    const wants = (path: string): boolean => !isWithin(path, ".git");
    await unpack(input, folder, { wants, keepTimes: true, owner: newOwner }).finally(() => input.destroy());
  } finally {
    context.discard(container);
  }
}

async function* capped(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > RESULT_GB * 1024 ** 3)
      throw new SetupError(`Setup left more than ${RESULT_GB} GB in the workspace, which is the limit.`);
    yield chunk;
  }
}
