// What Loopyard cannot work on is refused before any money is spent.
import { InputError } from "@loopyard/core";
import type { Place } from "../run/environment.ts";
import { git, runForLine } from "../run/run.ts";

export const NO_SHA256 = "The repository uses SHA-256 object ids, which Loopyard does not support.";

export async function refuseUnsupportedClone(place: Place): Promise<void> {
  if ((await git(place, ["rev-parse", "--show-object-format"])) !== "sha1") throw new InputError(NO_SHA256);
  const problem = await missingHistory(place);
  if (problem) throw new InputError(problem);
}

/** Why a clone cannot give a commit's whole history, and what to do about it. */
export async function missingHistory(place: Place): Promise<string | undefined> {
  if ((await git(place, ["rev-parse", "--is-shallow-repository"])) === "true") {
    return `${place.cwd} is a shallow clone, and Loopyard needs the history. Run \`git fetch --unshallow\` there.`;
  }
  const promisors = ["config", "--local", "--type=bool", "--get-regexp", "^remote\\..*\\.promisor$"];
  if (/ true$/m.test(await runForLine(place, promisors, { answers: [1] }))) {
    return `${place.cwd} is a partial clone, which lacks objects. Clone it without --filter, or give its URL as \`repo\`.`;
  }
  return undefined;
}
