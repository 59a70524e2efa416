import { InputError, MissingError, messageOf } from "@loopyard/core";
import { tell } from "./terminal/output.ts";

export const EXIT = { done: 0, short: 1, badInput: 2, missing: 3, interrupted: 130 } as const;

export function statusOf(error: unknown): number {
  if (error instanceof InputError) return EXIT.badInput;
  return error instanceof MissingError ? EXIT.missing : EXIT.short;
}

/** The error that another process ended with. */
export function errorWith(status: number, message: string): Error {
  if (status === EXIT.badInput) return new InputError(message);
  return status === EXIT.missing ? new MissingError(message) : new Error(message);
}

export function reportFailure(error: unknown): number {
  tell(`loopyard: ${messageOf(error)}`);
  return statusOf(error);
}
