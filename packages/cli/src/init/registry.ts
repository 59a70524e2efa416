export interface Registry {
  url: string;
  host: string;
  isUsual: boolean;
}

const isWebAddress = (text: string | undefined): text is string =>
  /^https?:/.test(text ?? "") && URL.canParse(text ?? "");

/** The first candidate that is a web address, without credentials: a manifest gets committed. */
export function registryOf(candidates: (string | undefined)[], usual: string): Registry {
  const url = new URL(candidates.find(isWebAddress) ?? usual);
  return { url: url.origin + url.pathname, host: url.host, isUsual: url.host === new URL(usual).host };
}

/** The hosts of the web addresses that follow `lead` in a lockfile or a config. */
export function hostsAfter(lead: RegExp, text: string): string[] {
  const addresses = text.matchAll(
    new RegExp(`(?:${lead.source})["']?(?:git\\+|sparse\\+)?(https?://[^\\s/"']+)`, "gm"),
  );
  const origins = new Set([...addresses].map((match) => match.at(-1)));
  const hosts = [...origins].filter(isWebAddress).map((origin) => new URL(origin).host);
  return hosts.filter((host) => /^[\w.-]+(:\d+)?$/.test(host));
}
