// What each run of a scheduled manifest passes on to the next run: its loops' notes, and what people decided.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { messageOf, type Order, pastDecisions, type RunSpec } from "@loopyard/core";
import type { Context } from "../context.ts";
import { partName } from "../reconcile/plans.ts";
import { changesOf } from "./changes.ts";
import type { Run } from "./run.ts";
import { RunFiles } from "./run-files.ts";

/** The file names in a decision are stored for good, so only this many are listed. */
const FILES_NAMED = 8;

/**
 * Where a cleaned run's notes are kept for the manifest's next run. The key is hashed, since a client may send any
 * text.
 */
function keptFiles({ home }: Context, key: string): RunFiles {
  return new RunFiles(join(home, "memory", createHash("sha256").update(key).digest("hex")));
}

/** The loop of a single task ends with its task, so its notes are not passed on. */
function passesOnNotes({ facts }: Run, name: string): boolean {
  const loop = facts.loops.get(name);
  return loop !== undefined && loop.role.kind !== "task";
}

/** The manifest's latest run that had the loop. Archived runs that are known to lack the loop are not read. */
function latestWith({ runs }: Context, key: string, name: string): Run | undefined {
  for (const run of runs.ofManifest(key, ({ loops }) => loops?.includes(name) ?? true))
    if (passesOnNotes(run, name)) return run;
  return undefined;
}

/** Where a loop's latest notes are. The archive matters only if a run that is not cleaned has notes to rival it. */
function latestNotes(context: Context, key: string, name: string): RunFiles {
  const hasRival = context.runs.current().some((run) => run.facts.key === key && passesOnNotes(run, name));
  const latest = hasRival ? latestWith(context, key, name) : undefined;
  return latest && !latest.facts.cleaned ? latest.files : keptFiles(context, key);
}

/** The manifest's loops, and the loop of each planner whose plan is to be split. */
export function firstLoopsOf({ loops }: RunSpec): { name: string }[] {
  const planners = loops.filter(({ plan, planner }) => plan?.split && planner?.when === "start");
  return [...loops, ...planners.map(({ name }) => ({ name: partName(name, "plan") }))];
}

/** Gives loops that are about to be created the notes that they last had. Call it inside the runs' `exclusive`. */
export async function handOnNotes(
  context: Context,
  key: string,
  spec: RunSpec,
  to: RunFiles,
  loops: { name: string }[] = firstLoopsOf(spec),
): Promise<void> {
  if (!spec.schedule) return;
  for (const { name } of loops) {
    const notes = await latestNotes(context, key, name).read(name, "notes.md");
    if (notes) await to.write(name, "notes.md", notes);
  }
}

/** Before a run is cleaned, puts aside the notes that no later run has. Call it inside the runs' `exclusive`. */
export async function keepNotes(context: Context, run: Run): Promise<void> {
  const { key, spec } = run.facts;
  const isScheduled = spec.schedule || (await context.state.schedules.list()).some((each) => each.key === key);
  const kept = keptFiles(context, key);
  for (const name of run.facts.loops.keys()) {
    if (!passesOnNotes(run, name) || latestWith(context, key, name) !== run) continue;
    const notes = isScheduled ? await run.files.read(name, "notes.md") : "";
    // Empty notes overwrite older notes too, so that the older notes do not come back.
    if (notes || (await kept.read(name, "notes.md"))) await kept.write(name, "notes.md", notes, true);
  }
}

/** Adds to the order for a pass of a scheduled loop what people have decided about the loop's work. */
export function withPastDecisions({ runs }: Context, run: Run, order: Order): Order {
  const { key, spec } = run.facts;
  if (order.kind !== "pass" || !spec.schedule) return order;
  const all = [...runs.ofManifest(key, ({ hasDecisions }) => hasDecisions)].reverse();
  const earlier = all.slice(0, all.indexOf(run)).map(({ facts }) => facts);
  return { ...order, past: pastDecisions(earlier, run.facts, run.loop(order.loop)) };
}

/**
 * The files that a person decides on, to describe work whose passes may have no title. A damaged repository must not
 * block the decision.
 */
export async function filesDecidedOn({ log }: Context, run: Run, loop: string): Promise<string[] | undefined> {
  if (!run.facts.spec.schedule) return undefined;
  try {
    const paths = (await changesOf(run, loop)).files.map(({ path }) => path);
    const more = paths.length - FILES_NAMED;
    return [...paths.slice(0, FILES_NAMED), ...(more > 0 ? [`${more} more`] : [])];
  } catch (error) {
    log.warn({ run: run.id, loop, error: messageOf(error) }, "could not note which files a person decided on");
    return undefined;
  }
}
