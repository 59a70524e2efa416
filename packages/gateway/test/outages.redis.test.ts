import { once } from "node:events";
import { expect, test } from "vitest";
import { events, json, message, PATIENCE, startGateway, startStream, startUpstream, usage, useRedis } from "./rig.ts";

useRedis();

const provider = "anthropic";
const START = events([{ type: "message_start", message: { usage: { input_tokens: 1, output_tokens: 1 } } }]);
const causeOf = (gateway) => gateway.health.contacts()[0].failure?.cause;

test("a held request gets one last try when the outage is overdue, and then ends its pass", async () => {
  const upstream = await startUpstream(json({}, 529));
  const gateway = await startGateway({ upstream });
  const answer = gateway.send("/v1/messages", message());
  await gateway.next("waiting");
  gateway.health.advise([{ provider, overdue: true }]);
  expect((await answer).status).toBe(400);
  expect(upstream.requests).toHaveLength(2);
  expect(gateway.halts()).toMatchObject([{ kind: "delay", message: "anthropic is unavailable (HTTP 529)." }]);
});

test("a wait that was asked of another pass holds this one's requests too", async () => {
  const times = [];
  const upstream = await startUpstream((response) => usage(1, times.push(Date.now()))(response));
  const gateway = await startGateway({ upstream });
  const ask = (ms: number) => {
    const until = Date.now() + ms;
    gateway.health.advise([{ provider, overdue: false, asked: { until, message: "Later." } }]);
    return until;
  };
  const soon = ask(400);
  expect((await gateway.send("/v1/messages", message())).status).toBe(200);
  expect(times[0]).toBeGreaterThanOrEqual(soon);
  const until = ask(3600_000);
  await gateway.send("/v1/messages", message());
  expect(gateway.halts()).toEqual([{ kind: "delay", provider, until, message: "Later.", asked: true }]);
  expect(times).toHaveLength(1);
});

test.each([
  ["before its headers", () => {}],
  ["in its stream", (response) => startStream(response).write(START)],
])("a reply that hangs %s stops the pass's clocks, and is cut in the end", async (_where, reply) => {
  const upstream = await startUpstream(reply);
  const gateway = await startGateway({ upstream, patience: { ...PATIENCE, suspectMs: 200, cutMs: 600 } });
  await gateway.send("/v1/messages", message()).catch(() => {});
  expect(gateway.seen("waiting")).toMatchObject([
    { provider, cause: expect.stringContaining("left a request waiting") },
  ]);
  expect(gateway.halts()).toMatchObject([{ kind: "delay", provider }]);
  expect(upstream.requests).toHaveLength(1);
});

test("a slow reply that does come ends the outage", async () => {
  const upstream = await startUpstream(() => {});
  const asked = once(upstream.server, "request");
  const gateway = await startGateway({ upstream, patience: { ...PATIENCE, suspectMs: 200 } });
  const answer = gateway.send("/v1/messages", message());
  await gateway.next("waiting");
  expect(causeOf(gateway)).toContain("left a request waiting");
  usage(1, 1)((await asked)[1]);
  expect((await answer).status).toBe(200);
  expect([causeOf(gateway), gateway.channel.lastFailure()]).toEqual([undefined, undefined]);
  expect(gateway.seen("resumed")).toHaveLength(1);
});

test.each([
  ["is reset", (response) => startStream(response).write(START, () => response.destroy())],
  ["ends early", (response) => startStream(response).end(START)],
])("a stream that %s is the provider's failure, whether the agent gives up or tries on", async (_how, reply) => {
  const gateway = await startGateway({ upstream: await startUpstream(reply) });
  const send = () => gateway.send("/v1/messages", message()).catch(() => {});
  const delay = { kind: "delay", provider, message: "anthropic broke off its reply." };
  await send();
  expect([gateway.channel.lastFailure(), gateway.halts()]).toMatchObject([delay, []]);
  await send();
  await send();
  expect(gateway.halts()).toMatchObject([delay]);
});

test("an agent that hangs up on a healthy stream blames no provider", async () => {
  const upstream = await startUpstream((response) => startStream(response).write(START));
  const closed = once(upstream.server, "request").then(([, response]) => once(response, "close"));
  const gateway = await startGateway({ upstream });
  const reply = await gateway.open("/v1/messages", message());
  await once(reply, "data");
  expect(gateway.health.contacts()).toEqual([{ provider, answering: true }]);
  reply.destroy();
  await closed;
  await gateway.channel.close();
  expect(gateway.channel.lastFailure()).toBeUndefined();
});

test("a request that finds no room in the budget is not held for ever", async () => {
  const budget = { reserve: async () => ({ kind: "contended" }) };
  const upstream = await startUpstream(usage(1, 1));
  const gateway = await startGateway({ upstream, budget, patience: { ...PATIENCE, roomMs: 300 } });
  await gateway.send("/v1/messages", message());
  expect(gateway.halts()).toMatchObject([{ kind: "delay", message: expect.stringContaining("no room") }]);
  expect(upstream.requests).toEqual([]);
});
