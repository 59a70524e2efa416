import type { LoopSpec, Provider } from "@loopyard/core";
import { agentModel } from "./agent.ts";

/** The providers whose keys a loop's agent, planner and reviewers need. */
export function providersOf({ agent, planner, checks }: LoopSpec): Provider[] {
  const agents = [agent, planner?.agent, ...checks.map((check) => (check.kind === "review" ? check.agent : undefined))];
  return agents.flatMap((each) => (each && agentModel(each)?.provider) ?? []);
}
