// A race's entries, side by side. Fields may be added, never changed.
import { z } from "zod";
import { DiffSize, StopReason } from "../run/facts/terms.ts";
import { PickRule } from "../spec/spec.ts";
import { TestCounts } from "../verdict/summary.ts";

export const RaceEntryView = z.object({
  loop: z.string(),
  /** The kind of agent, and its model. */
  agent: z.string(),
  /** What else sets it apart from the other entries, such as "prompt 2" or "MODE=fast". */
  differences: z.array(z.string()),
  /** `ready`: it has met its goal. `unchanged`: it is done, with nothing to land. */
  standing: z.enum(["won", "outraced", "ready", "working", "stopped", "unchanged"]),
  /** Why it stopped. An entry keeps this when it is outraced afterwards. */
  stopReason: StopReason.nullable(),
  head: z.string().nullable(),
  /** The commit that a person can pick. */
  awaitingPick: z.string().nullable(),
  tests: TestCounts.nullable(),
  /** What the first score check said of its head. */
  score: z.number().nullable(),
  /** Every pass that it has had, one that was cut short too. */
  passes: z.number(),
  spendUsd: z.number(),
  elapsedMs: z.number(),
  /** Null until it has a commit of its own. */
  diff: DiffSize.nullable(),
});
export type RaceEntryView = z.infer<typeof RaceEntryView>;

export const RaceView = z.object({
  name: z.string(),
  pick: PickRule,
  /** `no-winner`: every entry has ended, and the work of none stands. */
  state: z.enum(["running", "awaiting-pick", "won", "no-winner"]),
  winner: z.string().nullable(),
  /** One sentence on how the race stands. */
  detail: z.string(),
  /** The first score check, by which `best` goes. */
  score: z.object({ label: z.string(), better: z.enum(["higher", "lower"]) }).nullable(),
  /** Of all entries together. */
  spendUsd: z.number(),
  budgetUsd: z.number(),
  entries: z.array(RaceEntryView),
});
export type RaceView = z.infer<typeof RaceView>;
