import { expect, test } from "vitest";
import { json, KEY, message, startGateway, startUpstream, usage, useRedis } from "./rig.ts";

useRedis();

const GEMINI = "/v1beta/models/m:generateContent";
const CHAT = "/v1/chat/completions";
const said = (part) => [{ role: "user", content: [part] }];
const url = "https://example.com/a.png";

test.each(["/proxy", "/proxy/v1", "/proxy/v1/"])(
  "the real key and listed headers go to a base URL of %s",
  async (path) => {
    const upstream = await startUpstream(json({ echo: KEY }, 200, { "request-id": KEY, "set-cookie": "a=b" }));
    const gateway = await startGateway({ upstream: { url: upstream.url + path } });
    const headers = { "x-api-key": "placeholder", "anthropic-beta": "b", cookie: "c", authorization: "Bearer own" };
    const reply = await gateway.send("/v1/messages?beta=true&key=own", message(), { headers });
    const [request] = upstream.requests;
    expect(request).toMatchObject({
      url: "/proxy/v1/messages?beta=true",
      headers: { "x-api-key": KEY, "anthropic-beta": "b" },
    });
    expect(JSON.stringify(request.headers)).not.toMatch(/cookie|authorization/);
    expect(reply.text).toBe('{"echo":"[redacted]"}');
    expect(JSON.stringify(reply.headers)).not.toMatch(/canary|cookie/);
  },
);

test("nothing but the inference routes passes", async () => {
  const upstream = await startUpstream(usage(1, 1));
  const gateway = await startGateway({ upstream });
  const paths = [
    "/v1/files",
    "/v1/messages/batches",
    "/v1/x/../messages",
    "/v1/%6dessages",
    "//v1/messages",
    "/v1beta/models/..%2fm:generateContent",
  ];
  for (const path of paths) expect((await gateway.send(path, message())).status, path).toBe(404);
  expect((await gateway.send("/v1/messages", undefined, { method: "GET" })).status).toBe(404);
  expect(upstream.requests).toEqual([]);
});

test("a redirect is not followed", async () => {
  const elsewhere = await startUpstream(usage(1, 1));
  const gateway = await startGateway({ upstream: await startUpstream(json({}, 307, { location: elsewhere.url })) });
  const reply = await gateway.send("/v1/messages", message());
  expect(reply.text).toContain("redirect");
  expect(reply.headers.location).toBeUndefined();
  expect(elsewhere.requests).toEqual([]);
});

test("a body past the limit is refused, even with no length given", async () => {
  const gateway = await startGateway({ upstream: await startUpstream(usage(1, 1)) });
  const headers = { "transfer-encoding": "chunked", connection: "keep-alive" };
  expect((await gateway.send("/v1/messages", "x".repeat(33 * 1024 * 1024), { headers })).status).toBe(413);
});

test.each([
  ["/v1/messages", { tools: [{ name: "Bash" }, { type: "web_search_20250305" }], mcp_servers: [{}], speed: "fast" }],
  ["/v1/responses", { tools: [{ type: "function", name: "Bash" }, { type: "web_search" }], service_tier: "priority" }],
  [CHAT, { tools: [{ type: "function", function: { name: "Bash" } }], web_search_options: {} }],
  [GEMINI, { tools: [{ function_declarations: [{ name: "Bash" }], googleSearch: {} }, { url_context: {} }] }],
])("%s keeps the agent's tools and loses the provider's", async (path, extra) => {
  const upstream = await startUpstream(usage(1, 1));
  await (await startGateway({ upstream })).send(path, message(extra));
  const sent = JSON.stringify(upstream.requests[0].body);
  expect(sent).toContain("Bash");
  expect(sent).not.toMatch(/search|mcp|fast|priority|context/i);
});

