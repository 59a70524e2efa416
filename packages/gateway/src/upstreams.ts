import { InputError, Provider } from "@loopyard/core";

export interface Upstream {
  baseUrl: string;
  /** Empty for a local model that needs none. */
  key: string;
}

export type Upstreams = Partial<Record<Provider, Upstream>>;

const DEFAULT_BASE_URLS: Record<Provider, string> = {
  anthropic: "https://api.anthropic.com",
  openai: "https://api.openai.com",
  gemini: "https://generativelanguage.googleapis.com",
};

export const keyVariable = (provider: Provider): string => `LOOPYARD_${provider.toUpperCase()}_API_KEY`;
export const urlVariable = (provider: Provider): string => `LOOPYARD_${provider.toUpperCase()}_BASE_URL`;

export const upstreamVariables: string[] = Provider.options.flatMap((name) => [keyVariable(name), urlVariable(name)]);

/** Reads only LOOPYARD_ variables, so that a key meant for another tool is never spent by accident. */
export function upstreamsFrom(env: Record<string, string | undefined>): Upstreams {
  const upstreams: Upstreams = {};
  for (const provider of Provider.options) {
    const key = env[keyVariable(provider)]?.trim() ?? "";
    const baseUrl = env[urlVariable(provider)]?.trim();
    // Neither message quotes the value, which may be a secret.
    if (/[^ -~]/.test(key)) {
      throw new InputError(`${keyVariable(provider)} has a line break or a character that no key has. Copy it again.`);
    }
    if (baseUrl && !(/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) {
      throw new InputError(`${urlVariable(provider)} must be a URL that starts with http:// or https://.`);
    }
    if (key || baseUrl) upstreams[provider] = { baseUrl: baseUrl || DEFAULT_BASE_URLS[provider], key };
  }
  return upstreams;
}

export function missingKeyMessage(provider: Provider): string {
  return `There is no key for ${provider}. Set ${keyVariable(provider)} where the worker runs, or ${urlVariable(provider)} for a local model.`;
}

/** Joins a base URL and a route, such as /v1/messages. A version at the end of the base is not repeated. */
export function upstreamUrl({ baseUrl }: Upstream, path: string, query: URLSearchParams): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/+$/, "").replace(/\/v1(beta)?$/, "") + path;
  for (const [name, value] of query) url.searchParams.set(name, value);
  return url;
}
