export type { AgentEvent, AgentPackage } from "./adapter.ts";
export { agentCommand, agentModel, packageOf } from "./agent.ts";
export { defaultModels, withRunsModel } from "./default-models.ts";
export { proxyEnv } from "./environment.ts";
export { agentsOf, providersOf } from "./providers.ts";
export { Transcript } from "./transcript/transcript.ts";
