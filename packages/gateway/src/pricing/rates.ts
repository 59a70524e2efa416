import type { Cost } from "@loopyard/core";

/** Tokens of one request. The kinds do not overlap: `input` is what was neither read from a cache nor written to one. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWriteHour: number;
  output: number;
}

/** Dollars for a million tokens of each kind. */
export type Rates = Record<keyof Usage, number>;

export interface ModelPrices {
  /** A long context moves the whole request to a dearer tier. */
  ratesAt(inputTokens: number): Rates;
  contextWindow?: number;
}

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWriteHour: 0, output: 0 };
export const NO_COST: Cost = { usd: 0, tokens: 0 };

export function contextOf(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite + usage.cacheWriteHour;
}

export function costOf(usage: Usage, prices: ModelPrices): Cost {
  const rates = prices.ratesAt(contextOf(usage));
  const kinds = Object.keys(NO_USAGE) as (keyof Usage)[];
  return {
    usd: kinds.reduce((sum, kind) => sum + usage[kind] * rates[kind], 0) / 1e6,
    tokens: contextOf(usage) + usage.output,
  };
}
