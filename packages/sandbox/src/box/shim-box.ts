import type { Duplex, Readable } from "node:stream";
import { InputError, oneLine } from "@loopyard/core";
import type Docker from "dockerode";
import { z } from "zod";
import { BrokenChannelError, Channel } from "../channel/channel.ts";
import { acceptConnections } from "../channel/connections.ts";
import type { Calls, GitFiles, Outputs } from "../channel/protocol.ts";
import { attach } from "../docker/client.ts";
import type { DockerContext } from "../docker/context.ts";
import { proveRuntime } from "../docker/runtime.ts";
import { ProgramMissingError } from "../errors.ts";
import { AGENT_VOLUME } from "../layout.ts";
import { type BoxSpec, containerSpec } from "./container-spec.ts";
import { environmentFor } from "./environment.ts";
import { execOver } from "./exec.ts";
import { halt } from "./halt.ts";
import { hostsFile } from "./hosts.ts";
import { postMortem } from "./post-mortem.ts";
import type { ExecOptions, ExecResult, Judge } from "./types.ts";

const filesSchema = z.array(z.object({ path: z.string(), text: z.string() }));
const outputsSchema = z.object({
  files: z.array(
    z.object({
      path: z.string(),
      bytes: z.int().nonnegative(),
      state: z.enum(["written", "old", "not-regular", "unreadable"]),
    }),
  ),
  more: z.int().nonnegative(),
});
/** JSON escaping can turn one byte into this many. */
const ESCAPE_BYTES = 6;
const NAMES_BYTES = 4 * 1024 * 1024;

/** A container that runs the shim. Sandboxes, judges and setups differ only in their spec. */
export class ShimBox implements Judge {
  readonly container: Docker.Container;
  readonly spec: BoxSpec;
  /** What the engine was asked to make. */
  readonly options: Docker.ContainerCreateOptions;
  /** Resolves once the engine has said that nothing runs in the container. */
  readonly ended: Promise<void>;
  readonly #context: DockerContext;
  readonly #channel: Channel;
  readonly #dependents: (() => void)[] = [];
  #clear?: () => Promise<void>;
  #execs = 0;
  #onEnded = (): void => {};
  #halted?: Promise<void>;
  #stopped?: Promise<void>;
  #wrecked?: Promise<ExecResult>;

  private constructor(
    context: DockerContext,
    spec: BoxSpec,
    options: Docker.ContainerCreateOptions,
    container: Docker.Container,
    channel: Channel,
  ) {
    this.#context = context;
    this.spec = spec;
    this.options = options;
    this.container = container;
    this.#channel = channel;
    this.ended = new Promise((resolve) => {
      this.#onEnded = resolve;
    });
  }

  /** The container is created at once, and started when `mayStart` has resolved. */
  static async open(context: DockerContext, spec: BoxSpec, mayStart?: () => Promise<void>): Promise<ShimBox> {
    const { runtime } = spec.resources;
    if (runtime) await context.once(`runtime ${runtime}`, () => proveRuntime(context, runtime, spec.image));
    const options = containerSpec(
      spec,
      context.options.installation,
      await context.host(),
      await hostsFile(context, Object.keys(spec.resources.services ?? {})),
    );
    const container = await context.docker.createContainer(options);
    let channel: Channel | undefined;
    try {
      await mayStart?.();
      channel = new Channel(await attach(container));
      await container.start();
      await channel.call("ready", {}, z.null());
      return new ShimBox(context, spec, options, container, channel);
    } catch (cause) {
      channel?.close();
      context.discard(container);
      if (!(cause instanceof BrokenChannelError)) throw cause;
      throw new Error(`The ${spec.role}'s container did not start. ${oneLine(channel?.stderr ?? "", 1000)}`, { cause });
    }
  }

  /** Connects the gateway's port, which only a sandbox and a setup have. */
  serve(onConnection: (socket: Duplex) => void): this {
    acceptConnections(this.#channel, onConnection);
    return this;
  }

  answers(): Promise<boolean> {
    return this.#channel.call("ready", {}, z.null()).then(
      () => true,
      () => false,
    );
  }

