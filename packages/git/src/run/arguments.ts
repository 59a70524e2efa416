import { InputError } from "@loopyard/core";
import { withoutCredentials } from "./errors.ts";

/** Git would read an argument that starts with a dash as an option. */
export function operand(text: string): string {
  if (text === "" || text.startsWith("-")) {
    throw new InputError(`"${withoutCredentials(text)}" cannot be given to git: it is empty or starts with a dash.`);
  }
  return text;
}

// The rules of git check-ref-format.
const BAD_REF = /[\p{Cc} ~^:?*[\\]|\.\.|@\{|(^|\/)(\.|\/|$)|\.lock(\/|$)|\.$/u;

export function refName(ref: string): string {
  if (!ref.startsWith("refs/") || BAD_REF.test(ref)) throw new InputError(`${JSON.stringify(ref)} is not a valid ref.`);
  return ref;
}

export function branchRef(branch: string): string {
  if (branch.startsWith("-") || branch === "HEAD" || BAD_REF.test(branch)) {
    throw new InputError(`${JSON.stringify(branch)} is not a valid branch name.`);
  }
  return `refs/heads/${branch}`;
}

/** Whether paths can be arguments: a command line is bounded, and cannot hold a name that was not UTF-8. */
export function fitCommandLine(paths: string[]): boolean {
  return paths.length <= 200 && paths.join().length < 64_000 && !paths.some((path) => path.includes("\uFFFD"));
}

/** A command for a person to paste. */
export function shellLine(words: string[]): string {
  return words.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
