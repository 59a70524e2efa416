import { InputError, oneLine, type Provider, type RunSpec } from "@loopyard/core";
import type { ModelPrices } from "./rates.ts";
import { recentPrices } from "./recent.ts";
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
  const listed = tablePrices(provider, model) ?? recentPrices(provider, model);
  if (listed) return listed;
  const name = JSON.stringify(oneLine(model));
  const { advice, price } = suggestion(model);
  throw new InputError(
    `No price is known for the ${provider} model ${name}, so no budget could hold it. ` +
      `Check the name, or add these lines to the manifest. ${advice}\nprices:\n  ${name}: ${price}`,
  );
}

/** A name such as `vendor/model` may be any router's, so OpenRouter's price is offered and never assumed. */
function suggestion(model: string): { advice: string; price: string } {
  const rates = model.includes("/") ? tablePrices("openrouter", model)?.ratesAt(0) : undefined;
  if (!rates) {
    const advice = "Put in the model's own price, in dollars for a million tokens (0 for a local model):";
    return { advice, price: "{ input: 3, output: 15 }" };
  }
  const { input, output, cacheRead, cacheWrite } = rates;
  return {
    advice: "They hold OpenRouter's price, in dollars for a million tokens; check it against your provider's:",
    price: `{ input: ${input}, output: ${output}, cacheRead: ${cacheRead}, cacheWrite: ${cacheWrite} }`,
  };
}

export function refuseUnknownModel(provider: Provider, model: string, prices: RunSpec["prices"]): void {
  pricesOf(provider, model, prices);
}
