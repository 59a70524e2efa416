// A loop with `race` is written out as one loop for each entry.
import { Name } from "../spec/spec.ts";
import type { ReportProblem } from "./problems.ts";
import { agentOf } from "./rules.ts";
import type { AgentEntry, LoopEntry, RaceEntry } from "./schema.ts";

/** A loop of the run, and where to report its problems. `race` names the race that it is an entry of. */
export interface ManifestLoop {
  entry: LoopEntry;
  report: ReportProblem;
  race?: string;
  /** For an entry of a race: the agent that the manifest gives the loop itself. It is the same for all entries. */
  raceAgent?: AgentEntry;
}

/** How many loops a `race` makes as it is written, before it has been validated. */
export function raceSize(race: unknown): number {
  return Math.max(1, Array.isArray(race) ? race.length : Math.floor(Number(race)) || 1);
}

/** Whether each entry has a prompt, so that the loop needs none. */
export function entriesHavePrompts({ race }: LoopEntry): boolean {
  return race?.every(({ prompt, promptFile }) => prompt ?? promptFile) ?? false;
}

/** The loop's entries, or the loop itself if it is no race. */
export function entriesOfRace({ entry: loop, report }: ManifestLoop): ManifestLoop[] {
  if (!loop.race) return [{ entry: loop, report }];
  return loop.race.map((own, index) => ({
    race: loop.name,
    raceAgent: agentOf(loop.agent),
    entry: {
      ...loop,
      ...((own.prompt ?? own.promptFile) && { prompt: own.prompt, promptFile: own.promptFile }),
      name: `${loop.name}-${index + 1}`,
      agent: own.agent ? agentOf(own.agent, agentOf(loop.agent)) : loop.agent,
      env: { ...loop.env, ...own.env },
    },
    report: (path, message) => report(isSetBy(own, path[0]) ? ["race", index, ...path] : path, message),
  }));
}

function isSetBy(entry: RaceEntry, key: PropertyKey | undefined): boolean {
  return key !== undefined && key in entry;
}

export function vetRace({ name, race, pick, plan }: LoopEntry, report: ReportProblem): void {
  if (pick && !race) report(["pick"], "needs a `race`, the entries to pick from");
  if (!race) return;
  if (!Name.safeParse(`${name}-${race.length}`).success)
    report(["name"], "is too long, since each entry's number is added to it; shorten it");
  if (plan?.split)
    report(["race"], "cannot go with `plan.split`: each task would land by itself, before any entry had won");
  if (plan?.land === "each-task")
    report(["race"], "cannot go with `land: each-task`: tasks would land before any entry had won");
}

/**
 * Expands every race. A loop that comes after a race waits for all of its entries, which are all done once an entry has
 * won.
 */
export function withEntries(written: ManifestLoop[]): ManifestLoop[] {
  const loops = written.flatMap(entriesOfRace);
  const entriesOf = (name: string): string[] => loops.flatMap(({ race, entry }) => (race === name ? entry.name : []));
  for (const { entry, report } of written) {
    const twin = loops.find(({ race, entry: { name } }) => race && name.toLowerCase() === entry.name.toLowerCase());
    if (twin) report(["name"], `duplicate name "${entry.name}"; the race ${twin.race} has an entry of that name`);
  }
  const races = new Map(
    written.flatMap(({ entry }) => (entry.race ? [[entry.name, entriesOf(entry.name)] as const] : [])),
  );
  return loops.map((loop) => ({
    ...loop,
    entry: { ...loop.entry, after: loop.entry.after?.flatMap((name) => races.get(name) ?? name) },
  }));
}
