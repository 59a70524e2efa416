// A loop's score, and each pass's, as the API and the status tell them.
import type { LoopScore, PassScore } from "../../api/views.ts";
import { oneLine } from "../../text.ts";
import { dueSearchEnd, leadingScore, leadingScoreIn } from "../decide/search.ts";
import type { LoopFacts, PassRecord } from "../facts/loop.ts";
import type { SearchEnd } from "../facts/terms.ts";

const ENDS: Record<SearchEnd, string> = {
  plateau: "when the score stopped improving",
  "pass-limit": "at its cap of passes",
  "time-limit": "when its time was up",
  budget: "when its money ran out",
};

/** A pass that changed nothing was not measured. */
export function passScore(loop: LoopFacts, { outcome, checks, comparison }: PassRecord): PassScore | undefined {
  const { score, spread = null } = leadingScoreIn(loop.spec, checks) ?? {};
  if (score === undefined || outcome === "unchanged") return undefined;
  const { best = null, margin = null } = comparison ?? {};
  return { value: score, spread, kept: outcome === "accepted", best, margin };
}

export function loopScore(loop: LoopFacts): LoopScore | undefined {
  const leading = leadingScore(loop.spec);
  if (!leading) return undefined;
  const { run, better, keepImproving = false, samples = 1 } = leading.check;
  const [base, head] = [loop.baseChecks, loop.head?.checks].map((checks) => leadingScoreIn(loop.spec, checks));
  return {
    check: leading.id,
    label: oneLine(run),
    better,
    keepImproving,
    samples,
    base: base?.score ?? null,
    best: head?.score ?? null,
    bestPass: loop.passes.findLast((pass) => passScore(loop, pass)?.kept)?.number ?? null,
    ended: loop.searchEnd ?? dueSearchEnd(loop) ?? null,
  };
}

/** How a search went, once it has ended. */
export function searchSentence(score: LoopScore | undefined): string | undefined {
  if (!score?.ended) return undefined;
  const { base, best, bestPass, ended } = score;
  const end = `The search ended ${ENDS[ended]}.`;
  if (base !== null && bestPass === null) return `No pass improved on the base's score of ${base}. ${end}`;
  if (best === null) return end;
  const pass = bestPass === null ? "" : `, with pass ${bestPass}`;
  return `Its score ${base === null ? "is" : `went from ${base} to`} ${best}${pass}. ${end}`;
}
