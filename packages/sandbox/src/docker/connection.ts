// From the engine that the user has chosen to dockerode's options, and to advice for when it does not answer.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { MissingError, messageOf } from "@loopyard/core";
import type Docker from "dockerode";
import { type Endpoint, findEndpoint } from "./endpoint.mjs";

const PORTS = { http: 2375, https: 2376, ssh: 22 };

export function chosenEndpoint(env: NodeJS.ProcessEnv = process.env): Endpoint {
  try {
    return findEndpoint(env);
  } catch (cause) {
    throw new MissingError(messageOf(cause), { cause });
  }
}

/** The whole address is given, since dockerode would otherwise guess at a socket. */
export function optionsFor({ host, namedBy, tls }: Endpoint): Docker.DockerOptions {
  const socket = /^(?:unix|npipe):\/\/(.*)/.exec(host);
  if (socket) return { socketPath: socket[1] || "/var/run/docker.sock" };
  const address = host.includes("://") ? host : `tcp://${host}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.hostname || !["tcp:", "http:", "https:", "ssh:"].includes(url.protocol)) {
    throw new MissingError(
      `${namedBy} gives ${host}, which is no engine's address, as unix:///var/run/docker.sock is.`,
    );
  }
  const secure = tls || url.port === String(PORTS.https);
  const protocol = url.protocol === "ssh:" ? "ssh" : secure ? "https" : "http";
  return {
    protocol,
    host: url.hostname,
    port: url.port || PORTS[protocol],
    ...(protocol === "ssh" && { username: url.username, sshOptions: { agent: process.env.SSH_AUTH_SOCK } }),
    ...Object.fromEntries(Object.entries(tls ?? {}).map(([name, file]) => [name, readFileSync(file)])),
  };
}

export function noAnswer({ host, namedBy }: Endpoint, cause: unknown, env = process.env): MissingError {
  const where = namedBy ? `${host}, which ${namedBy} names` : host;
  const other = usualSockets(env).find((path) => `unix://${path}` !== host && existsSync(path));
  const lines = [
    `No Docker engine answers at ${where} (${messageOf(cause)}).`,
    "Start that engine, or choose an engine that this user may use, with `docker context use` or DOCKER_HOST.",
    ...(other ? [`This machine has another engine's socket: export DOCKER_HOST=unix://${other}`] : []),
  ];
  return new MissingError(lines.join("\n"), { cause });
}

/** These are only suggested, never used, since a socket may be left over from an engine that is no longer in use. */
function usualSockets({ XDG_RUNTIME_DIR: runDir }: NodeJS.ProcessEnv): string[] {
  const rootless = runDir ? [join(runDir, "docker.sock"), join(runDir, "podman/podman.sock")] : [];
  return [...rootless, "/run/podman/podman.sock", join(homedir(), ".docker/run/docker.sock")];
}
