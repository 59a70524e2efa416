import { InputError } from "@loopyard/core";

export interface OnRun {
  run?: string;
}

/** For a command that takes its run as an argument or as `--run`. */
export function namedRun(argument: string | undefined, { run }: OnRun): string | undefined {
  if (argument !== undefined && run !== undefined && argument !== run) {
    throw new InputError(`Name one run, not both ${argument} and ${run}.`);
  }
  return argument ?? run;
}
