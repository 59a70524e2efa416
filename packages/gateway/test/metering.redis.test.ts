import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { events, json, message, services, startGateway, startStream, startUpstream, usage, useRedis } from "./rig.ts";

useRedis();

const stream = (list, eol) => (response) => startStream(response).end(events(list, eol));
const start = { type: "message_start", message: { usage: { input_tokens: 7, output_tokens: 1 } } };
const cached = {
  input_tokens: 7,
  cache_read_input_tokens: 20,
  cache_creation_input_tokens: 5,
  cache_creation: { ephemeral_5m_input_tokens: 2, ephemeral_1h_input_tokens: 3 },
};
const delta = { type: "message_delta", usage: { output_tokens: 4, cache_creation_input_tokens: 5 } };
const responses = { input_tokens: 27, input_tokens_details: { cached_tokens: 20 }, output_tokens: 4 };
const chat = { prompt_tokens: 27, prompt_tokens_details: { cached_tokens: 20 }, completion_tokens: 4 };
const gemini = [
  { usageMetadata: { promptTokenCount: 27 } },
  {
    candidates: [{ finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount: 27,
      cachedContentTokenCount: 20,
      candidatesTokenCount: 1,
      thoughtsTokenCount: 3,
    },
  },
];
const GEMINI = "/v1beta/models/m:streamGenerateContent";

test.each([
  ["Anthropic, streamed", "/v1/messages", stream([{ message: { usage: cached } }, delta]), 574],
  ["Anthropic, whole", "/v1/messages", json({ usage: { ...cached, output_tokens: 4 } }), 574],
  [
    "Responses, streamed",
    "/v1/responses",
    stream([{ response: { usage: null } }, { response: { usage: responses } }]),
    490,
  ],
  ["Responses, whole", "/v1/responses", json({ usage: responses }), 490],
  ["Chat, streamed", "/v1/chat/completions", stream([{ choices: [{ finish_reason: "stop" }] }, { usage: chat }]), 490],
  ["Chat, whole", "/v1/chat/completions", json({ usage: chat }), 490],
  ["Gemini, with CRLF", `${GEMINI}?alt=sse`, stream(gemini, "\r\n"), 490],
  ["Gemini, as an array", GEMINI, json(gemini), 490],
  ["counting Anthropic's tokens", "/v1/messages/count_tokens", json({ input_tokens: 9 }), 0],
  ["counting Gemini's tokens", "/v1beta/models/m:countTokens", json({ totalTokens: 9 }), 0],
])("%s is charged what was reported", async (_name, path, reply, cost) => {
  const gateway = await startGateway({ upstream: await startUpstream(reply) });
  expect((await gateway.send(path, message())).status).toBe(200);
  expect(await gateway.spent()).toBe(cost);
  expect((await gateway.channel.close()).spendUsd).toBeCloseTo(cost / 1e6, 9);
});

test.each([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
])("a reply in %s is metered and passed on decoded", async (encoding, compress) => {
  const body = JSON.stringify({ usage: chat });
  const upstream = await startUpstream((response) =>
    response.writeHead(200, { "content-encoding": encoding }).end(compress(body)),
  );
  const gateway = await startGateway({ upstream });
  expect((await gateway.send("/v1/chat/completions", message())).text).toBe(body);
  expect(await gateway.spent()).toBe(490);
});

test("a long context moves the whole request to the dearer tier", async () => {
  const gateway = await startGateway({ upstream: await startUpstream(usage(300_000, 10)) });
  await gateway.send("/v1/messages", message({ model: "claude-sonnet-4-5-20250929" }));
  expect(await gateway.spent()).toBe(300_000 * 6 + 10 * 22.5);
});

test.each(["provider", "agent", "worker"])("a stream that the %s cuts is charged up to its limit", async (side) => {
  let held: ServerResponse;
  const upstream = await startUpstream((response) => {
    held = response;
    startStream(response).write(events([start]));
  });
  const gateway = await startGateway({ upstream });
  const reply = await gateway.open("/v1/messages", message());
  await once(
    reply.on("error", () => {}),
    "data",
  );
  const ended = Promise.all([gateway.next("context"), once(held, "close")]);
  if (side === "worker") await gateway.channel.close();
  else (side === "agent" ? reply : held).destroy();
  await ended;
  await gateway.channel.close();
  expect(await gateway.spent()).toBe(7 * 10 + 100 * 100);
});

test("a request that is cut before any reply is charged its reservation, as is a reply without usage", async () => {
  const upstream = await startUpstream((response, _request, count) => count === 1 && json({})(response));
  const reserved = (JSON.stringify(message()).length + 128) * 12 + 100 * 100;
  const gateway = await startGateway({ upstream });
  await gateway.send("/v1/messages", message());
  expect(await gateway.spent()).toBe(reserved);
  gateway.send("/v1/messages", message()).catch(() => {});
  await once(upstream.server, "request");
  await gateway.channel.close();
  expect(await gateway.spent()).toBe(2 * reserved);
});

test("the last event reaches the agent only once it is paid for", async () => {
  const order = [];
  const budget = {
    reserve: (...args) => services.ledger.reserve(...args),
    settle: (...args) => services.ledger.settle(...args).then(() => order.push("settled")),
  };
  const upstream = await startUpstream(stream([{ response: { usage: responses } }]));
  const gateway = await startGateway({ upstream, budget });
  for await (const _chunk of await gateway.open("/v1/responses", { model: "m" })) order.push("event");
  expect(order).toEqual(["settled", "event"]);
});

test("the reply that reaches contextTokens passes, and the next request ends the pass", async () => {
  const upstream = await startUpstream(json({ usage: { ...cached, output_tokens: 4 } }));
  const gateway = await startGateway({ upstream, contextTokens: 32 });
  expect((await gateway.send("/v1/messages", message())).status).toBe(200);
  expect(gateway.halts()).toEqual([]);
  expect((await gateway.send("/v1/messages", message())).status).toBe(400);
  expect(gateway.halts()).toEqual([{ kind: "context" }]);
  expect(upstream.requests).toHaveLength(1);
  expect((await gateway.channel.close()).peakContextTokens).toBe(32);
});
