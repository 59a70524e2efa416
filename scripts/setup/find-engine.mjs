import { existsSync } from "node:fs";
import { findEndpoint } from "../../packages/sandbox/src/docker/endpoint.mjs";
import { answers, isPlainHost } from "./engine-api.mjs";
import { canInstall, MissingError } from "./machine.mjs";
import { privateEngine, startEngine } from "./private-engine.mjs";
import { ensurePrograms } from "./system-packages.mjs";

const shared = privateEngine("default");

/** The engine that the installed command would use, or the reason why there is none. */
function chosenEndpoint() {
  try {
    return findEndpoint();
  } catch (error) {
    return { problem: error.message };
  }
}

/** The address of an engine that answers now. Installs and starts nothing. */
export async function findEngine() {
  const { host } = chosenEndpoint();
  if (host && (!isPlainHost(host) || (await answers(host)))) return host;
  return !engineIsUsersChoice() && (await answers(shared.host)) ? shared.host : undefined;
}

/** Whether the user names an engine that set-up cannot start, and must not replace with another. */
export function engineIsUsersChoice() {
  const { host, namedBy, problem } = chosenEndpoint();
  return Boolean(problem || namedBy) && host !== shared.host;
}

export async function provideEngine() {
  if (engineIsUsersChoice()) {
    const { host, namedBy, problem } = chosenEndpoint();
    throw new MissingError(
      problem ?? `No Docker engine answers at ${host}, which ${namedBy} names. Start it, or choose another.`,
    );
  }
  if (!canInstall) throw new MissingError(advice());
  // Redis comes along because its other source, a container image, needs a registry.
  await ensurePrograms({ dockerd: "docker.io", "redis-server": "redis-server" }, "since no Docker engine answers");
  // Where systemd runs, the package has just started an engine of its own.
  const started = await findEngine();
  if (started) return started;
  await startEngine(shared);
  return shared.host;
}

function advice() {
  if (existsSync("/var/run/docker.sock")) {
    return `The Docker engine at /var/run/docker.sock does not answer you. Start it, and on Linux join its group:
  sudo systemctl start docker && sudo usermod -aG docker "$USER"    # then log in again`;
  }
  return `Agents run in containers, and no Docker engine answers. Install one, or set DOCKER_HOST.
  Debian, Ubuntu:  sudo apt-get install docker.io && sudo usermod -aG docker "$USER"    # then log in again
  elsewhere:       https://docs.docker.com/get-started/get-docker/`;
}
