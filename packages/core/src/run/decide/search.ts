// A loop with `keepImproving` has no target. It searches for a better score until a plateau or a cap, and then lands its best.
import type { LoopSpec, ScoreCheck } from "../../spec/spec.ts";
import { oneLine } from "../../text.ts";
import type { CheckSummary } from "../../verdict/summary.ts";
import { hasWork, isRejected, type LoopFacts, type PassRecord } from "../facts/loop.ts";
import type { SearchEnd } from "../facts/terms.ts";
import { trippedBreaker } from "./breakers.ts";
import { passLimit } from "./caps.ts";

/** The check that a loop is measured by: the one with `keepImproving`, or else its first score. */
export function leadingScore({ name, checks }: LoopSpec): { id: string; check: ScoreCheck } | undefined {
  const scores = checks.flatMap((check, index) =>
    check.kind === "score" ? { id: `${name}#${index + 1}`, check } : [],
  );
  return scores.find(({ check }) => check.keepImproving) ?? scores[0];
}

/** What a verdict says of that check. One from before `run --continue` changed its command says nothing. */
export function leadingScoreIn(spec: LoopSpec, checks: CheckSummary[] = []): CheckSummary | undefined {
  const leading = leadingScore(spec);
  return leading && checks.find(({ id, label }) => id === leading.id && label === oneLine(leading.check.run));
}

export function isOpenEnded(spec: LoopSpec): boolean {
  return leadingScore(spec)?.check.keepImproving === true;
}

/**
 * Whether the next pass has to beat the head's score. Red checks are mended first and a rejection is answered, as in
 * any loop. No review runs on the base.
 */
export function isSearching(loop: LoopFacts): boolean {
  const { head, searchEnd } = loop;
  if (!isOpenEnded(loop.spec) || searchEnd || !head || head.merging || isRejected(loop)) return false;
  return head.checks.every((check) => holdsForBest(loop, check) || (check.status === "pending" && !hasWork(loop)));
}

/** Whether a check is green for a search's best. As at the gate, a review that it has passed holds on a new base. */
export function holdsForBest(loop: LoopFacts, { kind, label, status }: CheckSummary): boolean {
  return status === "green" || (status === "pending" && kind === "review" && loop.reviewsPassed.includes(label));
}

/** Why a loop that is searching has to settle for its best. Nothing if it may go on, or has to stop as any loop would. */
export function dueSearchEnd(loop: LoopFacts): SearchEnd | undefined {
  if (!canSettle(loop)) return undefined;
  const reason = trippedBreaker(loop)?.reason;
  if (reason === "stuck") return "plateau";
  // `run --passes` is a look at the first passes, after which the search can go on.
  if (reason === "pass-limit") return loop.caps.passesUsed >= passLimit(loop) ? reason : undefined;
  return reason === "time-limit" || reason === "budget" ? reason : undefined;
}

/** Whether a cap would end the search, and not stop the loop. If the agent never got to try, the score may yet be beaten. */
export function canSettle(loop: LoopFacts): boolean {
  return isSearching(loop) && (hasWork(loop) || loop.passes.some(wasTried));
}

function wasTried({ outcome, ending }: PassRecord): boolean {
  return outcome === "unchanged" ? ending.kind === "exit" && !ending.code : outcome !== "interrupted";
}
