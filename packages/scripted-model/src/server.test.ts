import { describe, expect, test } from "vitest";
import { startScriptedModel } from "./server.ts";

const messages = [{ role: "user", content: "Hello" }];
const apis = {
  messages: (stream) => ["/v1/messages", { model: "m", stream, max_tokens: 5, messages }],
  responses: (stream) => ["/v1/responses", { model: "m", stream, max_output_tokens: 5, input: "Hello" }],
  chat: (stream) => [
    "/v1/chat/completions",
    { model: "m", stream, max_tokens: 5, messages, stream_options: { include_usage: true } },
  ],
  gemini: (stream) => [
    `/v1beta/models/m:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
    { contents: [{ parts: [{ text: "Hello" }] }], generationConfig: { maxOutputTokens: 5 } },
  ],
};

describe.each(Object.entries(apis))("%s", (_, api) => {
  function ask(model, stream, key = "right") {
    const [path, body] = api(stream);
    const headers = { authorization: `Bearer ${key}`, "x-goog-api-key": key };
    return fetch(model.url + path, { method: "POST", headers, body: JSON.stringify(body) });
  }

  test.each([true, false])("a reply stops at the output limit, and its usage says so (stream: %s)", async (stream) => {
    await using model = await startScriptedModel({ key: "right", script: async () => ({ text: "word ".repeat(50) }) });
    const reply = await (await ask(model, stream)).text();
    expect(reply).toContain('"word word word word "');
    expect(reply).toMatch(/"(output_tokens|completion_tokens|candidatesTokenCount)":5\b/);
    expect(model.requests).toMatchObject([{ model: "m", prompt: "Hello", turn: 1 }]);
  });

  test("a wrong key never reaches the script", async () => {
    await using model = await startScriptedModel({ key: "right", script: () => ({ text: "Hi" }) });
    expect((await ask(model, false, "wrong")).status).toBe(401);
    expect(model.requests).toEqual([]);
  });

  test("a script can refuse a request, then cut a stream short", async () => {
    const replies = [
      { status: 429, headers: { "retry-after": "7" } },
      { text: "Hi", cut: true },
    ];
    await using model = await startScriptedModel({ script: () => replies.shift() });
    const refused = await ask(model, true);
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "7"]);
    await expect((await ask(model, true)).text()).rejects.toThrow("terminated");
  });
});
