import type { Environment, LoopSpec } from "@loopyard/core";

/** The command lines that a judge runs for a loop, or for the gate. */
export function commandsOf({
  checks = [],
  environment,
}: {
  checks?: LoopSpec["checks"];
  environment: Environment;
}): string[] {
  const runs = checks.map((check) => ("run" in check ? check.run : undefined));
  return [...runs, environment.start, environment.setup?.run].flatMap((run) => run ?? []);
}
