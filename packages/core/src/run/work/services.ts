// What people and agents are told of a loop's services.
import type { ServiceSpec } from "../../spec/spec.ts";

/** How the message starts when a service does not come up. The worker has already retried. */
export const SERVICE_FAULT = "The service ";

/** As in "db: postgres:17 on localhost:5432". */
export function describeService(name: string, { image, port }: ServiceSpec): string {
  return `${name}: ${image} on localhost${port === undefined ? "" : `:${port}`}`;
}

/** The variables are in the manifest, which is no secret, and an agent needs them to log in. */
export function briefOnServices(services: Record<string, ServiceSpec> = {}): string {
  const lines = Object.entries(services).map(([name, service]) => {
    const variables = Object.entries(service.env).map(([key, value]) => `${key}=${value}`);
    return `- ${describeService(name, service)}${variables.length > 0 ? `, started with ${variables.join(" ")}` : ""}`;
  });
  if (lines.length === 0) return "";
  return [
    "These services are running. They start afresh for every pass and for the checks, so no data that you put in them lasts.",
    ...lines,
  ].join("\n");
}
