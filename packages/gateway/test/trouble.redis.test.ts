import { once } from "node:events";
import { expect, test } from "vitest";
import { events, json, KEY, message, startGateway, startStream, startUpstream, usage, useRedis } from "./rig.ts";

useRedis();

const LOW =
  "Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.";
const GEMINI = "/v1beta/models/m:generateContent";
const invalid = (text) => json({ error: { type: "invalid_request_error", message: text } }, 400);
const streamed =
  (...list) =>
  (response) =>
    startStream(response).end(events(list));

test("a short outage is ridden out in place, and only the reply is charged", async () => {
  const replies = [
    json({}, 429, { "retry-after-ms": "5" }),
    json({}, 529, { "retry-after": "0" }),
    (response) => response.destroy(),
    usage(1, 1),
  ];
  const gateway = await startGateway({ upstream: await startUpstream((response) => replies.shift()(response)) });
  expect((await gateway.send("/v1/messages", message())).status).toBe(200);
  expect(gateway.seen("waiting").map((event) => event.provider)).toEqual(["anthropic", "anthropic", "anthropic"]);
  expect(gateway.seen("resumed")).toHaveLength(1);
  expect(await gateway.spent()).toBe(110);
});

test("a long rate limit delays the loop until the date that the provider gave", async () => {
  const date = new Date(Date.now() + 3600_000).toUTCString();
  const gateway = await startGateway({ upstream: await startUpstream(json({}, 429, { "retry-after": date })) });
  expect((await gateway.send("/v1/responses", message())).status).toBe(400);
  expect(gateway.halts()).toMatchObject([{ kind: "delay", provider: "openai" }]);
  expect(gateway.halts()[0].until).toBeCloseTo(Date.parse(date), -3);
  expect(await gateway.spent()).toBe(0);
});

const quota = (quotaId, retryDelay) => ({ error: { details: [{ violations: [{ quotaId }] }, { retryDelay }] } });

test.each([
  [90.5, quota("GenerateRequestsPerMinutePerProjectPerModel", "90.5s"), {}],
  [3600, quota("GenerateRequestsPerDayPerProjectPerModel", "22s"), { "retry-after": "1" }],
  [7200, quota("GenerateRequestsPerDayPerProjectPerModel", "7200s"), {}],
  [999_999, quota("GenerateRequestsPerMinutePerProjectPerModel", "999999s"), {}],
])("Gemini's error delays the loop by %s s", async (seconds, body, headers) => {
  const gateway = await startGateway({ upstream: await startUpstream(json(body, 429, headers)) });
  const before = Date.now();
  await gateway.send(GEMINI, message());
  expect(gateway.halts()).toMatchObject([{ kind: "delay", provider: "gemini" }]);
  const start = gateway.halts()[0].until - seconds * 1000;
  expect(start).toBeGreaterThanOrEqual(before);
  expect(start).toBeLessThanOrEqual(Date.now());
});

test("a refused connection costs nothing", async () => {
  const upstream = await startUpstream(usage(1, 1));
  await once(upstream.server.close(), "close");
  const gateway = await startGateway({ upstream });
  gateway.send("/v1/messages", message()).catch(() => {});
  await gateway.next("waiting");
  expect((await gateway.channel.close()).spendUsd).toBe(0);
});

test.each([
  ["401", "/v1/messages", json({}, 401)],
  ["402", "/v1/messages", json({}, 402)],
  ["403", "/v1/responses", json({}, 403)],
  ["insufficient_quota", "/v1/responses", json({ error: { code: "insufficient_quota" } }, 429)],
  [
    "API_KEY_INVALID",
    "/v1beta/models/m:generateContent",
    json([{ error: { details: [{ reason: "API_KEY_INVALID" }] } }], 400),
  ],
  ["billing_error", "/v1/messages", json({ error: { type: "billing_error" } }, 400)],
  ["a spending limit", "/v1/messages", invalid("You have reached your specified workspace API usage limits.")],
  ["a tier's cap", "/v1/messages", json({ error: { details: { error_code: "enforced_spend_limit_reached" } } }, 429)],
  [
    "used-up prepayment",
    "/v1beta/models/m:generateContent",
    json({ error: { message: "Your prepayment credits are depleted." } }, 429),
  ],
  ["an error event", "/v1/responses", streamed({ type: "error", error: { type: "insufficient_quota" } })],
  ["a flat error event", "/v1/responses", streamed({ code: "insufficient_quota", type: "error" })],
  ["a low balance", "/v1/messages", invalid(LOW)],
  ...[
    ["contract_spend_limit_reached", 429],
    ["claude_code_key_creator_not_member", 400],
    ["claude_code_version_too_old", 400],
    ["cmek_key_disabled", 400],
    ["cmek_key_network_blocked", 400],
    ["cmek_not_approved", 400],
    ["inference_geo_required", 400],
    ["organization_on_hold", 400],
  ].map(([error_code, status]) => [error_code, "/v1/messages", json({ error: { details: { error_code } } }, status)]),
  ...["organization_usage", "organization_spend", "project_spend", "api_key_spend"].map((limit) => [
    `the ${limit} limit`,
    "/v1/responses",
    json({ error: { code: `${limit}_limit_exceeded` } }, 429),
  ]),
  ...["project", "billing account"].map((owner) => [
    `a ${owner}'s cap`,
    GEMINI,
    json({ error: { message: `Your ${owner} has exceeded its monthly spending cap.` } }, 429),
  ]),
  ["FAILED_PRECONDITION", GEMINI, json({ error: { status: "FAILED_PRECONDITION" } }, 400)],
])("%s blames the account", async (_name, path, reply) => {
  const gateway = await startGateway({ upstream: await startUpstream(reply) });
  await gateway.send(path, message());
  expect(gateway.halts()).toMatchObject([{ kind: "account" }]);
  expect(await gateway.spent()).toBe(0);
});

