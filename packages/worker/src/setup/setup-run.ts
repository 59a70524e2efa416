// One run of a setup. Jobs that need the same setup share the run, and each job shows its output.
import { proxyEnv } from "@loopyard/agents";
import { awakeMs, type Environment, HOST_REFUSED, type SetupSpec, terminalText, unlessAborted } from "@loopyard/core";
import { holdCredentials, openChannel } from "@loopyard/gateway";
import { showsDistrust, trustAdvice } from "@loopyard/network";
import { GATEWAY_URL, type Image, type PreparedImage, type Setup, SetupError } from "@loopyard/sandbox";
import type { JobContext } from "../job-context.ts";
import { LiveOutput, outputDecoder } from "../link/live-output.ts";
import { checkOut, placeFiles } from "../run-cache/checkout.ts";
import { ownerOf, referenceMounts } from "../run-cache/containers.ts";
import { type Refusals, RefusedSetup } from "./refusals.ts";

export const DEFAULT_TIMEOUT_MS = 30 * 60_000;
const TAIL_CHARS = 16_000;

export interface SetupRequest extends Pick<Setup, "key" | "commit" | "caches"> {
  image: Image;
  environment: Environment;
  setup: SetupSpec;
}

export class SetupRun {
  readonly prepared: Promise<PreparedImage>;
  private readonly since = awakeMs();
  private readonly watchers = new Map<JobContext, LiveOutput>();
  private readonly abandon = new AbortController();
  private readonly refusedHosts = new Map<string, string>();
  private tail = "";
  private usedNetwork = false;

  constructor(job: JobContext, request: SetupRequest) {
    this.prepared = this.run(job, request);
    // The jobs that wait for it may all have been cancelled by the time that it fails.
    this.prepared.catch(() => {});
  }

  /** Every job that waited for it was cancelled, and so it is being stopped. */
  get abandoned(): boolean {
    return this.abandon.signal.aborted;
  }

  /** Leaves out trouble with a token, a proxy or a CA, which may pass. */
  private get refusals(): Refusals {
    return new Map([...this.refusedHosts].filter(([, message]) => message.includes(HOST_REFUSED)));
  }

  async waitFor(job: JobContext): Promise<PreparedImage> {
    const live = new LiveOutput(job, "setup", { since: this.since });
    void live.write(this.tail);
    this.watchers.set(job, live);
    try {
      const prepared = await unlessAborted(this.prepared, job.signal);
      live.end("Setup finished");
      return prepared;
    } finally {
      for (const [host, message] of this.refusedHosts) job.refusedHosts.set(host, message);
      this.watchers.delete(job);
      if (job.signal.aborted && this.watchers.size === 0) this.abandon.abort(new Error("Setup was cancelled."));
    }
  }

  private async run(job: JobContext, { image, environment, setup, ...request }: SetupRequest): Promise<PreparedImage> {
    const { runCache, engine, log } = job;
    const mounts = [...runCache.checkouts.mounts(), ...(await referenceMounts(job, environment))];
    const decode = outputDecoder();
    const channel = openChannel({
      network: setup.network,
      credentials: holdCredentials(environment.credentials, job.secretsFor(job.order.runId)),
      log,
      onEvent: (event) => {
        if (event.kind !== "refused-host" || this.refusedHosts.has(event.host)) return;
        this.refusedHosts.set(event.host, event.message);
        for (const { output } of this.watchers.keys()) output.say(event.message);
      },
    });
    try {
      return await engine.prepareImage(image, {
        ...request,
        run: setup.run,
        env: { ...proxyEnv(GATEWAY_URL), ...environment.env },
        authorities: await channel.authorities(),
        resources: environment,
        owner: ownerOf(job),
        mounts,
        async checkOut(workspace) {
          await checkOut(runCache, workspace, request.commit);
          await placeFiles(runCache, environment, (tar) => workspace.apply({ remove: [], tar }));
        },
        onConnection: (socket) => {
          this.usedNetwork = true;
          channel.accept(socket);
        },
        refusedHosts: () => [...this.refusals.keys()],
        onOutput: (chunk, stream) => this.print(decode(chunk, stream)),
        timeoutMs: setup.timeoutMs ?? DEFAULT_TIMEOUT_MS,
        signal: this.abandon.signal,
      });
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      // The gateway cannot see into a tunnel, so only the tool's output can reveal a certificate error.
      if (this.usedNetwork && showsDistrust(this.tail))
        error.message += ` A certificate was not trusted. ${trustAdvice()}`;
      const failure = this.refusals.size > 0 ? new RefusedSetup(error, this.refusals) : error;
      throw Object.assign(failure, { output: terminalText(this.tail), usedNetwork: this.usedNetwork });
    } finally {
      await channel.close();
    }
  }

  private async print(text: string): Promise<void> {
    this.tail = (this.tail + text).slice(-TAIL_CHARS);
    await Promise.all([...this.watchers.values()].map((live) => live.write(text)));
  }
}
