import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ShimBox } from "../box/shim-box.ts";
import { ifFound, statusOf } from "../docker/client.ts";
import { INSTALLATION } from "../docker/labels.ts";
import type { Site } from "../docker/site.ts";
import { keyOf, SingleFlight } from "../keys.ts";

const REPO = "loopyard/result";

/** What a setup, or the laying of a base tree, left behind. */
export interface Result {
  image: string;
  outputs: string[];
}

/** Leaves a container's files as the result. It may keep more in `dir`. */
type Make = (dir: string, commit: (box: ShimBox) => Promise<string>) => Promise<Result>;

/** This installation's results. Each is an image and a folder, whose record is written last. */
export class Results {
  readonly #site: Site;
  readonly #root: string;
  readonly #flights = new SingleFlight<Result>();

  constructor(site: Site) {
    this.#site = site;
    this.#root = join(site.options.stateDir, "results");
  }

  async obtain(identity: unknown[], runId: string, make: Make): Promise<Result & { key: string; dir: string }> {
    const { docker, options } = this.#site;
    const key = keyOf(options.installation, identity);
    const dir = join(this.#root, key);
    await mkdir(join(dir, "runs"), { recursive: true });
    await writeFile(join(dir, "runs", keyOf(runId)), "");
    const result = await this.#flights.run(key, async () => {
      const record = join(dir, "result.json");
      const cached = await readRecord<Result>(record);
      if (cached && (await ifFound(docker.getImage(cached.image).inspect()))) return cached;
      await rm(record, { force: true });
      const made = await make(dir, async (box) => {
        await box.halt();
        return (await box.container.commit({ repo: REPO, tag: key })).Id;
      });
      await writeRecord(record, made);
      return made;
    });
    return { ...result, key, dir };
  }

  async prune(keepRuns: string[]): Promise<void> {
    const { docker, options } = this.#site;
    const isUsed = (key: string): boolean =>
      keepRuns.some((run) => existsSync(join(this.#root, key, "runs", keyOf(run))));
    await mkdir(this.#root, { recursive: true });
    for (const key of await readdir(this.#root)) {
      if (!isUsed(key)) await rm(join(this.#root, key), { recursive: true, force: true });
    }
    const filters = { label: [`${INSTALLATION}=${options.installation}`], reference: [REPO] };
    for (const tag of (await docker.listImages({ filters })).flatMap((image) => image.RepoTags ?? [])) {
      if (!tag.startsWith(`${REPO}:`) || isUsed(tag.slice(REPO.length + 1))) continue;
      await ifFound(docker.getImage(tag).remove()).catch((error) => {
        // A container still uses it; the next prune finds it by its label.
        if (statusOf(error) !== 409) throw error;
      });
    }
  }
}

/** A record that a power cut left empty is as good as none. */
export async function readRecord<T>(file: string): Promise<T | undefined> {
  const text = existsSync(file) ? await readFile(file, "utf8") : "";
  return text ? JSON.parse(text) : undefined;
}

export async function writeRecord(file: string, record: object): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(draft, JSON.stringify(record));
  await rename(draft, file);
}
