import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { answers, isPlainHost } from "./engine-api.mjs";
import { canInstall, MissingError } from "./machine.mjs";
import { privateEngine, SYSTEM_HOST, startEngine } from "./private-engine.mjs";
import { ensurePrograms } from "./system-packages.mjs";

const shared = privateEngine("default");

/** The address of an engine that answers now. Installs and starts nothing. */
export async function findEngine() {
  const { DOCKER_HOST, XDG_RUNTIME_DIR } = process.env;
  if (DOCKER_HOST) return !isPlainHost(DOCKER_HOST) || (await answers(DOCKER_HOST)) ? DOCKER_HOST : undefined;
  const desktop = `unix://${homedir()}/.docker/run/docker.sock`;
  const rootless = XDG_RUNTIME_DIR ? [`unix://${XDG_RUNTIME_DIR}/docker.sock`] : [];
  for (const host of [SYSTEM_HOST, desktop, ...rootless, shared.host]) {
    if (await answers(host)) return host;
  }
  const chosen = contextHost();
  return chosen?.startsWith("unix://") && (await answers(chosen)) ? chosen : undefined;
}

/** Colima, OrbStack and Docker Desktop for Linux name their sockets in the Docker CLI's current context. */
function contextHost() {
  const args = ["context", "inspect", "--format", "{{.Endpoints.docker.Host}}"];
  return spawnSync("docker", args, { encoding: "utf8", timeout: 10_000 }).stdout?.trim();
}

/** Whether DOCKER_HOST names an engine that set-up cannot start, and must not replace with another. */
export function engineIsUsersChoice() {
  return Boolean(process.env.DOCKER_HOST) && process.env.DOCKER_HOST !== shared.host;
}

export async function provideEngine() {
  if (engineIsUsersChoice()) {
    throw new MissingError(
      `No Docker engine answers at DOCKER_HOST (${process.env.DOCKER_HOST}). Start it, or unset that.`,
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
