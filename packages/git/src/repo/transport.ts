// Commands that reach another repository.
import { operand } from "../run/arguments.ts";
import { type Place, usersEnvironment, withConfig } from "../run/environment.ts";
import { run, runForLine } from "../run/run.ts";
import { parseRefs } from "./refs.ts";

export interface Remote {
  /** A path or a URL. */
  url: string;
  /** A Loopyard server's token. */
  token?: string;
}

/** A transfer reports progress, so this limits silence rather than length. */
export const silenceMs = 120_000;

/** Git's rule: a scheme, or a colon before any slash, as in `host:path`. */
export function isUrl(location: string): boolean {
  return /^[^/]+:/.test(operand(location));
}

/** A Loopyard server is reached with its token. Any other remote, with the user's own config and credentials. */
export function reaching(place: Place, { url, token }: Remote): Place {
  const password = /:\/\/[^/:]*:([^/]+)@/.exec(url)?.[1];
  const secrets = [token, password].filter((secret): secret is string => Boolean(secret));
  if (token === undefined) {
    const { GIT_DIR } = place.env;
    return { ...place, secrets, env: { ...usersEnvironment(), ...(GIT_DIR && { GIT_DIR }) } };
  }
  const env = withConfig(place.env, {
    "http.extraHeader": `Authorization: Bearer ${token}`,
    // The header would follow a redirect to any host.
    "http.followRedirects": "false",
    ...(/^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/.test(url) && { "http.proxy": "" }),
  });
  return { ...place, secrets, env };
}

export async function fetch(place: Place, remote: Remote, refspecs: string[], prune = false): Promise<void> {
  if (refspecs.length === 0) return;
  const flags = [
    "--progress",
    "--no-tags",
    prune ? "--prune" : "--no-prune",
    "--no-write-fetch-head",
    "--no-auto-gc",
    "--update-head-ok",
  ];
  const args = ["fetch", ...flags, "--no-recurse-submodules", operand(remote.url), ...refspecs.map(operand)];
  await run(reaching(place, remote), args, { silenceMs });
}

export async function push(place: Place, remote: Remote, refspecs: string[]): Promise<void> {
  if (refspecs.length === 0) return;
  const flags = ["--progress", "--no-verify", "--no-signed", "--no-follow-tags", "--no-recurse-submodules"];
  await run(reaching(place, remote), ["push", ...flags, operand(remote.url), ...refspecs.map(operand)], { silenceMs });
}

/** The refs at a URL that start with `prefix`, and the branch that its HEAD names. */
export async function listRemote(url: string, prefix: string): Promise<{ refs: Map<string, string>; head?: string }> {
  const place = reaching({ cwd: "/", env: {} }, { url });
  const text = await runForLine(place, ["ls-remote", "--symref", operand(url), "HEAD", `${prefix}*`], { silenceMs });
  const head = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(text)?.[1];
  return { refs: parseRefs(text.replace(/^ref: .*$/gm, ""), prefix), head };
}
