export type { AgentEvent, AgentPackage } from "./adapter.ts";
export { agentCommand, agentModel, packageOf } from "./agent.ts";
export { proxyEnv } from "./environment.ts";
export { providersOf } from "./providers.ts";
export { Transcript } from "./transcript/transcript.ts";
