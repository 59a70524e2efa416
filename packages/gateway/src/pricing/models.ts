import { InputError, oneLine, type Provider, type RunSpec } from "@loopyard/core";
import type { ModelPrices } from "./rates.ts";
import { tablePrices } from "./table.ts";

/** The manifest's price, or else the table's. Throws an InputError that says which lines to add. */
export function pricesOf(provider: Provider, model: string, prices: RunSpec["prices"]): ModelPrices {
  const own = Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (own) {
    const { input, output, cacheRead = input, cacheWrite = input } = own;
    return {
      ratesAt: () => ({ input, output, cacheRead, cacheWrite, cacheWriteHour: Math.max(cacheWrite, 2 * input) }),
    };
  }
  const listed = tablePrices(provider, model);
  if (listed) return listed;
  const name = JSON.stringify(oneLine(model));
  throw new InputError(
    `No price is known for the ${provider} model ${name}, so no budget could hold it. ` +
      "Check the name, or add its price to the manifest, in dollars for a million tokens (0 for a local model):\n" +
      `prices:\n  ${name}: { input: 3, output: 15 }`,
  );
}

export function refuseUnknownModel(provider: Provider, model: string, prices: RunSpec["prices"]): void {
  pricesOf(provider, model, prices);
}

/** The price table has no output limits, so these stay at or below what each family takes. The first match counts. */
const OUTPUT_LIMITS: [RegExp, number][] = [
  [/^(gpt-3|gpt-4(-|$)|gpt-4o-2024-05-13|claude-(2|3-(haiku|sonnet|opus)))/, 4096],
  [/^(claude-3|gemini-(1|2\.0)|gemini-.*-image)/, 8192],
  [/^(gpt-4o|gpt-4\.5|chatgpt|gpt-.*chat)/, 16_384],
  [/^(gpt-\d|o\d|codex|claude-|gemini-\d)/, 32_000],
];

/** The output limit for a request that has none. */
export function defaultOutputLimit(model: string): number {
  return OUTPUT_LIMITS.find(([family]) => family.test(model))?.[1] ?? 8192;
}
