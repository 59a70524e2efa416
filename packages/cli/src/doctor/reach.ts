import { agentsOf, providersOf } from "@loopyard/agents";
import { Provider } from "@loopyard/core";
import { holdCredentials, missingKeyMessage, probeHost, probeProvider, upstreamsFrom } from "@loopyard/gateway";
import { silent } from "../engine.ts";
import { type Check, optional } from "./check.ts";
import { checkForge, checkRemote } from "./forge.ts";
import { environmentsOf, hostsOf, type Project } from "./project.ts";

/** Only providers for which the user has set a key or a base URL are contacted. */
export function providerChecks({ spec }: Project, env: NodeJS.ProcessEnv): Check[] {
  const upstreams = upstreamsFrom(env);
  const named = spec?.loops.flatMap(providersOf) ?? [];
  // A `command` agent may call any provider.
  const mayNeedAny = !spec || spec.loops.flatMap(agentsOf).some(({ kind }) => kind === "command");
  return Provider.options.flatMap((provider) => {
    const upstream = upstreams[provider];
    if (!upstream) {
      const note = `The manifest's agents cannot run yet. ${missingKeyMessage(provider)}`;
      return named.includes(provider) ? { name: "provider", run: async () => ({ note }) } : [];
    }
    const check = { name: "provider", run: () => probeProvider(provider, upstream) };
    return mayNeedAny || named.includes(provider)
      ? check
      : optional(check, "No agent of this manifest uses this provider.");
  });
}

export function registryChecks({ spec, problem }: Project, env: NodeJS.ProcessEnv): Check[] {
  if (problem) {
    const note = `The manifest's hosts and images were not tried, since the manifest cannot be used: ${problem}`;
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

export function forgeChecks({ remote, spec }: Project, env: NodeJS.ProcessEnv): Check[] {
  const forge = spec?.forge;
  if (forge) return [{ name: "forge", run: () => checkForge(spec, forge, env) }];
  if (!remote) return [];
  const check = { name: "forge", run: () => checkRemote(remote.folder, remote.url) };
  return [remote.isNeeded ? check : optional(check, "A run on a local repository does not need this remote.")];
}
