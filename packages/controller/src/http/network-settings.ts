import type { Secrets } from "@loopyard/core";
import { adoptNetworkSettings } from "@loopyard/network";
import type { Context } from "../context.ts";
import type { App } from "./app.ts";

/**
 * A background controller has the environment of the command that started it, and may outlive that by days. A person
 * who is told to set a proxy or a CA sets it in their own terminal, so it is taken from each command that sends secrets.
 * This must follow the guard, which drops the secrets of a request that lacks the token.
 */
export function followNetworkSettings(app: App, { whileNeeded, env }: Context): void {
  if (!whileNeeded) return;
  app.addHook("preHandler", async ({ body }) => {
    const { secrets } = (body ?? {}) as { secrets?: Secrets };
    if (secrets) adoptNetworkSettings(env, secrets);
  });
}
