import type { AgentSpec, LoopSpec, Provider } from "@loopyard/core";
import { agentModel } from "./agent.ts";

/** A loop's agent, planner, rescuers and reviewers. */
export function agentsOf({ agent, planner, onStuck = [], checks }: LoopSpec): AgentSpec[] {
  const reviewers = checks.flatMap((check) => (check.kind === "review" ? check.agent : []));
  const rescuers = onStuck.flatMap((rescue) => (rescue.kind === "agent" ? rescue.agent : []));
  return [agent, ...(planner ? [planner.agent] : []), ...rescuers, ...reviewers];
}

/** The providers whose keys a loop's agents need. */
export function providersOf(loop: LoopSpec): Provider[] {
  return agentsOf(loop).flatMap((agent) => agentModel(agent)?.provider ?? []);
}
