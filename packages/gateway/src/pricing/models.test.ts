import { expect, test } from "vitest";
import { pricesOf, refuseUnknownModel } from "./models.ts";

test.each([
  ["anthropic", "claude-sonnet-4-6", 3],
  ["anthropic", "claude-sonnet-4-20250514", 3],
  ["anthropic", "claude-opus-4-20250514", 15],
  ["anthropic", "claude-3-5-haiku-20241022", 0.8],
  ["anthropic", "claude-sonnet-5-6", 2],
  ["openai", "gpt-6.2-sol", 2],
  ["openai", "gpt-5-codex", 1.25],
  ["openai", "gpt-4o-2024-08-06", 2.5],
  ["gemini", "gemini-2.5-pro-preview-06-05", 1.25],
  ["gemini", "gemini-3.1-pro-preview-customtools", 2],
])("%s's %s is in the table", (provider, model, input) => {
  expect(pricesOf(provider, model, {}).ratesAt(0).input).toBe(input);
});

test.each([
  ["anthropic", "claude-opus-5-9"],
  ["anthropic", "claude-sonnet-4-5-ultra"],
  ["anthropic", "constructor"],
  ["openai", "gpt-5-mini-max"],
  ["gemini", "gemini-2.5-pro-imaginary"],
])("%s's %s is refused with the lines to add", (provider, model) => {
  expect(() => refuseUnknownModel(provider, model, {})).toThrow(`prices:\n  "${model}": { input:`);
});

test("the manifest outranks the table, and zero is a price", () => {
  const rates = pricesOf("openai", "gpt-5", { "gpt-5": { input: 0, output: 0 } }).ratesAt(0);
  expect(Object.values(rates)).toEqual([0, 0, 0, 0, 0]);
});

test("a recent model of OpenAI's is dearer past 272,000 tokens", () => {
  const { ratesAt } = pricesOf("openai", "gpt-6.3-astra", {});
  expect([ratesAt(272_000), ratesAt(272_001)]).toMatchObject([
    { input: 8, output: 40 },
    { input: 16, cacheRead: 0.8, output: 60 },
  ]);
});

test("a router's name for a model is refused with OpenRouter's price, to paste", () => {
  expect(() => refuseUnknownModel("openai", "openai/gpt-6.1-sol", {})).toThrow(
    'prices:\n  "openai/gpt-6.1-sol": { input: 2, output: 10, cacheRead: ',
  );
});
