import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import http from "node:http";
import net from "node:net";
import { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { Ledger } from "../../store/src/ledger/ledger.ts";
import { startRedis } from "../../store/test/redis.ts";
import { openChannel, ProviderHealth, patienceFor } from "../src/index.ts";

export const KEY = "sk-canary-0123456789";
export const SELF_URL = "http://127.0.0.1:4000";

/** A price for a million tokens is also that of one token in millionths of a dollar. */
const PRICES = { m: { input: 10, output: 100, cacheRead: 1, cacheWrite: 12 }, free: { input: 0, output: 0 } };
const log = { debug() {}, info() {}, warn() {}, error() {} };

export const PATIENCE = patienceFor({ providerWaitMs: 6 * 3600_000, idleTimeoutMs: 600_000, timeoutMs: 3600_000 });

export const services = {};

export function useRedis() {
  beforeAll(async () => {
    services.redis = await startRedis();
    services.ledger = new Ledger(services.redis.connect(), "test");
  });
  afterAll(() => services.redis.stop());
}

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections?.();
    server.close();
  });
  return server.address().port;
}

/** A provider that answers with `reply(response, request)`, and remembers what it was asked. */
export async function startUpstream(reply) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const raw = await text(request);
    requests.push({ url: request.url, headers: request.headers, body: raw && JSON.parse(raw) });
    reply(response, requests.at(-1), requests.length);
  });
  const port = await listen(server);
  return { url: `http://127.0.0.1:${port}`, port, requests, server };
}

export const events = (list, eol = "\n") => list.map((data) => `data: ${JSON.stringify(data)}${eol}${eol}`).join("");
export const startStream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
export const json =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
export const usage = (input_tokens, output_tokens) => json({ usage: { input_tokens, output_tokens } });
export const message = (extra = {}) => ({ model: "m", max_tokens: 100, messages: [], ...extra });

/** A channel whose connections are plain streams, as a sandbox's are. */
export async function startGateway({ upstream, caps, runId = randomUUID(), network = [], ...inference } = {}) {
  const seen = [];
  const emitter = new EventEmitter();
  const loop = randomUUID();
  const provider = upstream && { baseUrl: upstream.url, key: KEY };
  const health = new ProviderHealth();
  const channel = openChannel({
    network,
    selfUrl: SELF_URL,
    log,
    inference: {
      upstreams: { anthropic: provider, openai: provider, gemini: provider },
      prices: PRICES,
      health,
      patience: PATIENCE,
      budget: services.ledger,
      account: { runId, loop, pool: loop, attempt: loop, caps: { poolUsd: 100, runUsd: 100, ...caps } },
      ...inference,
    },
    onEvent(event) {
      seen.push(event);
      emitter.emit(event.kind, event);
    },
  });
  const port = await listen(net.createServer((socket) => channel.accept(plainStream(socket))));
  onTestFinished(() => channel.close());

  async function open(path, body, options = {}) {
    const request = http.request({ host: "127.0.0.1", port, path, method: "POST", agent: false, ...options });
    request.end(typeof body === "object" ? JSON.stringify(body) : body);
    return (await once(request, "response"))[0];
  }
  return {
    port,
    channel,
    health,
    open,
    async send(path, body, options) {
      const reply = await open(path, body, options);
      return { status: reply.statusCode, headers: reply.headers, text: await text(reply) };
    },
    seen: (kind) => seen.filter((event) => event.kind === kind),
    halts: () => seen.filter((event) => event.kind === "halt").map((event) => event.halt),
    next: async (kind) => (await once(emitter, kind))[0],
    /** In millionths of a dollar, by the ledger. */
    spent: async () => Math.round((await services.ledger.spend(runId)).totalUsd * 1e6),
  };
}

function plainStream(socket) {
  const stream = new Duplex({
    read: () => void socket.resume(),
    write: (chunk, _encoding, done) => void socket.write(chunk, done),
    final: (done) => void socket.end(done),
    destroy: (error, done) => {
      socket.destroy();
      done(error);
    },
  });
  socket.on("data", (chunk) => stream.push(chunk) || socket.pause());
  socket.on("end", () => stream.push(null)).on("error", (error) => stream.destroy(error));
  return stream;
}
