import { z } from "zod";
import { ProtectRule } from "../spec/spec.ts";

/** What a person can write in the manifest, if they want the change that protection refused. */
export const Remedy = z.object({
  /** Entries to add to the loop's `unprotect`. */
  unprotect: z.array(z.string()),
  /** The loop's `protect` with `allowEdits`, where that may be enough. */
  protect: z.array(ProtectRule).optional(),
});
export type Remedy = z.infer<typeof Remedy>;
