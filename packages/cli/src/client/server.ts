import { InputError } from "@loopyard/core";

/** The URL in LOOPYARD_SERVER, without a closing slash. */
export function serverUrl(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const given = env.LOOPYARD_SERVER?.trim();
  if (!given) return undefined;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password) {
    throw new InputError("LOOPYARD_SERVER must be a URL with no password in it, such as http://127.0.0.1:7717.");
  }
  return `${url.origin}${url.pathname}`.replace(/\/+$/, "");
}
