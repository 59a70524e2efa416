import type { LoopSpec, RunSpec } from "@loopyard/core";

const NAMES_SHOWN = 8;

/** What is worth saying of a manifest by itself. Each thing is said once, however many loops it concerns. */
export function specWarnings({ loops }: RunSpec): string[] {
  return exitCodeWarning(loops);
}

function exitCodeWarning(loops: LoopSpec[]): string[] {
  const names = loops
    .filter(({ checks }) => checks.every((check) => check.kind === "command" && !check.report))
    .map(({ name }) => name);
  if (names.length === 0) return [];
  const more = names.length > NAMES_SHOWN ? [`${names.length - NAMES_SHOWN} more`] : [];
  const listed = new Intl.ListFormat("en-GB").format([...names.slice(0, NAMES_SHOWN), ...more]);
  const subject = names.length === 1 ? `Loop ${listed} is` : `Loops ${listed} are`;
  return [`${subject} judged by exit code alone, so code that exits early would pass. Add \`report:\` to a check.`];
}
