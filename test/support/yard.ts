import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { type Script, type ScriptedModel, startScriptedModel } from "@loopyard/scripted-model";
import { onTestFailed, onTestFinished, vi } from "vitest";
import type { LoopView, RunView } from "../../packages/core/src/index.ts";
import { containersOf, removeResultsOf } from "./docker.ts";
import { type Ended, Process } from "./process.ts";
import { type Files, TestRepo } from "./repo.ts";

export const CLI = fileURLToPath(new URL("../../dist/loopyard.js", import.meta.url));
export const MODEL_KEY = "made-up-key-for-the-scripted-model";

type Env = Record<string, string | undefined>;

interface YardOptions {
  /** Committed as loopyard.yaml. Its run is `yard-1` unless it has a name. */
  manifest?: object;
  files?: Files;
  /** Starts the scripted model, and points every provider at it. */
  model?: Script;
  env?: Env;
  branch?: string;
  /** The name of the repository's folder. */
  folder?: string;
  /** Runs the CLI as this user, with a Node and a CLI that they can read. */
  user?: { uid: number; gid: number; node: string; cli: string };
}

/** A user's repository, a home of its own and the built CLI. Use it with `await using`. */
export async function startYard(options: YardOptions = {}) {
  const yard = new Yard(
    options,
    options.model && (await startScriptedModel({ script: options.model, key: MODEL_KEY })),
  );
  // A test that times out never reaches its own clean-up.
  onTestFinished(() => yard[Symbol.asyncDispose]());
  onTestFailed(() => console.error(yard.evidence));
  return yard;
}

export function loopOf(run: RunView, name: string): LoopView {
  const loop = run.loops.find((each) => each.name === name);
  if (!loop) throw new Error(`No loop ${name} among ${run.loops.map((each) => each.name)}.`);
  return loop;
}

/** Each loop as `reason: outcome outcome…`, or with its state while it has no reason. */
export function outcomes(run: RunView) {
  const line = ({ reason, state, passes }: LoopView) =>
    `${reason ?? state}: ${passes.map(({ outcome }) => outcome).join(" ")}`.trim();
  return Object.fromEntries(run.loops.map((loop) => [loop.name, line(loop)]));
}

export class Yard {
  /** A scratch folder, which holds the repository and the home. */
  readonly root = mkdtempSync(join(tmpdir(), "loopyard-test-"));
  readonly home = join(this.root, "home");
  readonly repo: TestRepo;
  readonly env: Env;
  evidence = "";
  private readonly user: YardOptions["user"];
  private readonly processes: Process[] = [];
  private disposed: Promise<void> | undefined;

  constructor(
    { manifest, files, env, branch, folder = "yard", user }: YardOptions,
    readonly model?: ScriptedModel,
  ) {
    const manifestFile: Files = manifest ? { "loopyard.yaml": JSON.stringify(manifest, null, 2) } : {};
    this.repo = TestRepo.create(join(this.root, folder), { ...files, ...manifestFile }, branch);
    this.user = user;
    if (user) execFileSync("chown", ["-R", `${user.uid}:${user.gid}`, this.root]);
    const upstreams = ["ANTHROPIC", "OPENAI", "GEMINI"].flatMap((provider) => [
      [`LOOPYARD_${provider}_API_KEY`, MODEL_KEY],
      [`LOOPYARD_${provider}_BASE_URL`, model?.url],
    ]);
    // Only these are inherited, so that no key in the developer's shell can reach a test.
    const inherited = ["PATH", "HOME", "DOCKER_HOST", "LOOPYARD_BASE_IMAGE", "TMPDIR"];
    this.env = {
      ...Object.fromEntries(inherited.map((name) => [name, process.env[name]])),
      ...(model && Object.fromEntries(upstreams)),
      LOOPYARD_HOME: this.home,
      LOOPYARD_KEEP_AWAKE: "0",
      ...env,
    };
  }

  /** Starts the CLI in the repository. */
  start(args: string[], { env = {}, cwd = this.repo.dir }: { env?: Env; cwd?: string } = {}) {
    const { node = process.execPath, cli = CLI, ...ids } = this.user ?? {};
    const child = new Process(node, [cli, ...args], { ...ids, cwd, env: { ...this.env, ...env } });
    this.processes.push(child);
    return child;
  }

  cli(...args: string[]) {
    return this.start(args).ended;
  }

  /** `loopyard run --json`, to its end. */
  run(...args: string[]) {
    return this.startRun(...args).result();
  }

  /** `loopyard run --json`, in the background. */
  startRun(...args: string[]) {
    const child = this.start(["run", "--json", ...args]);
    return Object.assign(child, { result: async () => withRun(await child.ended) });
  }

  async status(...args: string[]) {
    return withRun(await this.cli("status", "--json", ...args)).run;
  }

