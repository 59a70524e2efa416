// What shows that a service is ready.
import type { ServiceSpec } from "@loopyard/core";
import type { ImageConfig } from "./container.ts";

export interface Readiness {
  /** One of them must accept a connection, unless there are none. */
  ports: number[];
  /** Then this must exit with 0, in the service. */
  command?: { argv: string[]; called: string };
}

/**
 * A `port` is waited for even with `ready`. PostgreSQL's image first runs a server on a unix socket alone, to make its
 * database, and `pg_isready` takes that one for the real one.
 */
export function readinessOf(spec: ServiceSpec, image: ImageConfig): Readiness {
  const { ready, port } = spec;
  const ports = port === undefined ? [] : [port];
  if (ready) return { ports, command: { argv: shell(ready), called: "its `ready` command" } };
  const [form, ...words] = image.Healthcheck?.Test ?? [];
  if (port === undefined && (form === "CMD" || form === "CMD-SHELL"))
    return { ports, command: { argv: form === "CMD" ? words : shell(words.join(" ")), called: "its HEALTHCHECK" } };
  return { ports: portsOf(spec, image) };
}

/** The TCP ports on which it may listen. */
export function portsOf({ port }: ServiceSpec, { ExposedPorts }: ImageConfig): number[] {
  if (port !== undefined) return [port];
  const exposed = Object.keys(ExposedPorts ?? {}).filter((each) => /^\d+(\/tcp)?$/.test(each));
  return exposed.map((each) => Number.parseInt(each, 10));
}

function shell(command: string): string[] {
  return ["/bin/sh", "-c", command];
}
