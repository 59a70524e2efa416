import type { IncomingMessage, ServerResponse } from "node:http";
import type { Account, Budget, Logger, RunSpec } from "@loopyard/core";
import type { Emit } from "../events.ts";
import { Meter } from "../metering/meter.ts";
import { Estimate } from "../pricing/estimate.ts";
import { History } from "../pricing/history.ts";
import { defaultOutputLimit, pricesOf } from "../pricing/models.ts";
import { contextOf, NO_COST } from "../pricing/rates.ts";
import type { Protocol, Reading } from "../protocols/protocol.ts";
import type { Endpoint } from "../protocols/routes.ts";
import { Halted, Refusal } from "../refusal.ts";
import { missingKeyMessage, type Upstreams } from "../upstreams.ts";
import { accountHalt, wordsOf } from "./account-halt.ts";
import { declaredBytes, MAX_REQUEST_BYTES, readRequest } from "./bodies.ts";
import { BudgetClient } from "./budget-client.ts";
import { ByteSemaphore } from "./byte-semaphore.ts";
import { ProviderCall } from "./provider-call.ts";
import { isEventStream, Relay } from "./relay.ts";
import { DEFAULT_DELAY_MS } from "./trouble.ts";
import { Waits } from "./waits.ts";

/** The agent retries a stream that fails. After so many in a row, its loop waits. */
const FAILED_STREAMS = 3;

export interface InferenceOptions {
  upstreams: Upstreams;
  prices: RunSpec["prices"];
  budget: Budget;
  account: Account;
  contextTokens?: number;
}

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** Aborts when the agent hangs up or the channel closes. */
  signal: AbortSignal;
}

/** The model requests of one pass: vet, reserve, forward, meter, settle. */
export class Inference {
  readonly budgetClient: BudgetClient;
  peakContextTokens = 0;
  private readonly waits: Waits;
  private readonly semaphore = new ByteSemaphore(2 * MAX_REQUEST_BYTES);
  private readonly history = new History();
  private failedStreams = 0;
  private halted: Halted | undefined;

  constructor(
    private readonly options: InferenceOptions,
    private readonly emit: Emit,
    log: Logger,
  ) {
    this.waits = new Waits(emit);
    this.budgetClient = new BudgetClient(options.budget, options.account, this.waits, log);
  }

  /** The first halt is final: every later request gets the same answer. */
  async serve(endpoint: Endpoint, exchange: Exchange): Promise<void> {
    if (this.halted) throw this.halted;
    try {
      await this.forward(endpoint, exchange);
    } catch (error) {
      if (error instanceof Halted && !this.halted) {
        this.halted = error;
        this.emit({ kind: "halt", halt: error.halt });
      }
      throw error;
    }
  }

  private async forward(endpoint: Endpoint, { request, response, signal }: Exchange): Promise<void> {
    const { upstreams, prices, contextTokens = Number.POSITIVE_INFINITY } = this.options;
    const { protocol } = endpoint;
    const upstream = upstreams[protocol.provider];
    if (!upstream) throw new Refusal(missingKeyMessage(protocol.provider));
    using share = await this.semaphore.take(declaredBytes(request), signal);
    const body = await readRequest(request);
    // By now the agent has run the last reply's tool calls, so their work is in the worktree.
    if (!endpoint.free && this.peakContextTokens >= contextTokens) throw new Halted({ kind: "context" });
    const model = endpoint.model ?? body.model;
    if (typeof model !== "string") throw new Refusal("The request names no model.");
    const vetted = protocol.vet(body, model);
    // The provider gets the body as it was vetted, never the agent's bytes, which it might parse another way.
    const asked = Buffer.from(JSON.stringify(body));
    let bytes = asked;
    share.shrink(asked.length);

    const call = new ProviderCall(endpoint, upstream, request.headers, signal);
    const relay = new Relay(response, upstream.key, signal);
    let reading: Reading = { stopped: false, final: false };
    const pass = async (): Promise<void> => {
      const answer = await call.send(bytes, this.waits);
      const meter = new Meter(protocol, isEventStream(answer.reply));
      reading = meter.reading;
      await relay.pass(answer, meter, () => this.emit({ kind: "traffic" }));
    };
    if (endpoint.free) return pass().then(() => relay.end());

    const size = { bytes: bytes.length, hasTools: body.tools !== undefined || vetted.hasInlineTools === true };
    const modelPrices = pricesOf(protocol.provider, model, prices);
    const demand = {
      estimate: new Estimate(vetted, size, modelPrices),
      closer: () => new Estimate(vetted, { ...size, textTokens: this.history.bound(model, asked) }, modelPrices),
      outputLimit: vetted.outputLimit ?? defaultOutputLimit(model),
      leastOutput: vetted.leastOutput,
    };
    const { id, estimate, outputLimit } = await this.budgetClient.reserve(demand, signal);
    try {
      if (this.halted) throw this.halted;
      if (outputLimit !== vetted.outputLimit) {
        vetted.limitOutput(outputLimit);
        bytes = Buffer.from(JSON.stringify(body));
      }
      await pass();
    } finally {
      if (reading.usage) this.noteContext(contextOf(reading.usage));
      const turnedDown = !reading.usage && reading.error && protocol.turnsDown?.(reading.error);
      await this.budgetClient.settle(
        id,
        call.billable && !turnedDown ? estimate.charge(reading, outputLimit) : NO_COST,
      );
    }
    if (reading.final && reading.usage)
      this.history.remember({ model, request: asked, tokens: contextOf(reading.usage) });
    relay.end();
    this.noteStreamError(protocol, reading, asked, upstream.key);
  }

  /** A provider that has already answered 200 reports its trouble as an event of the stream. */
  private noteStreamError(protocol: Protocol, { error }: Reading, request: Buffer, key: string): void {
    const { provider } = protocol;
    if (error && protocol.blamesAccount(error, request)) {
      throw accountHalt(provider, "in its reply", wordsOf(error, key));
    }
    this.failedStreams = error && protocol.isPassing(error) ? this.failedStreams + 1 : 0;
    if (this.failedStreams < FAILED_STREAMS) return;
    const message = `${provider} keeps ending its replies with an error.`;
    throw new Halted({ kind: "delay", provider, until: Date.now() + DEFAULT_DELAY_MS, message });
  }

  private noteContext(tokens: number): void {
    this.peakContextTokens = Math.max(this.peakContextTokens, tokens);
    this.emit({ kind: "context", tokens });
  }
}
