import { createWriteStream } from "node:fs";
import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { json, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { sendRequest } from "@loopyard/client";
import {
  type Claim,
  type ClaimReply,
  type Delivery,
  type Heartbeat,
  type HeartbeatReply,
  MissingError,
  type Order,
  PACK_TYPE,
  type RunSpec,
  type Salvage,
} from "@loopyard/core";
import type { Remote } from "@loopyard/git";
import pRetry, { AbortError } from "p-retry";

type AttemptRef = Pick<Order, "runId" | "token">;

const REQUEST_TIMEOUT_MS = 120_000;

/** The worker's side of the controller's routes. Calls that must arrive wait for a controller that restarts. */
export class ControllerLink {
  private readonly patience = new AbortController();

  constructor(
    private readonly server: string,
    private readonly token: string,
  ) {}

  remote(runId: string): Remote {
    return { url: `${this.server}/git/runs/${runId}.git`, token: this.token };
  }

  /** Tries until it works, or until the worker gives up on the controller. */
  persist<T>(action: () => Promise<T>, retries = Number.POSITIVE_INFINITY): Promise<T> {
    return pRetry(action, { retries, minTimeout: 200, maxTimeout: 2_000, signal: this.patience.signal });
  }

  giveUp(): void {
    this.patience.abort(new Error("The controller did not answer before the worker had to stop."));
  }

  async installation(): Promise<string> {
    return (await this.call<{ installation: string }>("GET", "/installation")).installation;
  }

  async beat(worker: string, heartbeat: Heartbeat, signal: AbortSignal): Promise<HeartbeatReply> {
    return json(await this.request("POST", `/work/workers/${worker}`, heartbeat, signal)) as Promise<HeartbeatReply>;
  }

  /** Not repeated: the job is queued again if it is still wanted. */
  async claim(claim: Claim): Promise<ClaimReply> {
    return json(await this.request("POST", "/work/claims", claim)) as Promise<ClaimReply>;
  }

  spec(runId: string): Promise<RunSpec> {
    return this.call("GET", `/runs/${runId}/spec`);
  }

  log(attempt: AttemptRef, offset: number, bytes: Buffer): Promise<unknown> {
    return this.call("PUT", `${pathOf(attempt)}/log?offset=${offset}`, bytes);
  }

  prompt(attempt: AttemptRef, prompt: string): Promise<unknown> {
    return this.call("PUT", `${pathOf(attempt)}/prompt`, Buffer.from(prompt));
  }

  /** Says whether the report counted. */
  async report(attempt: AttemptRef, delivery: Delivery): Promise<boolean> {
    return (await this.call<{ counted: boolean }>("POST", `${pathOf(attempt)}/report`, delivery)).counted;
  }

  salvage(attempt: AttemptRef, salvage: Salvage): Promise<unknown> {
    return this.call("POST", `${pathOf(attempt)}/salvage`, salvage);
  }

  /** One try, since a stream can be read once. A pack of any size goes through, as long as it keeps moving. */
  async sendPack(runId: string, pack: Readable): Promise<void> {
    const stalled = new AbortController();
    const timer = setTimeout(() => stalled.abort(), REQUEST_TIMEOUT_MS);
    try {
      const sent = this.request("POST", `/work/runs/${runId}/objects`, pack, stalled.signal);
      pack.on("data", () => timer.refresh());
      await json(await sent);
    } finally {
      clearTimeout(timer);
    }
  }

  downloadBlob(id: string, file: string): Promise<void> {
    return this.persist(async () => {
      const blob = await this.request("GET", `/blobs/${id}`, undefined, this.patience.signal);
      await pipeline(blob, createWriteStream(file));
    }, 5);
  }

  private call<T>(method: string, path: string, body?: object): Promise<T> {
    return this.persist(async () => json(await this.request(method, `/work${path}`, body)) as Promise<T>);
  }

  private async request(method: string, path: string, body?: object, signal?: AbortSignal): Promise<IncomingMessage> {
    const raw = Buffer.isBuffer(body) || body instanceof Readable;
    const response = await sendRequest(`${this.server}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${this.token}`, ...(body && { "content-type": typeOf(body) }) },
      body: raw ? body : body && JSON.stringify(body),
      signal: signal ?? AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    const { statusCode = 0 } = response;
    if (statusCode < 300) return response;
    const message = `The controller answered ${statusCode}: ${await text(response)}`;
    throw statusCode >= 500 ? new Error(message) : new AbortError(new MissingError(message));
  }
}

function typeOf(body: object): string {
  if (body instanceof Readable) return PACK_TYPE;
  return Buffer.isBuffer(body) ? "application/octet-stream" : "application/json";
}

function pathOf({ runId, token }: AttemptRef): string {
  return `/runs/${runId}/attempts/${token}`;
}
