import { expect, test } from "vitest";
import { mergeSecrets } from "./merge-secrets.ts";
import { upstreamUrls } from "./upstream-urls.ts";
import { secretsOf, upstreamsFrom } from "./upstreams.ts";

const ROUTES = { anthropic: "/v1/messages", openai: "/v1/responses", gemini: "/v1beta/models/m:countTokens" };

test.each([
  ["openai", "/v1/", ["/v1/responses"]],
  ["openai", "/api/paas/v4", ["/api/paas/v4/responses", "/api/paas/v4/v1/responses"]],
  ["openai", "/v1beta/openai/", ["/v1beta/openai/responses", "/v1beta/openai/v1/responses"]],
  ["openai", "", ["/v1/responses", "/responses"]],
  ["openai", "/openai", ["/openai/v1/responses", "/openai/responses"]],
  ["anthropic", "/api/v1", ["/api/v1/messages"]],
  ["anthropic", "/v4", ["/v4/messages", "/v4/v1/messages"]],
  ["anthropic", "/v1/acme/anthropic", ["/v1/acme/anthropic/v1/messages", "/v1/acme/anthropic/messages"]],
  ["gemini", "/v1", ["/v1beta/models/m:countTokens", "/v1/models/m:countTokens"]],
])("%s's route under %j", (provider, base, paths) => {
  const urls = upstreamUrls(provider, `https://example.com${base}?api-version=7`, ROUTES[provider]);
  expect(urls.map(String)).toEqual(paths.map((path) => `https://example.com${path}?api-version=7`));
});

test("headers are read as people write them, and their values are secrets", () => {
  const LOOPYARD_OPENAI_HEADERS = "\uFEFFAuthorization: Bearer a:b\r\n\r\n X-Team :blue\\nX-Title: My project\n";
  const { openai } = upstreamsFrom({ LOOPYARD_OPENAI_API_KEY: "key", LOOPYARD_OPENAI_HEADERS });
  expect(openai.headers).toEqual({ authorization: "Bearer a:b", "x-team": "blue", "x-title": "My project" });
  expect(secretsOf(openai)).toEqual(["key", "a:b"]);
  expect(upstreamsFrom({ LOOPYARD_OPENAI_HEADERS })).toEqual({});
});

test.each([
  ["X-A: 1\nhunter2", 'Header 2 of LOOPYARD_OPENAI_HEADERS must look like "Name: value".'],
  ["X-A:", 'Header 1 of LOOPYARD_OPENAI_HEADERS must look like "Name: value".'],
  ["Content-Length: 1", "LOOPYARD_OPENAI_HEADERS cannot set Content-Length, which the gateway sets itself."],
])("the headers %j are refused, unquoted", (LOOPYARD_OPENAI_HEADERS, message) => {
  expect(() => upstreamsFrom({ LOOPYARD_OPENAI_HEADERS })).toThrow(expect.objectContaining({ message }));
});

test.each([
  ["x-environment", "production", false],
  ["anthropic-version", "2023-06-01", false],
  ["x-team-key", "swordfish", true],
  ["x-team", "blue-7f3a91", true],
  ["x-team", "qwhdkzuebfmxlapsoeir", true],
])("whether %s: %s is masked in replies", (name, value, isMasked) => {
  expect(secretsOf({ baseUrl: "", key: "", headers: { [name]: value } }).includes(value)).toBe(isMasked);
});

test("a header never goes to a base URL that was not set with it", () => {
  const held = { LOOPYARD_OPENAI_BASE_URL: "https://a.example.com", LOOPYARD_OPENAI_HEADERS: "X-Key: a" };
  const elsewhere = { LOOPYARD_OPENAI_BASE_URL: "https://b.example.com" };
  expect(mergeSecrets<string>(held, elsewhere)).toEqual(elsewhere);
  expect(mergeSecrets<string>(held, { LOOPYARD_OPENAI_HEADERS: "X-Key: b" })).toEqual(held);
});
