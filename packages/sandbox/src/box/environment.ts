import { AGENT_KIT, HOME } from "../layout.ts";

/** Docker's own, for an image that sets none. */
const DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

type Env = Record<string, string>;

export function parseEnv(entries: string[]): Env {
  return Object.fromEntries(entries.flatMap((entry) => (entry.includes("=") ? [entry.split(/=(.*)/s, 2)] : [])));
}

export function environmentFor(imageEnv: Env, given: Env, hasKit: boolean): Env {
  const path = given.PATH ?? `${HOME}/.local/bin:${imageEnv.PATH ?? DEFAULT_PATH}`;
  return { ...imageEnv, HOME, ...given, PATH: hasKit ? `${AGENT_KIT}/bin:${path}` : path };
}
