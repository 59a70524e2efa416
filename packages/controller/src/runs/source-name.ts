import type { RunSpec } from "@loopyard/core";
import { withoutCredentials } from "@loopyard/git";

/** The user's repository, as a message names it. */
export function sourceName({ source }: RunSpec): string {
  if (source.kind === "pushed") return "the server's copy of your repository";
  return source.kind === "local" ? source.path : withoutCredentials(source.url);
}
