import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { expect, test } from "vitest";
import { message, services, startGateway, startUpstream, usage, useRedis } from "./rig.ts";

useRedis();

test("16 loops that race for the last dollar never pass it", async () => {
  const upstream = await startUpstream(usage(100, 1000));
  const runId = randomUUID();
  const gateways = await Promise.all(
    Array.from({ length: 16 }, () => startGateway({ upstream, runId, caps: { runUsd: 1 } })),
  );
  await Promise.all(
    gateways.map(async (gateway) => {
      while ((await gateway.send("/v1/messages", message({ max_tokens: 1000 }))).status === 200);
    }),
  );
  expect(upstream.requests).toHaveLength(9);
  expect(await gateways[0].spent()).toBe(9 * 101_000);
  for (const gateway of gateways) expect(gateway.halts()).toMatchObject([{ kind: "budget", scope: "run" }]);
  expect(gateways.some((gateway) => gateway.seen("waiting").length > 0)).toBe(true);
});

test("a request that waits behind its own pass's does not stop that pass's clocks", async () => {
  const upstream = await startUpstream(() => {});
  const answers = [];
  const budget = {
    reserve: (...args) => services.ledger.reserve(...args).then((answer) => answers[answers.push(answer) - 1]),
    settle: (...args) => services.ledger.settle(...args),
  };
  const gateway = await startGateway({ upstream, budget, caps: { poolUsd: 0.015 } });
  for (const _ of [1, 2]) gateway.send("/v1/messages", message()).catch(() => {});
  await expect
    .poll(() => answers.filter(({ kind }) => kind === "contended").length, { timeout: 60_000 })
    .toBeGreaterThan(2);
  expect(gateway.seen("waiting")).toEqual([]);
});

test("a limit that does not fit is lowered, with the thinking budget inside it", async () => {
  const upstream = await startUpstream(usage(1, 1));
  const gateway = await startGateway({ upstream, caps: { passUsd: 0.5 } });
  await gateway.send(
    "/v1/messages",
    message({ max_tokens: 32_000, thinking: { type: "enabled", budget_tokens: 31_999 } }),
  );
  expect(upstream.requests[0].body).toMatchObject({ max_tokens: 4972, thinking: { budget_tokens: 2486 } });
});

test("with too little left for a useful reply, the agent is told the sums and not to retry", async () => {
  const upstream = await startUpstream(usage(1, 1));
  const gateway = await startGateway({ upstream, caps: { poolUsd: 0.05 } });
  const reply = await gateway.send("/v1/messages", message({ max_tokens: 32_000 }));
  expect(reply).toMatchObject({ status: 400, headers: { "x-should-retry": "false" } });
  expect(reply.text).toContain("needs up to $0.10, and $0.05 is left");
  expect(upstream.requests).toEqual([]);
});

test.each([
  ["/v1/responses", { model: "gpt-5" }, { max_output_tokens: 128_000 }],
  ["/v1/chat/completions", { model: "gpt-4o" }, { max_completion_tokens: 16_384 }],
  [
    "/v1/chat/completions",
    { model: "free", stream: true },
    { max_tokens: 128_000, stream_options: { include_usage: true } },
  ],
  ["/v1beta/models/gemini-2.0-flash:generateContent", {}, { generationConfig: { maxOutputTokens: 8192 } }],
])("a request to %s with no output limit is given one", async (path, body, expected) => {
  const upstream = await startUpstream(usage(1, 1));
  await (await startGateway({ upstream })).send(path, body);
  expect(upstream.requests[0].body).toMatchObject(expected);
});

test("once the hour's tokens are used up, the loop is delayed until they come back", async () => {
  const upstream = await startUpstream(usage(900, 50));
  const gateway = await startGateway({ upstream, caps: { tokensPerHour: 1000 } });
  await gateway.send("/v1/messages", message());
  await gateway.send("/v1/messages", message());
  expect(gateway.halts()).toMatchObject([{ kind: "delay" }]);
  expect(gateway.halts()[0].until).toBeGreaterThan(Date.now() + 59 * 60_000);
  expect(upstream.requests).toHaveLength(1);
});

test("near its cap, a conversation reserves what the provider counted of its past, unless a setting changed", async () => {
  const upstream = await startUpstream(usage(10_000, 100));
  const gateway = await startGateway({ upstream, caps: { poolUsd: 0.55 } });
  const messages = [{ role: "user", content: "word".repeat(10_000) }];
  for (const content of ["one", "two", "three"]) {
    messages.push({ role: "user", content });
    expect((await gateway.send("/v1/messages", message({ messages }))).status).toBe(200);
  }
  const changed = await gateway.send("/v1/messages", message({ messages, thinking: { type: "adaptive" } }));
  expect(changed.text).toContain("needs up to $0.49, and $0.22 is left");
});

test("a pass's budget that covers no request at all stops the loop", async () => {
  const gateway = await startGateway({ upstream: await startUpstream(usage(1, 1)), caps: { passUsd: 0.001 } });
  await gateway.send("/v1/messages", message());
  expect(gateway.halts()).toMatchObject([{ scope: "loop", message: expect.stringContaining("passBudgetUsd") }]);
});

test("while Redis is away nothing is forwarded, and then the request goes on", async () => {
  const upstream = await startUpstream(usage(1, 1));
  const gateway = await startGateway({ upstream });
  await services.redis.kill();
  const reply = gateway.send("/v1/messages", message());
  await gateway.next("waiting");
  expect(upstream.requests).toEqual([]);
  await Promise.all([once(upstream.server, "request"), services.redis.restart()]);
  expect((await reply).status).toBe(200);
  expect(gateway.seen("resumed")).toHaveLength(1);
  expect(await gateway.spent()).toBe(110);
});
