import type { Provider } from "@loopyard/core";
import type { ModelPrices } from "./rates.ts";

type Row = [input: number, cacheRead: number, cacheWrite: number, output: number];

/** Models that the pinned CLIs offer and genai-prices does not list yet. docs/budgets.md gives the sources. */
const RECENT: Record<Provider, Record<string, Row>> = {
  anthropic: {
    "claude-sonnet-5-6": [2, 0.1, 2.5, 10],
    "claude-opus-5-6": [4, 0.2, 5, 20],
  },
  openai: {
    "gpt-6.1-terra": [1, 0.05, 1.25, 5],
    "gpt-6.2-sol": [2, 0.1, 2.5, 10],
    "gpt-6.2-astra": [8, 0.4, 10, 40],
    "gpt-6.3-astra": [8, 0.4, 10, 40],
  },
  gemini: {},
};

/** Past this many input tokens, OpenAI bills the whole request's input twice and its output one and a half times. */
const OPENAI_LONG_CONTEXT = 272_000;

export function recentPrices(provider: Provider, model: string): ModelPrices | undefined {
  const row = Object.hasOwn(RECENT[provider], model) ? RECENT[provider][model] : undefined;
  if (!row) return undefined;
  const [input, cacheRead, cacheWrite, output] = row;
  return {
    contextWindow: provider === "openai" ? 1_050_000 : 1_000_000,
    ratesAt(inputTokens) {
      const isLong = provider === "openai" && inputTokens > OPENAI_LONG_CONTEXT;
      const factor = isLong ? 2 : 1;
      return {
        input: input * factor,
        cacheRead: cacheRead * factor,
        cacheWrite: cacheWrite * factor,
        cacheWriteHour: 2 * input * factor,
        output: output * (isLong ? 1.5 : 1),
      };
    },
  };
}
