// What a pass is told of the search for a better score.
import { byteLength } from "../../share.ts";
import { oneLine, plural } from "../../text.ts";
import type { CheckSummary } from "../../verdict/summary.ts";
import { isSearching, leadingScore, leadingScoreIn } from "../decide/search.ts";
import type { LoopFacts } from "../facts/loop.ts";
import type { PassOutcome } from "../facts/terms.ts";

/** More would not fit in a briefing. */
const ROWS_AT_MOST = 60;

/** Part of a `PassOrder`, if the pass has to beat the head's score. */
export interface Search {
  /** The id of the check with `keepImproving`. */
  check: string;
  better: "higher" | "lower";
  base?: number;
  best?: number;
  /** The latest passes, oldest first, and how many came before them. */
  tried: { number: number; outcome: PassOutcome; score?: number; title?: string }[];
  earlier: number;
}

export function searchOf(loop: LoopFacts): Search | undefined {
  const leading = leadingScore(loop.spec);
  if (!leading || !isSearching(loop)) return undefined;
  const scoreIn = (checks?: CheckSummary[]): number | undefined => leadingScoreIn(loop.spec, checks)?.score;
  const passes = loop.passes.filter(({ mode, outcome }) => mode !== "plan" && outcome !== "interrupted");
  const tried = passes.slice(-ROWS_AT_MOST).map(({ number, outcome, checks, title }) => ({
    number,
    outcome,
    score: outcome === "unchanged" ? undefined : scoreIn(checks),
    title,
  }));
  return {
    check: leading.id,
    better: leading.check.better,
    base: scoreIn(loop.baseChecks),
    best: scoreIn(loop.head?.checks),
    tried,
    earlier: passes.length - tried.length,
  };
}

export function searchAssignment({ better, base, best }: Search): string {
  return [
    `Make the score ${better}. The best so far is ${best}, the score of the commit that you start from${base === undefined ? "" : `; the base scored ${base}`}.`,
    "Your pass is kept only if it beats the best score by more than the noise of the samples, and every check stays green. Otherwise it is dropped.",
    "Try one idea, and name it in the first line of a commit message: later passes see that line beside its score.",
    "If you have no idea left, change nothing. Do not declare yourself blocked: the best commit so far lands once the score stops improving.",
  ].join("\n");
}

/** A Markdown table in at most `room` bytes. The oldest rows are left out first. */
export function triedTable({ tried, earlier }: Search, room = Number.POSITIVE_INFINITY): string {
  const rows = tried.map(({ number, outcome, score = "none", title = "" }) => {
    const change = oneLine(title, 72).replaceAll("|", "\\|");
    return `| ${number} | ${score} | ${outcome === "accepted" ? "kept" : outcome} | ${change} |`;
  });
  for (let from = 0; from < rows.length; from++) {
    const leftOut = earlier + from;
    const table = [
      "| pass | score | result | change |",
      "| --- | --- | --- | --- |",
      ...rows.slice(from),
      ...(leftOut > 0 ? [`${plural(leftOut, "earlier pass is", "earlier passes are")} left out.`] : []),
    ].join("\n");
    if (byteLength(table) <= room) return table;
  }
  return "";
}
