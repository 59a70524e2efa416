import type { LoopFacts } from "../facts/loop.ts";
import { passRef } from "../work/refs.ts";

/** The passes that were cut short with some work done, unless an accepted pass has come since. */
export function unfinishedPasses({ passes }: LoopFacts): { number: number; commit: string }[] {
  return passes
    .slice(passes.findLastIndex(({ outcome }) => outcome === "accepted") + 1)
    .flatMap(({ number, commit, outcome }) => (outcome === "interrupted" && commit ? { number, commit } : []));
}

/** Empty if the loop has no unfinished work. */
export function unfinishedSentence(runId: string, loop: LoopFacts): string {
  const last = unfinishedPasses(loop).at(-1);
  if (!last) return "";
  const ref = passRef(runId, loop.name, last.number);
  return `The unfinished work of pass ${last.number} is at ${ref}. The next pass starts without that work, and is told where to find it.`;
}
