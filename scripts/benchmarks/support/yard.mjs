// Loopyard as its user runs it: the built CLI, in a repository, with a home of its own.

import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { checkout } from "../../setup/machine.mjs";
import { cleanEnv, docker } from "./commands.mjs";
import { countingLoop, PROJECT } from "./project.mjs";

const CLI = join(checkout, "dist/loopyard.js");

export async function openYard(scratch, manifest, { files, env } = {}) {
  const text = JSON.stringify({ name: "bench", ...manifest });
  const yard = new Yard(await scratch.repo({ ...PROJECT, ...files, "loopyard.yaml": text }), scratch.folder(), env);
  scratch.defer(() => yard.close());
  return yard;
}

/** The first run on an engine prepares images and volumes that all later ones share. */
export async function warmUp(scratch) {
  await (await openYard(scratch, { loops: [countingLoop("warm")] })).run();
}

class Yard {
  #running;

  constructor(repo, home, env) {
    this.repo = repo;
    this.home = home;
    this.env = { ...cleanEnv, ...env, LOOPYARD_HOME: home };
  }

  /** `loopyard run`, to its end. A run in which a loop does not land measures nothing. */
  async run() {
    const run = JSON.parse(await this.cli(["run", "--json"]));
    if (!run.published || run.loops.some(({ reason }) => reason !== "landed")) throw new Error("Not all has landed.");
    return run;
  }

  /** One command at a time. Gives what it printed. */
  async cli(args, expectedStatus = 0) {
    const options = { cwd: this.repo, env: this.env, maxBuffer: 2 ** 28 };
    this.#running = promisify(execFile)(process.execPath, [CLI, ...args], options);
    const { code = 0, stdout, stderr } = await this.#running.catch((error) => error);
    if (code !== expectedStatus) throw new Error(`loopyard ${args[0]} exited with ${code}:\n${stderr?.slice(-2000)}`);
    return stdout;
  }

  get isRunning() {
    const child = this.#running?.child;
    return child?.exitCode === null && child.signalCode === null;
  }

  /** The CLI and the controller, which holds the worker and starts Redis. */
  get pids() {
    return [this.#running?.child.pid, this.#controller()?.pid].filter(Boolean);
  }

  /** The run's document, or with a body a POST below it. Gives nothing while the controller or the run is not there. */
  async api(path = "", body = undefined) {
    const controller = this.#controller();
    if (!controller) return undefined;
    const headers = { authorization: `Bearer ${this.read("token")}`, "content-type": "application/json" };
    const request = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) };
    const response = await fetch(`${controller.url}/api/v1/runs/bench-1${path}`, request).catch(() => undefined);
    return response?.ok ? response.json() : undefined;
  }

  async until(condition) {
    for (; this.isRunning; await setTimeout(200)) {
      const run = await this.api();
      if (run && condition(run)) return;
    }
  }

  /** The images or volumes that hold this home's setup results and base layers. */
  async #owned(kind) {
    const id = this.read("worker/id");
    const list = id && (await docker(kind, "ls", "-q", "--filter", `label=loopyard.installation=${id}`));
    return list ? [...new Set(list.split("\n"))] : [];
  }

  async close() {
    if (this.isRunning) this.#running.child.kill("SIGINT");
    await this.#running?.catch(() => {});
    for (const kind of ["image", "volume"])
      for (const name of await this.#owned(kind)) await docker(kind, "rm", name).catch(() => {});
  }

  #controller() {
    return JSON.parse(this.read("controller.json") ?? "null");
  }

  /** A file of the home, if it is there. */
  read(name) {
    const file = join(this.home, name);
    return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
  }
}

/** Each pass's time in seconds, from its start to the next one's, so that nothing between passes goes uncounted. */
export function cyclesOf({ loops: [{ passes }] }) {
  const starts = passes.map(({ startedAt }) => Date.parse(startedAt) / 1000);
  return starts.slice(1).map((start, index) => start - starts[index]);
}
