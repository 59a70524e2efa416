// Loopyard as separate processes: a Redis, `serve --no-worker` and workers, each with a folder of its own.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { containersOf, docker, removeResultsOf, volumesOf } from "../support/docker.ts";
import { Service } from "./service.ts";
import { startWebhook, type Webhook } from "./webhook.ts";

const CLI = resolve("dist/loopyard.js");
const POLL_MS = 100;
/** Only there to catch a hang. */
const PATIENCE_MS = 200_000;

export async function output(program: string, args: string[], options = {}) {
  return (await promisify(execFile)(program, args, { maxBuffer: 2 ** 28, ...options })).stdout.trim();
}

export class Hang extends Error {}

/** Looks until the answer is truthy. A look that fails is tried again: what it asks may have just been killed. */
export async function until(what: string, look) {
  let cause: unknown;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    try {
      const seen = await look();
      if (seen) return seen;
    } catch (error) {
      cause = error;
    }
  }
  throw new Hang(`Gave up waiting for ${what}.${cause ? ` The last error: ${cause}` : ""}`, { cause });
}

export class Cluster {
  readonly redis: Service;
  readonly controller: Service;
  readonly workers: Service[];
  private readonly socket: string;
  private readonly env: NodeJS.ProcessEnv;

  private constructor(
    readonly dir: string,
    port: number,
    workers: number,
    modelUrl: string,
    readonly webhook: Webhook,
  ) {
    this.socket = join(dir, "redis.sock");
    this.env = {
      ...process.env,
      LOOPYARD_SERVER: `http://127.0.0.1:${port}`,
      LOOPYARD_TOKEN: randomBytes(24).toString("hex"),
      LOOPYARD_REDIS_URL: this.socket,
      LOOPYARD_ANTHROPIC_BASE_URL: modelUrl,
      LOOPYARD_ANTHROPIC_API_KEY: "made-up",
      LOOPYARD_NOTIFY_PERSON: webhook.url,
      LOOPYARD_KEEP_AWAKE: "0",
    };
    const role = (name: string, ...args: string[]) =>
      new Service(["node", CLI, ...args], { ...this.env, LOOPYARD_HOME: join(dir, name) }, join(dir, `${name}.log`));
    const settings = ["--port", "0", "--unixsocket", this.socket, "--appendonly", "yes", "--appendfsync", "always"];
    this.redis = new Service(["redis-server", "--dir", dir, ...settings], process.env, join(dir, "redis.log"));
    this.controller = role("controller", "serve", "--no-worker", "--port", String(port));
    this.workers = Array.from({ length: workers }, (_, index) => role(`worker-${index}`, "worker", "--slots", "2"));
  }

  static async start(dir: string, { workers, modelUrl }: { workers: number; modelUrl: string }) {
    mkdirSync(dir, { recursive: true });
    const cluster = new Cluster(dir, await freePort(), workers, modelUrl, await startWebhook());
    await cluster.bringUp().catch(async (error) => {
      await cluster[Symbol.asyncDispose]();
      throw error;
    });
    return cluster;
  }

  get services() {
    return [...this.workers, this.controller, this.redis];
  }

  /** Starts whatever is down. */
  async bringUp() {
    this.redis.start();
    await until("Redis", async () => (await this.ask("PING")) === "PONG");
    for (const service of this.services) service.start();
    await until("the controller", () => this.api("/runs"));
  }

  /** Stops every process and every container, and then lets them all go on. */
  async freezeFor(ms: number) {
    for (const service of this.services) service.freeze();
    const running = (await this.containers()).filter(({ State }) => State === "running");
    const tell = (action: string) =>
      Promise.all(running.map(({ Id }) => docker(`/containers/${Id}/${action}`, undefined, "POST")));
    await tell("pause");
    await sleep(ms);
    await tell("unpause");
    for (const service of this.services) service.thaw();
  }

  /** The CLI on the controller's machine, so that a run lands in the repository itself. */
  loopyard(cwd: string, ...args: string[]) {
    const env = { ...this.env, LOOPYARD_SERVER: undefined, LOOPYARD_HOME: join(this.dir, "controller") };
    return output("node", [CLI, ...args], { cwd, env });
  }

  async api(path: string) {
    const headers = { authorization: `Bearer ${this.env.LOOPYARD_TOKEN}` };
    const response = await fetch(`${this.env.LOOPYARD_SERVER}/api/v1${path}`, { headers });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  async ask(...command: string[]) {
    return JSON.parse(await output("redis-cli", ["-s", this.socket, "--json", ...command]));
  }

  key(name: string) {
    return `loopyard:${readFileSync(join(this.dir, "controller/installation"), "utf8").trim()}:${name}`;
  }

  yardRepo(runId: string) {
    return join(this.dir, "controller/runs", runId, "yard.git");
  }

  async events(runId: string) {
    const inRedis = await this.ask("LRANGE", this.key(`events:${runId}`), "0", "-1");
    return this.archived(runId)?.events ?? inRedis.map((event) => JSON.parse(event));
  }

  /** The events and the ledger of a run that `clean` has taken out of Redis. */
  archived(runId: string) {
    const file = join(this.dir, "controller/archive", `${runId}.json`);
    return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
  }

  /** The attempts that have started and not ended, each with its loop, its start and the worker that has it. */
  async inHand(runId: string) {
    const events = await this.events(runId);
    const ended = new Set(events.filter(({ type }) => type === "attempt-ended").map(({ token }) => token));
    return events
      .filter(({ type, attempt }) => type === "attempt-started" && !ended.has(attempt.token))
      .map(({ attempt, loop, at }) => ({
        ...attempt,
        loop,
        at,
        holder: this.workers[this.workerIds().indexOf(attempt.worker)],
      }));
  }

  async containers() {
    return (await Promise.all(this.workerIds().map((id) => containersOf(id)))).flat();
  }

  async overlays() {
    const volumes = (await Promise.all(this.workerIds().map((id) => volumesOf(id)))).flat();
    return volumes.filter((name) => name.startsWith("loopyard-overlay-"));
  }

  private workerIds() {
    return this.workers.map((_, index) => {
      const file = join(this.dir, `worker-${index}/worker/id`);
      return existsSync(file) ? readFileSync(file, "utf8").trim() : "not-started";
    });
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.workers.map((worker) => worker.kill("SIGINT")));
    for (const service of this.services) await service.kill();
    for (const id of this.workerIds()) await removeResultsOf(id).catch(() => {});
    this.webhook.close();
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
