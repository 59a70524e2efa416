import { z } from "zod";
import { ProtectRule } from "../spec/spec.ts";

/** What a person can write in the manifest, if they want the change that protection or the negative control refused. */
export const Remedy = z.object({
  /** Entries to add to the loop's `unprotect`. */
  unprotect: z.array(z.string()),
  /** The loop's `protect` with `allowEdits`, where that may be enough. */
  protect: z.array(ProtectRule).optional(),
  /** The check whose negative control refused the pass, by its place in the loop's list, from 1. */
  falsifiedCheck: z.number().optional(),
});
export type Remedy = z.infer<typeof Remedy>;
