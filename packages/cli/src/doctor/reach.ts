import { Provider } from "@loopyard/core";
import { holdCredentials, probeHost, probeProvider, upstreamsFrom } from "@loopyard/gateway";
import { silent } from "../engine.ts";
import type { Check } from "./check.ts";
import { checkRemote } from "./forge.ts";
import { environmentsOf, hostsOf, type Project } from "./project.ts";

/** Only those for which the user has set a key or a base URL are dialled. */
export function providerChecks(env: NodeJS.ProcessEnv): Check[] {
  const upstreams = upstreamsFrom(env);
  return Provider.options.flatMap((provider) => {
    const upstream = upstreams[provider];
    return upstream ? { name: "provider", run: () => probeProvider(provider, upstream) } : [];
  });
}

export function registryChecks({ spec, problem }: Project, env: NodeJS.ProcessEnv): Check[] {
  if (problem) {
    const note = `The manifest's hosts and images were not tried, since it cannot be used: ${problem}`;
    return [{ name: "manifest", run: async () => ({ note }) }];
  }
  const all = environmentsOf(spec).flatMap(({ credentials = [] }) => credentials);
  return [...hostsOf(spec)].map(([entry, network]) => ({
    name: "registry",
    async run() {
      const own = all.filter(({ host }) => withoutTlsPort(host) === withoutTlsPort(entry));
      return probeHost(entry, { network, credentials: holdCredentials(own, env), log: silent });
    },
  }));
}

const withoutTlsPort = (host: string): string => host.toLowerCase().replace(/:443$/, "");

export function forgeChecks({ remote }: Project): Check[] {
  return remote ? [{ name: "forge", run: () => checkRemote(remote.folder, remote.url) }] : [];
}
