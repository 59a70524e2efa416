import http, { type IncomingHttpHeaders, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { parseJson } from "@loopyard/core";
import { objectOf, objectsOf } from "../protocols/json.ts";
import type { Endpoint } from "../protocols/routes.ts";
import { Halted, Refusal } from "../refusal.ts";
import { type Upstream, upstreamUrl, urlVariable } from "../upstreams.ts";
import { accountHalt, wordsOf } from "./account-halt.ts";
import { decoded, readAtMost } from "./bodies.ts";
import { isAccountStatus, isPassingStatus, nextTry, retryAfterMs } from "./trouble.ts";
import type { Waits } from "./waits.ts";

const MAX_ERROR_BYTES = 256 * 1024;
const CONNECT_TIMEOUT_MS = 10_000;

/** `rejection` is the body of a reply that blames the request, which the agent should see. */
export interface Answer {
  reply: IncomingMessage;
  rejection?: Buffer;
}

/** One request to a provider, with its retries. */
export class ProviderCall {
  /** The provider has the request and has not turned it down, so it may bill for it. */
  billable = false;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly upstream: Upstream,
    private readonly agentHeaders: IncomingHttpHeaders,
    private readonly signal: AbortSignal,
  ) {}

  async send(body: Buffer, waits: Waits): Promise<Answer> {
    using wait = waits.open(this.signal);
    const { provider } = this.endpoint.protocol;
    let since: number | undefined;
    for (let retries = 0; ; retries++) {
      const outcome = await this.attempt(body);
      if ("reply" in outcome) return outcome;
      const now = Date.now();
      since ??= now;
      const next = nextTry(retries, now - since, outcome.askedMs);
      const until = now + next.ms;
      if (next.kind === "delay") throw new Halted({ kind: "delay", provider, until, message: outcome.trouble });
      wait.announce(until, provider);
      await wait.sleep(next.ms);
    }
  }

  private async attempt(body: Buffer): Promise<Answer | { trouble: string; askedMs?: number }> {
    const { protocol } = this.endpoint;
    const { provider } = protocol;
    const reply = await this.post(body);
    if (reply instanceof Error) {
      this.signal.throwIfAborted();
      this.billable = false;
      // The code alone, because a message may quote a base URL that holds a secret.
      return { trouble: `${provider} cannot be reached (${reply.code ?? "connection failed"}).` };
    }
    const status = reply.statusCode ?? 502;
    this.billable = status < 300;
    if (status < 300) return { reply };

    const rejection = await readRejection(reply);
    const error = objectOf(objectsOf(parseJson(rejection.toString()))[0]?.error);
    // The words for a bad key are left out, because they may show a part of it.
    if (isAccountStatus(status)) throw accountHalt(provider, `HTTP ${status}`);
    if (protocol.blamesAccount(error, body)) {
      throw accountHalt(provider, `HTTP ${status}`, wordsOf(error, this.upstream.key));
    }
    // The agent chose the size, so this is no reason to hold up other loops.
    if (protocol.neverFits?.(error)) throw new Refusal(`${provider} says: ${wordsOf(error, this.upstream.key)}`);
    if (isPassingStatus(status)) {
      const trouble = `${provider} is ${status === 429 ? "limiting requests" : "unavailable"} (HTTP ${status}).`;
      return { trouble, askedMs: retryAfterMs(reply.headers, Date.now(), protocol.asksToWaitMs?.(error)) };
    }
    if (status < 400) {
      throw new Refusal(`${provider} answered with a redirect, which is not followed. Check ${urlVariable(provider)}.`);
    }
    return { reply, rejection };
  }

  private post(body: Buffer): Promise<IncomingMessage | NodeJS.ErrnoException> {
    this.signal.throwIfAborted();
    const url = upstreamUrl(this.upstream, this.endpoint.path, this.endpoint.query);
    const options = { method: "POST", headers: this.headers(), signal: this.signal, timeout: CONNECT_TIMEOUT_MS };
    return new Promise((resolve) => {
      let answered = false;
      const request = (url.protocol === "https:" ? https : http).request(url, options, (reply) => {
        answered = true;
        resolve(reply);
      });
      request.on("error", resolve);
      // Once it has the request, a model may think for as long as the pass lasts.
      request.on("timeout", () => {
        if (!request.writableFinished) request.destroy(Object.assign(new Error("timed out"), { code: "ETIMEDOUT" }));
      });
      request.end(body, () => {
        if (!answered && !request.destroyed) this.billable = true;
      });
    });
  }

  private headers(): OutgoingHttpHeaders {
    const { protocol } = this.endpoint;
    const passed = Object.entries(this.agentHeaders).filter(
      ([name]) => name === "accept" || name === "user-agent" || protocol.headers.includes(name),
    );
    return {
      ...Object.fromEntries(passed),
      "content-type": "application/json",
      "accept-encoding": "identity",
      ...(this.upstream.key ? protocol.authorize(this.upstream.key) : {}),
    };
  }
}

/** The status says enough when the body is broken or endless. */
async function readRejection(reply: IncomingMessage): Promise<Buffer> {
  try {
    return (await readAtMost(decoded(reply), MAX_ERROR_BYTES)) ?? Buffer.alloc(0);
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (!reply.complete) reply.destroy();
  }
}
