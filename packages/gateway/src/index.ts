export { type Channel, type ChannelOptions, openChannel } from "./channel.ts";
export {
  credentialsOf,
  holdCredentials,
  isTokenVariable,
  missingToken,
  tokenVariablesIn,
} from "./egress/credentials/credentials.ts";
export type { GatewayEvent, Halt } from "./events.ts";
export { ProviderHealth } from "./inference/provider-health.ts";
export { type Patience, patienceFor } from "./inference/trouble.ts";
export { mergeSecrets } from "./merge-secrets.ts";
export { refuseUnknownModel } from "./pricing/models.ts";
export { type Finding, PROBE_MS } from "./probes/finding.ts";
export { probeHost } from "./probes/host.ts";
export { probeProvider } from "./probes/provider.ts";
export { missingKeyMessage, type Upstreams, upstreamsFrom, upstreamVariables } from "./upstreams.ts";
