// A setup that passes within one loop's limits may fail within another's, so only loops with equal limits share it.
import type { Environment } from "@loopyard/core";
import { digest } from "../digest.ts";

/** The hosts that setup may reach, and its credentials, in no particular order. Empty if it can download nothing. */
export function accessOf({ setup, credentials = [] }: Environment): string[] {
  if (!setup?.network.length) return [];
  const tokens = credentials.map(({ host, tokenEnv, user, header }) => digest(host, tokenEnv, user, header));
  return [...new Set([...setup.network, ...tokens])].sort();
}

export function limitsOf(environment: Environment): unknown[] {
  const { setup, memoryBytes, cpus, runtime } = environment;
  return [accessOf(environment), setup?.timeoutMs, memoryBytes, cpus, runtime];
}