  /** The home's controller, while one is up. */
  controller(): { url: string; pid: number; token: string } | undefined {
    const address = readIfThere(join(this.home, "controller.json"));
    return address ? { ...JSON.parse(address), token: readIfThere(join(this.home, "token")) } : undefined;
  }

  /** Calls the API of the controller that is up. A body makes it a POST. */
  api(path: string, body?: object, signal?: AbortSignal) {
    const controller = this.controller();
    if (!controller) return Promise.reject(new Error("No controller is up."));
    const headers = {
      authorization: `Bearer ${controller.token}`,
      ...(body && { "content-type": "application/json" }),
    };
    return fetch(`${controller.url}/api/v1${path}`, {
      method: body ? "POST" : "GET",
      headers,
      body: body && JSON.stringify(body),
      signal,
    });
  }

  /** Waits, on the controller's events, until the latest run meets the condition. It outlasts restarts. */
  async until(condition: (run: RunView) => unknown): Promise<RunView> {
    const latest = async (): Promise<RunView | undefined> => {
      const [first] = (await (await this.api("/runs")).json()) as RunView[];
      return first && ((await (await this.api(`/runs/${first.id}`)).json()) as RunView);
    };
    while (!this.disposed) {
      const events = await this.api("/events").catch(() => undefined);
      const reader = events?.ok ? events.body?.getReader() : undefined;
      while (reader && (await reader.read().catch(() => undefined))?.done === false) {
        const run = await latest().catch(() => undefined);
        if (!run?.loops || !condition(run)) continue;
        await reader.cancel().catch(() => {});
        return run;
      }
      if (!this.controller() && this.processes.every(({ running }) => !running)) {
        const run = await this.status();
        if (condition(run)) return run;
        throw new Error(`The run came to rest without meeting the condition: ${JSON.stringify(outcomes(run))}`);
      }
      // A controller that is not up yet has no events to wait on.
      await sleep(100);
    }
    throw new Error("The test is over.");
  }

  untilLoop(name: string, condition: (loop: LoopView) => unknown) {
    return this.until((run) => run.loops.some((loop) => loop.name === name && condition(loop)));
  }

  /** What the agent of a pass was given. */
  prompt(loop: string, pass: number, run = "yard-1") {
    return readFileSync(join(this.home, "runs", run, "loops", loop, "passes", String(pass), "prompt.txt"), "utf8");
  }

  /** The same for a pass that is still running, whose agent may start before the controller has stored its prompt. */
  untilPrompt(loop: string, pass: number) {
    return vi.waitFor(() => this.prompt(loop, pass), { timeout: 60_000 });
  }

  log(loop: string, pass: number, run = "yard-1") {
    return readFileSync(join(this.home, "runs", run, "loops", loop, "passes", String(pass), "log.txt"), "utf8");
  }

  /** The label of its worker's containers, volumes and images. */
  workerId(home = this.home) {
    return readIfThere(join(home, "worker", "id"));
  }

  /** The containers of the worker in this home, running or not. */
  async containers(home = this.home) {
    const id = this.workerId(home);
    return id ? containersOf(id, this.env.DOCKER_HOST) : [];
  }

  [Symbol.asyncDispose]() {
    this.disposed ??= this.tearDown();
    return this.disposed;
  }

  private async tearDown() {
    const warnings = (readIfThere(join(this.home, "logs", "controller.log")) ?? "")
      .split("\n")
      .filter((line) => /"level":[456]/.test(line));
    const outputs = this.processes.slice(-4).map(({ stderr }) => stderr.slice(-3000));
    this.evidence = [...outputs, ...warnings.slice(-10).map((line) => line.slice(0, 1000))].join("\n");

    await Promise.all(
      this.processes.map(async (child) => {
        child.kill("SIGCONT");
        const timer = setTimeout(() => child.kill("SIGKILL"), 20_000);
        await child.kill("SIGINT");
        clearTimeout(timer);
      }),
    );
    // A detached run has a controller of its own, and a killed controller leaves its Redis for the next to adopt and stop.
    if (this.controller()) {
      await this.api("/runs")
        .then(() => process.kill(this.controller()?.pid as number, "SIGINT"))
        .catch(() => {});
      await this.start(["status"], { env: { LOOPYARD_SERVER: undefined, LOOPYARD_REDIS_URL: undefined } }).ended;
    }
    const id = this.workerId();
    if (id) await removeResultsOf(id, this.env.DOCKER_HOST).catch(() => {});
    await this.model?.close();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

function withRun(ended: Ended) {
  if (!ended.stdout.startsWith("{"))
    throw new Error(`The CLI exited with ${ended.code} and no document:\n${ended.stderr}`);
  return { ...ended, run: JSON.parse(ended.stdout) as RunView };
}

function readIfThere(file: string) {
  return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
}
