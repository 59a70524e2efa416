import type { LoopSpec } from "../spec/spec.ts";

export function checkWarnings({ name, checks }: LoopSpec): string[] {
  const exitCodeAlone = checks.length > 0 && checks.every((check) => check.kind === "command" && !check.report);
  if (!exitCodeAlone) return [];
  return [
    `Loop ${name} is judged by exit code alone, so code that exits early would pass. Add \`report:\` to a check.`,
  ];
}