  async exec(options: ExecOptions): Promise<ExecResult> {
    const { argv, stdin = "", background = false } = options;
    const hasVolume = this.spec.volumes.some(({ Target }) => Target === AGENT_VOLUME);
    const env = environmentFor(this.spec.imageEnv, options.env ?? {}, hasVolume);
    const request = { id: this.#execs++, argv, env, stdin, background };
    const ending = await execOver(this.#channel, request, options).catch((error) => this.#explain(error));
    if (ending.kind !== "unstartable") return ending;
    if (ending.code === "ENOENT") throw new ProgramMissingError(`The image has no program ${argv[0]}.`);
    throw new ProgramMissingError(`The program ${argv[0]} cannot be started in this image (${ending.code}).`);
  }

  async apply({ remove, tar }: { remove: string[]; tar?: Readable }): Promise<void> {
    // An archive that fails before it is read must not be an unhandled error.
    tar?.on("error", () => {});
    try {
      if (remove.length > 0) await this.call("remove", { paths: remove }, z.null());
      if (tar?.errored) throw tar.errored;
      if (tar) await this.#answer(this.#channel.send("lay", tar, z.null()));
    } finally {
      tar?.destroy();
    }
  }

  async makeRepository(files: GitFiles): Promise<void> {
    await this.call("makeRepository", { ...files, env: environmentFor(this.spec.imageEnv, {}, false) }, z.null());
  }

  async watchHistory(): Promise<() => Promise<boolean>> {
    await this.call("watchHistory", {}, z.null());
    return () => this.call("historyWasRead", {}, z.boolean());
  }

  async removeFiles(glob: string): Promise<void> {
    await this.call("removeFiles", { glob }, z.null());
  }

  readFiles(glob: string, maxBytes: number): Promise<{ path: string; text: string }[]> {
    return this.call("readFiles", { glob, maxBytes }, filesSchema, maxBytes * ESCAPE_BYTES + NAMES_BYTES);
  }

  fingerprint(paths: string[]): Promise<string[]> {
    return this.call("fingerprint", { paths }, z.array(z.string()).length(paths.length));
  }

  async watchOutputs(globs: string[]): Promise<(most: number) => Promise<Outputs>> {
    await this.call("watchOutputs", { globs }, z.null());
    return (most) =>
      this.call(
        "listOutputs",
        { most },
        outputsSchema.refine(({ files }) => files.length <= most),
      );
  }

  async readOutput(path: string, maxBytes: number): Promise<Buffer> {
    return Buffer.from(
      await this.call("readOutput", { path, maxBytes }, z.string(), 2 * maxBytes + NAMES_BYTES),
      "base64",
    );
  }

  call<Name extends keyof Calls, T>(
    name: Name,
    request: Calls[Name],
    reply: z.ZodType<T>,
    maxBytes?: number,
  ): Promise<T> {
    return this.#answer(this.#channel.call(name, request, reply, maxBytes));
  }

  /**
   * Ends the container's processes, and keeps its files. Only the engine is trusted to confirm that, never the shim.
   */
  halt(): Promise<void> {
    this.#channel.close();
    this.#halted ??= halt(this.container).then(this.#onEnded, (error) => {
      // The next call asks again, for the engine may be back by then.
      this.#halted = undefined;
      throw error;
    });
    return this.#halted;
  }

  /** `discard` starts the removal of a container, such as a service, that must be removed before this container. */
  beforeRemoval(discard: () => void): void {
    this.#dependents.push(discard);
  }

  /** `clear` removes what the container has mounted, which the engine refuses while the container exists. */
  afterRemoval(clear: () => Promise<void>): this {
    this.#clear = clear;
    return this;
  }

  stop(): Promise<void> {
    this.#stopped ??= this.halt()
      .finally(() => this.#discard())
      .catch((error) => {
        this.#stopped = undefined;
        throw error;
      });
    return this.#stopped;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  #discard(): void {
    const context = this.#context;
    for (const discard of this.#dependents) discard();
    // Podman refuses to remove a container whose network another still uses.
    if (this.#dependents.length > 0) context.afterRemovals(async () => context.discard(this.container, this.#clear));
    else context.discard(this.container, this.#clear);
  }

  #answer<T>(reply: Promise<T>): Promise<T> {
    return reply.catch(async (cause) => {
      const ending = await this.#explain(cause);
      if (ending.kind === "aborted") throw new Error(`The ${this.spec.role} has been stopped.`, { cause });
      const how = ending.kind === "out-of-memory" ? "ran out of memory" : "was ended by a command that ran in it";
      throw new InputError(`The ${this.spec.role}'s container ${how}.`, { cause });
    });
  }

  async #explain(error: unknown): Promise<ExecResult> {
    if (!(error instanceof BrokenChannelError)) throw error;
    if (this.#halted && !this.#wrecked) return { kind: "aborted" };
    this.#wrecked ??= postMortem(this.container, this.#channel.hungUp).finally(() => this.#channel.close());
    return this.#wrecked;
  }
}
