import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { upstreamsFrom } from "../src/index.ts";
import { json, message, startGateway, startUpstream, usage, useRedis } from "./rig.ts";

useRedis();

test("a free local model with no key, a header, a bare base URL and no usage is served at no cost", async () => {
  const upstream = await startUpstream((response, { url, headers }) =>
    url === "/llm/chat/completions" ? json({ echo: headers["x-team-key"] })(response) : json({}, 404)(response),
  );
  const upstreams = upstreamsFrom({
    LOOPYARD_OPENAI_BASE_URL: `${upstream.url}/llm`,
    LOOPYARD_OPENAI_HEADERS: "X-Team-Key: Bearer header-canary",
  });
  const model = "hf.example.com/acme/coder:30b";
  const prices = { [model]: { input: 0, output: 0 } };
  const gateway = await startGateway({ upstreams, prices, caps: { poolUsd: 0.001 } });

  for (const _ of [1, 2, 3, 4]) {
    const reply = await gateway.send("/v1/chat/completions", message({ model }));
    expect(reply).toMatchObject({ status: 200, text: '{"echo":"Bearer [redacted]"}' });
  }

  const paths = upstream.requests.map(({ url }) => url);
  expect(paths).toEqual(["/llm/v1/chat/completions", ...Array(4).fill("/llm/chat/completions")]);
  expect(upstream.requests[1].headers.authorization).toBeUndefined();
  expect(upstream.requests[1].body.model).toBe(model);
  expect([await gateway.spent(), gateway.halts()]).toEqual([0, []]);
});

test("a request with no output limit gets the highest that its server takes, and a refusal is free", async () => {
  const tooHigh = json({ error: { message: "max_output_tokens is too large" } }, 400);
  const upstream = await startUpstream((response, { body }) =>
    (body.max_output_tokens > 40_000 ? tooHigh : usage(10, 1))(response),
  );
  const gateway = await startGateway({ upstream });

  for (const _ of [1, 2]) expect((await gateway.send("/v1/responses", { model: "m" })).status).toBe(200);
  expect((await gateway.send("/v1/responses", { model: "m", max_output_tokens: 50_000 })).status).toBe(400);

  const limits = upstream.requests.map(({ body }) => body.max_output_tokens);
  expect(limits).toEqual([128_000, 64_000, 32_000, 32_000, 50_000]);
  expect(await gateway.spent()).toBe(400);
});

test("a high limit is lowered, not waited for, when the hour's tokens are short", async () => {
  const upstream = await startUpstream(usage(100_000, 1));
  const gateway = await startGateway({ upstream, caps: { tokensPerHour: 150_000 } });

  for (const _ of [1, 2]) await gateway.send("/v1/messages", message({ max_tokens: 128_000 }));

  expect(upstream.requests.map(({ body }) => body.max_tokens)).toEqual([128_000, 32_000]);
});

test("a base URL with a version in it works behind an API gateway that forbids unknown paths", async () => {
  const upstream = await startUpstream((response, { url }) =>
    (url === "/v2/llm/v1/responses" ? usage(10, 1) : json({}, 403))(response),
  );
  const gateway = await startGateway({ upstream: { url: `${upstream.url}/v2/llm` } });

  expect((await gateway.send("/v1/responses", { model: "m" })).status).toBe(200);
  expect([await gateway.spent(), gateway.halts()]).toEqual([200, []]);
});

test.each([
  ["the run's budget", { runUsd: 12 }, 4, 29_000],
  ["the hour's tokens", { tokensPerHour: 120_000 }, 4, 29_000],
  ["a budget that others hold", { runUsd: 24.2 }, 1, 16_384],
])("requests with high limits share %s without taking turns", async (_, caps, loopsAtOnce, least) => {
  // No reply comes until all four requests have been sent on.
  const held = [];
  const upstream = await startUpstream((response) => {
    if (held.push(response) === 4) held.forEach(usage(1, 1));
  });
  const runId = randomUUID();
  const gateways = await Promise.all([1, 2, 3, 4].map(() => startGateway({ upstream, caps, runId, loopsAtOnce })));

  await Promise.all(gateways.map((gateway) => gateway.send("/v1/messages", message({ max_tokens: 128_000 }))));

  expect(Math.min(...upstream.requests.map(({ body }) => body.max_tokens))).toBeGreaterThanOrEqual(least);
});

test("OpenAI's 12-hour cache, which the meter has no price for, becomes the default one", async () => {
  const upstream = await startUpstream(usage(1, 1));
  const gateway = await startGateway({ upstream });
  const part = { type: "input_text", text: "a", prompt_cache_breakpoint: { mode: "explicit", ttl: "12h" } };
  const input = [{ role: "user", content: [part] }];

  await gateway.send("/v1/responses", { model: "m", input, prompt_cache_options: { ttl: "12h" } });

  expect(JSON.stringify(upstream.requests[0].body)).toMatch(/^(?!.*12h).*explicit/);
});
