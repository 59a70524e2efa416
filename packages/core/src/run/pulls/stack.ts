// What a loop builds on when its work leaves as a pull request: the run's branch, or the pull requests before it.
import { loopsIn, type RunFacts } from "../facts/facts.ts";
import { hasWork, type LoopFacts } from "../facts/loop.ts";
import { outracedBy } from "../facts/race.ts";
import { loopBranch } from "../work/refs.ts";

/** The head of the run's branch on the forge, when it was last read. */
export function mainOf({ tip, upstream }: RunFacts): string {
  return upstream.at(-1) ?? tip;
}

/** Whether the loop's work has passed the gate, has been pushed to the forge, and waits there. */
function isProposed(loop: LoopFacts): boolean {
  const { pull, pushedVerdict } = loop.proposal;
  return pushedVerdict !== undefined && (pull?.state ?? "open") === "open" && hasWork(loop);
}

function isOnMain({ gate }: LoopFacts): boolean {
  return gate.inResult !== undefined && gate.seen;
}

/** Whether the loops that come after this loop can start from its pull request, though this loop has not ended. */
export function canBeBuiltOn(loop: LoopFacts | undefined): boolean {
  return loop?.proposal.written.draft === false && isProposed(loop) && !loop.proposal.outdated;
}

/** All the loops that this loop comes after, directly or not. */
export function ancestorsOf(run: RunFacts, loop: LoopFacts): Set<LoopFacts> {
  const found = new Set(loopsIn(run, loop.spec.after));
  for (const { spec } of found) for (const each of loopsIn(run, spec.after)) found.add(each);
  return found;
}

interface Stack {
  /** The nearest loops with open pull requests, whose commits the loop's branch holds. */
  open: LoopFacts[];
  /**
   * The loop whose branch is the base of this loop's pull request. A pull request has one base, so this is absent if
   * there are several candidates.
   */
  on?: LoopFacts;
  base: string;
}

/** Skips over a loop that had nothing to propose, or that was merged into the pull request before it. */
export function stackOf(run: RunFacts, loop: LoopFacts): Stack {
  const carriers = [...ancestorsOf(run, loop)].filter((each) => isProposed(each) || isOnMain(each));
  const covered = new Set(carriers.flatMap((each) => [...ancestorsOf(run, each)]));
  const nearest = carriers.filter((each) => !covered.has(each));
  const open = nearest.filter(isProposed);
  const on = nearest.length === 1 ? open[0] : undefined;
  return { open, on, base: on ? loopBranch(run.id, on.name) : run.spec.merge.into };
}

/** The loops that are stacked directly on `parent`'s pull request. Call this before recording that request's merge. */
export function builtOn(run: RunFacts, parent: LoopFacts): string[] {
  return [...run.loops.values()]
    .filter((loop) => (loop.head || loop.attempt) && !loop.gate.inResult && !outracedBy(loop))
    .filter((loop) => stackOf(run, loop).open.includes(parent))
    .map(({ name }) => name);
}

/**
 * The commits that a loop's baseline or gate merges together. A stacked loop is gated with the run's branch, but merges
 * that branch into its own commits only if it must. Its pull request would then show every commit that the pull request
 * below it lacks.
 */
export function footingOf(
  run: RunFacts,
  loop: LoopFacts | undefined,
  work: "baseline" | "gate",
): { tip: string; upstream: string[]; onConflict?: string } {
  const { open = [], on } = loop && run.spec.forge ? stackOf(run, loop) : {};
  const [tip, ...others] = open.flatMap(({ proposal }) => proposal.head ?? []);
  if (!loop || !tip) return { tip: run.tip, upstream: run.upstream };
  const main = mainOf(run);
  if (on) return { tip, upstream: work === "gate" || loop.gate.failure || loop.proposal.holdsMain ? [main] : [] };
  const names = new Intl.ListFormat("en-GB").format([...open.map(({ name }) => name), run.spec.merge.into]);
  const onConflict = `It needs the work of ${names} together, and they conflict. Resolve that conflict, then resume the loop.`;
  return { tip, upstream: [...others, main], onConflict };
}

/** The loops whose checks must pass beside this loop's, because this loop builds on their work or green verdict. */
export function guardsOf(run: RunFacts, loop: LoopFacts, isAlreadyGreen: (name: string) => boolean): string[] {
  const ancestors = ancestorsOf(run, loop);
  const guards = (each: LoopFacts): boolean => {
    if (isAlreadyGreen(each.name)) return ancestors.has(each) || stackOf(run, each).open.length === 0;
    // The loops of issues all have the same checks.
    return each.proposal.pushedVerdict !== undefined && (ancestors.has(each) || (isOnMain(each) && !each.issue));
  };
  return [...run.loops.values()].filter(guards).map(({ name }) => name);
}
