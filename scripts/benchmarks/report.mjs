// A sample maps each figure's name to { value, baseline?, unit }. A row's targets name those figures.
import { median } from "./support/statistics.mjs";

const HEADINGS = ["benchmark", "figure", "Loopyard", "baseline", "ratio", "target", "result", "runs"];

const TARGETS = {
  ratio: { text: (limit) => `${limit}× or less`, holds: (limit, { ratio }) => ratio <= limit },
  under: { text: (limit, unit) => `under ${limit} ${unit}`, holds: (limit, { value }) => value < limit },
  // One run that is out is a miss, whatever the median.
  exactly: { text: (limit) => `${limit}`, holds: (limit, { values }) => values.every((value) => value === limit) },
};

/** Targets are for the full sizes, so a small run is not held to them. */
export function report(results, small) {
  const lines = results.flatMap(({ row, samples, failure }) => {
    if (failure) return [[row.name, "", "", "", "", "", "FAILED", ""]];
    return Object.keys(samples[0]).map((name) => {
      const figures = samples.map((sample) => sample[name]);
      return [row.name, name, ...cellsOf(figures, small ? undefined : row.targets[name]), `${samples.length}`];
    });
  });
  const widths = HEADINGS.map((_, column) => Math.max(...[HEADINGS, ...lines].map((line) => line[column].length)));
  const table = [HEADINGS, widths.map((width) => "-".repeat(width)), ...lines].map(
    (line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`,
  );
  const failures = results.flatMap(({ row, failure }) => (failure ? `\n${row.name} failed: ${failure}` : []));
  const allHold = !lines.some((line) => line.includes("MISSED") || line.includes("FAILED"));
  return { text: [...table, ...failures].join("\n"), allHold };
}

function cellsOf(figures, target) {
  const [{ unit = "", baseline: compared }] = figures;
  const amount = (number) => `${Number(number.toPrecision(3))} ${unit}`.trim();
  const values = figures.map(({ value }) => value);
  const value = median(values);
  const baseline = compared === undefined ? undefined : median(figures.map((figure) => figure.baseline));
  const ratio = value / baseline;
  const measured = [amount(value), ...(baseline === undefined ? ["", ""] : [amount(baseline), `${ratio.toFixed(2)}×`])];
  if (!target) return [...measured, "", ""];
  const [[kind, limit]] = Object.entries(target);
  const { text, holds } = TARGETS[kind];
  return [...measured, text(limit, unit), holds(limit, { value, values, ratio }) ? "holds" : "MISSED"];
}
