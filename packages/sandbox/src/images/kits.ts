import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type Docker from "dockerode";
import type { Site } from "../docker/site.ts";
import { hasCode } from "../errors.ts";
import { keyOf, SingleFlight } from "../keys.ts";
import { AGENT_KIT, AGENT_VOLUME, NODE, RUNTIME_VOLUME } from "../layout.ts";
import type { Progress } from "../types.ts";
import { ensurePulled } from "./fetch.ts";
import { fill, isFilled, type Recipe, volumeMount } from "./volumes.ts";

/** An agent CLI's npm package. */
export interface AgentKit {
  name: string;
  version: string;
  bin: string;
}

export function baseImage(): string {
  return process.env.LOOPYARD_BASE_IMAGE || "node:20-bookworm";
}

/** The read-only volumes that bring Node, the shim and agent CLIs to any image. Each use checks that they still exist. */
export class Kits {
  readonly #site: Site;
  readonly #flights = new SingleFlight<string>();
  readonly #assets = new Map<string, string>();

  constructor(site: Site) {
    this.#site = site;
  }

  async runtime(progress: Progress = () => {}): Promise<Docker.MountSettings> {
    const name = await this.#flights.run("runtime", async () => {
      const files = {
        Dockerfile: await this.#asset("docker/runtime.Dockerfile"),
        "shim.cjs": await this.#asset("dist/shim.cjs"),
      };
      return this.#ensure("runtime", { what: "the sandbox's runtime", files, args: {} }, progress);
    });
    return volumeMount(name, RUNTIME_VOLUME);
  }

  async agent(kit: AgentKit, progress: Progress = () => {}): Promise<Docker.MountSettings> {
    const args = { PACKAGE: `${kit.name}@${kit.version}`, BIN: kit.bin, KIT: AGENT_KIT, NODE };
    const name = await this.#flights.run(keyOf(args), async () => {
      const files = { Dockerfile: await this.#asset("docker/agent.Dockerfile") };
      return this.#ensure("agent", { what: args.PACKAGE, files, args }, progress);
    });
    return volumeMount(name, AGENT_VOLUME);
  }

  async #ensure(kind: "runtime" | "agent", recipe: Recipe, progress: Progress): Promise<string> {
    const { docker } = this.#site;
    const base = await ensurePulled(docker, baseImage(), progress);
    const name = `loopyard-${kind}-${keyOf(base.Id, recipe)}`;
    if (await isFilled(docker, name)) return name;
    const args = { ...recipe.args, BASE: base.Id, ...(kind === "agent" && { REGISTRY: await npmRegistry() }) };
    await fill(this.#site, name, { ...recipe, args }, progress);
    return name;
  }

  // Read once, so that an upgrade on disk does not pair this process with another release's shim.
  async #asset(path: string): Promise<string> {
    const text = this.#assets.get(path) ?? (await readFile(join(this.#site.options.assetsDir, path), "utf8"));
    this.#assets.set(path, text);
    return text;
  }
}

/** Asked away from any repository, whose .npmrc must not choose where agents come from. Without npm, the image's. */
async function npmRegistry(): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)("npm", ["config", "get", "registry"], { cwd: homedir() });
    return stdout.trim();
  } catch (error) {
    if (hasCode(error, "ENOENT")) return "";
    throw error;
  }
}