const tooLarge = { code: "rate_limit_exceeded", message: `Request too large for m\n(TPM): Limit 30000. ${KEY}` };

test.each([
  ["a status", json({ error: tooLarge }, 429), 400],
  ["a stream", streamed({ type: "response.failed", response: { error: tooLarge } }), 200],
])("a request that can never fit the rate limit, as told by %s, fails by itself", async (_name, reply, status) => {
  const upstream = await startUpstream(reply);
  const gateway = await startGateway({ upstream });
  for (let tries = 0; tries < 3; tries++) {
    const answer = await gateway.send("/v1/responses", message());
    expect(answer).toMatchObject({ status, text: expect.stringContaining("Limit 30000. [redacted]") });
  }
  expect(gateway.halts()).toEqual([]);
  expect(upstream.requests).toHaveLength(3);
  expect(await gateway.spent()).toBe(0);
});

test("the words for a bad key are not repeated, since they may show a part of it", async () => {
  const error = { code: "invalid_api_key", message: "Incorrect API key provided: sk-can***6789." };
  const gateway = await startGateway({ upstream: await startUpstream(json({ error }, 401)) });
  const { text } = await gateway.send("/v1/responses", message());
  expect(text).toContain("LOOPYARD_OPENAI_API_KEY");
  expect(text).not.toContain("6789");
});

test("a rate limit inside a stream is free, and delays the loop when it persists", async () => {
  const failed = { type: "response.failed", response: { usage: null, error: { code: "rate_limit_exceeded" } } };
  const gateway = await startGateway({ upstream: await startUpstream(streamed(failed)) });
  for (const halts of [[], [], [{ kind: "delay", provider: "openai" }]]) {
    expect((await gateway.send("/v1/responses", message())).text).toContain("rate_limit_exceeded");
    expect(gateway.halts()).toMatchObject(halts);
  }
  expect(await gateway.spent()).toBe(0);
});

test.each([
  ["/v1/responses", { type: "error", code: "server_error", message: "Sorry." }],
  ["/v1/messages", { type: "error", error: { type: "timeout_error" } }],
])("streams of %s that keep ending with %j delay the loop", async (path, event) => {
  const gateway = await startGateway({ upstream: await startUpstream(streamed(event)) });
  for (const halts of [[], [], [{ kind: "delay" }]]) {
    await gateway.send(path, message());
    expect(gateway.halts()).toMatchObject(halts);
  }
});

test("code that a model wrote is not the code of an error", async () => {
  const written = { type: "response.code_interpreter_call_code.done", code: "insufficient_quota" };
  const gateway = await startGateway({
    upstream: await startUpstream(streamed(written, { type: "error", code: null })),
  });
  expect((await gateway.send("/v1/responses", message())).status).toBe(200);
  expect(gateway.halts()).toEqual([]);
});

test("an error that only echoes the agent's words is passed on and pauses nothing", async () => {
  const gateway = await startGateway({
    upstream: await startUpstream(invalid(`${LOW}: Extra inputs are not permitted`)),
  });
  expect((await gateway.send("/v1/messages", message({ [LOW]: 1 }))).text).toContain("Extra inputs");
  expect(gateway.halts()).toEqual([]);
  expect(await gateway.spent()).toBe(0);
});

test("a provider with no key is refused with the variable to set, and the pass goes on", async () => {
  const gateway = await startGateway();
  expect((await gateway.send("/v1/responses", message())).text).toContain("LOOPYARD_OPENAI_API_KEY");
  expect(gateway.halts()).toEqual([]);
});
