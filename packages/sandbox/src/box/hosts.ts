import type { DockerContext } from "../docker/context.ts";
import { keyOf } from "../keys.ts";
import { HOSTS } from "./container-spec.ts";

/** The file to mount at /etc/hosts. A service's name resolves too, as settings written for Compose expect. */
export function hostsFile(context: DockerContext, services: string[]): Promise<string> {
  if (services.length === 0) return context.file("hosts", HOSTS);
  return context.file(`hosts-${keyOf(services)}`, HOSTS + services.map((name) => `127.0.0.1\t${name}\n`).join(""));
}
