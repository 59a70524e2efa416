import { Provider } from "@loopyard/core";
import { keyVariable, urlVariable } from "./upstreams.ts";

/** Lays `given` over `held`. A provider's key and base URL go together, so a key never reaches another's URL. */
export function mergeSecrets<Value extends string | undefined>(
  held: Record<string, Value>,
  given: Record<string, Value>,
): Record<string, Value> {
  const replaced = Provider.options
    .map((provider) => [keyVariable(provider), urlVariable(provider)])
    .filter((pair) => pair.some((name) => given[name]))
    .flat();
  return { ...Object.fromEntries(Object.entries(held).filter(([name]) => !replaced.includes(name))), ...given };
}
