// The folders in which overlays work. The kernel leaves a file of root's in each, which a worker that runs as another
// user cannot remove. The kernel clears a folder when it is next mounted, so folders are used again, and a container
// removes them at the end.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import type { DockerContext } from "../docker/context.ts";
import { pathOnHost } from "../docker/host.ts";
import { runScript } from "../docker/script.ts";
import { hasCode } from "../errors.ts";
import { removeAll } from "../files/paths.ts";
import { baseImage } from "../images/base-image.ts";

export class Scratch {
  readonly #root: string;
  #free: string[] = [];

  constructor(private readonly context: DockerContext) {
    this.#root = join(context.options.stateDir, "overlays");
  }

  /** A folder that holds only `work`. */
  async take(): Promise<string> {
    const folder = this.#free.pop() ?? join(this.#root, randomUUID());
    await mkdir(join(folder, "work"), { recursive: true, mode: 0o700 });
    return folder;
  }

  /** A folder whose upper layer cannot be removed is not used again. */
  async giveBack(folder: string): Promise<void> {
    await removeAll(join(folder, "upper"));
    this.#free.push(folder);
  }

  /** No overlay may be mounted. */
  async clear(): Promise<void> {
    this.#free = [];
    if (!existsSync(this.#root)) return;
    try {
      await removeAll(this.#root);
    } catch (error) {
      if (!hasCode(error, "EACCES", "EPERM")) throw error;
      const Source = pathOnHost(await this.context.host(), this.#root);
      await runScript(this.context, "remove the overlays' folders", {
        image: baseImage(),
        text: 'cd /overlays && rm -rf -- "$@"',
        args: await readdir(this.#root),
        mounts: [{ Type: "bind", Source, Target: "/overlays" }],
      });
      await removeAll(this.#root);
    }
  }
}