test.each([
  ["prices:", "/v1/messages", { model: "claude-sonnet-4-5-ultra" }],
  ["whole number", "/v1/messages", { max_tokens: "9" }],
  [
    "URL",
    "/v1/messages",
    { messages: said({ type: "tool_result", content: [{ type: "image", source: { type: "url", url } }] }) },
  ],
  ["URL", "/v1/responses", { input: said({ type: "input_image", image_url: url }) }],
  ["URL", CHAT, { messages: said({ type: "image_url", image_url: { url } }) }],
  ["URL", GEMINI, { contents: { parts: { file_data: { file_uri: url } } } }],
  ["background", "/v1/responses", { background: true }],
  ["previous_response_id", "/v1/responses", { previous_response_id: "r" }],
  ["item_reference", "/v1/responses", { input: [{ id: "r" }] }],
  ["n must be 1", CHAT, { n: 2 }],
  ["candidateCount", GEMINI, { generation_config: { candidate_count: 2 } }],
  ["compaction", "/v1/messages", { compaction: { type: "summarize" } }],
  ["thread", "/v1/messages", { thread: { type: "continue", previous_message_id: "m" } }],
  ["multi_agent", "/v1/responses", { multi_agent: { enabled: true } }],
  ["reasoning.mode", "/v1/responses", { reasoning: { mode: "pro" } }],
  ["generated images", GEMINI, { generationConfig: { responseFormat: [{ text: {} }, { image: {} }] } }],
  ["Audio", GEMINI, { generation_config: { response_format: { audio: {} } } }],
  ["cachedContent", GEMINI, { cached_content: "c" }],
])("a refusal that names %s stops a request to %s", async (reason, path, extra) => {
  const upstream = await startUpstream(usage(1, 1));
  const gateway = await startGateway({ upstream });
  expect(await gateway.send(path, message(extra))).toMatchObject({
    status: 400,
    text: expect.stringContaining(reason),
  });
  expect(gateway.seen("refused-request")).toHaveLength(1);
  expect(upstream.requests).toEqual([]);
});

test.each([
  ["/v1/messages", { thread: { type: "create" }, compaction: null, resumption: { type: "enabled" } }],
  ["/v1/responses", { multi_agent: { enabled: false }, reasoning: { mode: "standard", effort: "high" } }],
  [GEMINI, { generationConfig: { responseFormat: [{ text: { mimeType: "application/json" }, image: null }] } }],
])("%s passes the settings that cost nothing more", async (path, extra) => {
  const upstream = await startUpstream(usage(1, 1));
  await (await startGateway({ upstream })).send(path, message(extra));
  expect(upstream.requests).toMatchObject([{ body: extra }]);
});

test("a screenshot is reserved by its tokens and a PDF by the whole window, whatever their bytes", async () => {
  const gateway = await startGateway({ upstream: await startUpstream(usage(1, 1)), caps: { passUsd: 0.1 } });
  const attach = (type, data) => message({ messages: said({ type, source: { type: "base64", data } }) });
  expect((await gateway.send("/v1/messages", attach("image", "A".repeat(2_000_000)))).status).toBe(200);
  expect((await gateway.send("/v1/messages", attach("document", "AAAA"))).status).toBe(400);
});

test.each([
  ["/v1/messages", { messages: said({ type: "tool_addition", tool: { type: "tool_definition", definition: {} } }) }],
  ["/v1/responses", { input: [{ type: "additional_tools", tools: [{ type: "function" }] }] }],
])("a tool within a conversation on %s is reserved with its framing", async (path, extra) => {
  const gateway = await startGateway({ upstream: await startUpstream(usage(1, 1)), caps: { passUsd: 0.03 } });
  expect((await gateway.send(path, message({ max_output_tokens: 100 }))).status).toBe(200);
  await gateway.send(path, message({ max_output_tokens: 100, ...extra }));
  expect(gateway.halts()).toMatchObject([{ kind: "budget" }]);
});

test.each([
  ["/v1/messages", { resumption: { type: "enabled", token: "t" } }],
  [GEMINI, { continuation_token: "t" }],
])("a reply that %s resumes is reserved by the whole window", async (path, extra) => {
  const upstream = await startUpstream(usage(1, 1));
  const tight = await startGateway({ upstream, caps: { passUsd: 10 } });
  expect((await tight.send(path, message())).status).toBe(200);
  await tight.send(path, message(extra));
  expect(tight.halts()).toMatchObject([{ kind: "budget" }]);
  expect((await (await startGateway({ upstream })).send(path, message(extra))).status).toBe(200);
});
