// A race's entries, side by side.
import { formatDuration, formatUsd, plural, type RaceEntryView, type RaceView } from "@loopyard/core";
import { inline } from "./markdown.ts";

export function raceSection(race: RaceView): string[] {
  const { name, detail, score, entries, spendUsd, budgetUsd } = race;
  const columns: [string, (entry: RaceEntryView) => string | undefined][] = [
    ["entry", ({ loop }) => loop],
    ["agent", ({ agent, differences }) => [agent, ...differences].join(", ")],
    ["result", resultOf],
    ["tests", ({ tests }) => (tests ? `${tests.passed}/${tests.passed + tests.failed}` : undefined)],
    ["score", ({ score }) => score?.toString()],
    ["passes", ({ passes }) => String(passes)],
    ["cost", ({ spendUsd }) => formatUsd(spendUsd)],
    ["time", ({ elapsedMs }) => formatDuration(elapsedMs)],
    [
      "diff",
      ({ diff }) => (diff ? `${plural(diff.filesChanged, "file")}, +${diff.insertions} -${diff.deletions}` : undefined),
    ],
  ];
  const row = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const table = [
    row(columns.map(([heading]) => heading)),
    row(columns.map(() => "---")),
    ...entries.map((entry) => row(columns.map(([, cellOf]) => inline(cellOf(entry) ?? "none")))),
  ];
  const sentences = [
    detail,
    `Together they spent ${formatUsd(spendUsd)} of ${formatUsd(budgetUsd)}.`,
    ...(score ? [`The score is that of ${score.label}, and ${score.better} is better.`] : []),
  ];
  return [`## ${inline(`Race ${name} (pick: ${race.pick})`)}`, inline(sentences.join(" ")), table.join("\n")];
}

function resultOf({ standing, stopReason }: RaceEntryView): string {
  if (!stopReason) return standing === "unchanged" ? "nothing to land" : standing;
  return standing === "stopped" ? `stopped (${stopReason})` : `${standing}, had stopped (${stopReason})`;
}
