// Which commands reach the services, and how.
import type { Environment } from "@loopyard/core";

/** Adds the services' names to the hosts that the agent's tools reach without the gateway. */
export function unproxiedServices(
  { services = {} }: Pick<Environment, "services">,
  network: string[],
  { NO_PROXY }: Record<string, string>,
): Record<string, string> {
  // NO_PROXY matches by suffix, so a service called `dev` would cut the agent off from pub.dev.
  const hosts = network.map((entry) => entry.replace(/:\d+$/, "").toLowerCase());
  const names = Object.keys(services).filter((name) => !hosts.some((host) => host.endsWith(`.${name.toLowerCase()}`)));
  const direct = [NO_PROXY, ...names].filter(Boolean).join(",");
  return names.length > 0 ? { NO_PROXY: direct, no_proxy: direct } : {};
}

/** For a setup that has failed, if it looks as though it wanted a service. */
export function setupAdvice({ services }: Pick<Environment, "services">, output: string): string | undefined {
  if (!services || !/ECONNREFUSED|connection refused|(can't|cannot|could not) (reach|connect)/i.test(output))
    return undefined;
  return "Setup has no services: they start afresh beside each sandbox and judge, after setup. Run migrations in `start`.";
}
