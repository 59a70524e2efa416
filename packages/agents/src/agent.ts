import type { AgentSpec } from "@loopyard/core";
import type { Adapter, AgentModel, AgentPackage, Command } from "./adapter.ts";
import { claude } from "./adapters/claude.ts";
import { codex } from "./adapters/codex.ts";
import { command } from "./adapters/command.ts";
import { copilot } from "./adapters/copilot.ts";
import { gemini } from "./adapters/gemini.ts";
import { opencode } from "./adapters/opencode.ts";
import { agentEnv } from "./environment.ts";

export const adapters: Record<AgentSpec["kind"], Adapter> = { claude, codex, copilot, gemini, opencode, command };

export function packageOf(spec: AgentSpec): AgentPackage | undefined {
  return adapters[spec.kind].package;
}

/** The model as the gateway will see it. A `command` agent chooses its own. */
export function agentModel(spec: AgentSpec): AgentModel | undefined {
  return adapters[spec.kind].model?.(spec);
}

/** The command takes its prompt on standard input, and needs a new, writable HOME. */
export function agentCommand(spec: AgentSpec, options: { gatewayUrl: string; network?: string[] }): Command {
  const { argv, env } = adapters[spec.kind].command(spec, options.gatewayUrl);
  return { argv, env: { ...agentEnv(options.gatewayUrl, options.network ?? []), ...env } };
}
