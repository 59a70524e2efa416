import type { Secrets } from "@loopyard/core";
import { upstreamVariables } from "@loopyard/gateway";

/** The keys, base URLs and notification URLs in the environment. `urlNames` are those that a manifest names. */
export function secretsIn(env: NodeJS.ProcessEnv, urlNames?: string[]): Secrets {
  const names = [...upstreamVariables, ...(urlNames ?? Object.keys(env).filter(isNotifyName))];
  return Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}

/** A controller outlives the command that brought it up and serves other runs, so it inherits no secret. */
export function withoutSecrets(env: NodeJS.ProcessEnv, urlNames: string[] = []): NodeJS.ProcessEnv {
  const named = new Set([...upstreamVariables, ...urlNames]);
  const isSecret = (name: string): boolean => named.has(name) || isNotifyName(name) || name.endsWith("_API_KEY");
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isSecret(name)));
}

function isNotifyName(name: string): boolean {
  return name.startsWith("LOOPYARD_NOTIFY_");
}
