import { chmod, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "@loopyard/core";
import type Docker from "dockerode";
import { connectDocker, removeContainer } from "./client.ts";
import { type Host, inspectHost } from "./host.ts";

export interface DockerContextOptions {
  installation: string;
  stateDir: string;
  assetsDir: string;
  log: Logger;
}

/** One installation's use of one engine. */
export class DockerContext {
  readonly docker = connectDocker();
  readonly options: DockerContextOptions;
  readonly #removals = new Set<Promise<void>>();
  readonly #missed = new Map<Docker.Container, (() => Promise<unknown>) | undefined>();
  readonly #done = new Map<string, Promise<unknown>>();
  #host: Host | undefined;

  constructor(options: DockerContextOptions) {
    this.options = options;
  }

  async host(): Promise<Host> {
    if (!this.#host) {
      this.#host = await inspectHost(this.docker);
      for (const warning of this.#host.warnings) this.options.log.warn({}, warning);
    }
    return this.#host;
  }

  /** Does the work once for each key. A failure is not remembered. */
  once<T>(key: string, work: () => Promise<T>): Promise<T> {
    const done = (this.#done.get(key) as Promise<T> | undefined) ?? work();
    this.#done.set(key, done);
    done.catch(() => this.#done.delete(key));
    return done;
  }

  /** The path of a file with this text that any container's user can read. It is written once. */
  file(name: string, text: string): Promise<string> {
    return this.once(`file ${name}`, () => this.#write(name, text));
  }

  async #write(name: string, text: string): Promise<string> {
    const path = join(this.options.stateDir, name);
    await mkdir(this.options.stateDir, { recursive: true });
    await writeFile(path, text);
    await chmod(path, 0o644);
    return path;
  }

  /**
   * Removes a container in the background, and then runs `clear`. A failed removal is retried after the next removal,
   * or at the next start.
   */
  discard(container: Docker.Container, clear?: () => Promise<unknown>): void {
    const removal = removeContainer(container)
      .then(
        () => {
          for (const [missed, its] of this.#missed) if (this.#missed.delete(missed)) this.discard(missed, its);
          if (clear) this.#clearUp(clear());
        },
        (err) => {
          this.#missed.set(container, clear);
          this.options.log.warn({ err, container: container.id }, "could not remove a container");
        },
      )
      .finally(() => this.#removals.delete(removal));
    this.#removals.add(removal);
  }

  /** Does some clearing up in the background, once the containers that were discarded so far have gone. */
  afterRemovals(clear: () => Promise<unknown>): void {
    this.#clearUp(Promise.all(this.#removals).then(clear));
  }

  #clearUp(work: Promise<unknown>): void {
    const clearing: Promise<void> = work
      .then(
        () => {},
        (err) => this.options.log.warn({ err }, "could not remove a volume or an image"),
      )
      .finally(() => this.#removals.delete(clearing));
    this.#removals.add(clearing);
  }

  async idle(): Promise<void> {
    while (this.#removals.size > 0) await Promise.all(this.#removals);
  }
}
