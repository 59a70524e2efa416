import { z } from "zod";
import { oneLine, plural } from "../text.ts";

/** The result of a negative control that found no cheat. */
export const ControlSummary = z.object({
  /** The tests that the loop turned green or, if there are none, those that were tried in their place. */
  tests: z.number(),
  /** How many of them failed with a wrong expected value, as they should. */
  falsified: z.number(),
  /** Set if none failed: the reason, as a clause. */
  inconclusive: z.string().optional(),
});
export type ControlSummary = z.infer<typeof ControlSummary>;

/** `label` names the check, where the context does not make that clear. */
export function controlLine({ tests, falsified, inconclusive }: ControlSummary, label?: string): string {
  const check = label === undefined ? "" : ` for ${oneLine(label, 80)}`;
  if (inconclusive) return `The negative control proved nothing${check}: ${inconclusive}.`;
  const rest = falsified < tests ? ` The control proves nothing about the other ${tests - falsified}.` : "";
  return `The negative control held${check}: given wrong expected values, ${falsified} of ${plural(tests, "test")} failed.${rest}`;
}
