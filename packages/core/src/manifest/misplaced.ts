// A key that is spelled right, but stands at the wrong level of the manifest.
import type { Path } from "./problems.ts";
import { Defaults, Settings } from "./schema.ts";

/** Keys that people write on a loop, with their real place in it. */
const NESTED: Record<string, string> = {
  ...Object.fromEntries(
    Object.keys(Defaults.shape.limits.unwrap().shape).map((key) => [key.toLowerCase(), `limits.${key}`]),
  ),
  maxpasses: "limits.passes",
  iterations: "limits.passes",
  maxiterations: "limits.passes",
  budget: "limits.budgetUsd",
  timeout: "limits.passTimeout",
  model: "agent.model",
};

const comparable = (key: string): string => key.toLowerCase().replace(/[-_]/g, "");
const isKeyOf = (shape: object, key: string): boolean => Object.keys(shape).some((each) => comparable(each) === key);

/** Advice for an unknown key at `path` of a loop or of `defaults`. */
export function misplacedInLoop(path: Path, key: string): string | undefined {
  if (path.length > 0) return undefined;
  const word = comparable(key);
  if (Object.hasOwn(NESTED, word)) return ` Did you mean "${NESTED[word]}"?`;
  return isKeyOf(Settings.shape, word) ? " It belongs at the top of the manifest." : undefined;
}

/** Advice for an unknown key at `path` of the manifest's top. */
export function misplacedAtTop(path: Path, key: string): string | undefined {
  const word = comparable(key);
  if (path.length > 0 || isKeyOf(Settings.shape, word) || word === "budget") return undefined;
  if (Object.hasOwn(NESTED, word)) return ` Did you mean "defaults.${NESTED[word]}"?`;
  return isKeyOf(Defaults.shape, word) ? " Put it under `defaults`, or in a loop." : undefined;
}
