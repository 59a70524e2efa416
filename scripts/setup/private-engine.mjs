import { spawn } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_HOST } from "../../packages/sandbox/src/docker/endpoint.mjs";
import { answers } from "./engine-api.mjs";
import { ensure, withLock } from "./lock.mjs";
import { cacheDir, isLinuxRoot, MissingError, run, SetupError, say, toolEnv } from "./machine.mjs";
import { ensurePrograms } from "./system-packages.mjs";

const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 30_000;
const NO_NETWORK = { bridge: "none", iptables: false, "ip-forward": false, "ip-masq": false };

/** Where the engine of this name keeps its things. */
export function privateEngine(name) {
  // containerd's sockets lie below runDir, and a socket's path holds at most 107 bytes.
  if (!/^[a-z0-9][a-z0-9-]{0,31}$/.test(name)) {
    throw new SetupError(`"${name}" cannot name an engine: use up to 32 lower-case letters, digits and dashes.`);
  }
  const dir = join(cacheDir, "engines", name);
  const runDir = join("/run/loopyard", name);
  return {
    name,
    dir,
    runDir,
    host: `unix://${runDir}/docker.sock`,
    config: join(dir, "daemon.json"),
    log: join(dir, "dockerd.log"),
    pidFile: join(runDir, "dockerd.pid"),
    namespace: `loopyard-${name}`,
  };
}

export async function startEngine(engine, { netns = false } = {}) {
  await ensure(
    `the engine ${engine.name}`,
    () => answers(engine.host),
    async () => {
      requireRoot();
      // An engine with no bridge deletes docker0 as it starts, so beside the machine's own it must be kept apart.
      const apart = netns || (await answers(DEFAULT_HOST));
      await ensurePrograms({ dockerd: "docker.io", ...(apart && { ip: "iproute2" }) }, "for a private Docker engine");
      say(`starting a private Docker engine in ${engine.dir}`);
      await endDaemons(engine);
      writeConfig(engine, netns);
      const command = [...(apart ? enterNamespace(engine) : []), "dockerd", "--config-file", engine.config];
      await untilUp(engine, launch(engine, command));
    },
  );
}

/** Images and containers are kept for the next start, unless `remove`. */
export async function stopEngine(engine, { remove = false } = {}) {
  requireRoot();
  await withLock(`the engine ${engine.name}`, async () => {
    await endDaemons(engine);
    if (!remove) return;
    if (existsSync(`/run/netns/${engine.namespace}`)) run("ip", ["netns", "delete", engine.namespace]);
    const mounts = readFileSync("/proc/mounts", "utf8")
      .split("\n")
      .map((line) => line.split(" ")[1] ?? "")
      .filter((point) => [engine.dir, engine.runDir].some((dir) => point.startsWith(`${dir}/`)));
    for (const point of mounts.reverse()) run("umount", ["--lazy", point]);
    run("rm", ["-rf", "--one-file-system", engine.dir, engine.runDir]);
  });
}

function requireRoot() {
  if (!isLinuxRoot) throw new MissingError("A private Docker engine needs root on Linux. Run this with sudo.");
}

function writeConfig(engine, bridges) {
  mkdirSync(engine.dir, { recursive: true });
  mkdirSync(engine.runDir, { recursive: true });
  const config = {
    hosts: [engine.host],
    pidfile: engine.pidFile,
    "data-root": join(engine.dir, "data"),
    "exec-root": join(engine.runDir, "exec"),
    // dockerd uses the machine's containerd if one runs.
    "containerd-namespace": engine.namespace,
    // Engines otherwise put all their containers in one cgroup, where a busy engine starves the others.
    "exec-opts": ["native.cgroupdriver=cgroupfs"],
    "cgroup-parent": `/${engine.namespace}`,
    ...(bridges ? {} : NO_NETWORK),
  };
  writeFileSync(engine.config, JSON.stringify(config, null, 2));
}

function enterNamespace({ namespace }) {
  const path = `/run/netns/${namespace}`;
  if (!existsSync(path)) run("ip", ["netns", "add", namespace]);
  run("ip", ["-n", namespace, "link", "set", "lo", "up"]);
  // Not `ip netns exec`, which remounts /sys and so hides the cgroups.
  return ["nsenter", `--net=${path}`];
}

function launch(engine, [program, ...args]) {
  const log = openSync(engine.log, "w");
  // The daemon outlives this caller, so it takes nothing from its folder, streams or variables but PATH and proxies.
  const env = Object.fromEntries(Object.entries(toolEnv).filter(([key]) => /^(PATH|(https?|no)_proxy)$/i.test(key)));
  const daemon = spawn(program, args, { cwd: "/", env, detached: true, stdio: ["ignore", log, log] });
  closeSync(log);
  daemon.unref();
  return daemon;
}

async function untilUp(engine, daemon) {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await answers(engine.host))) {
    if (daemon.exitCode !== null || daemon.signalCode !== null || Date.now() > deadline) {
      const tail = readFileSync(engine.log, "utf8").trim().split("\n").slice(-8).join("\n");
      throw new MissingError(
        `The private engine did not start. Set DOCKER_HOST to one that runs, or mend what ${engine.log} says:\n${tail}`,
      );
    }
    await sleep(100);
  }
}

/** Ends the engine's dockerd and containerd, and clears the pid files and sockets that a killed one leaves. */
async function endDaemons(engine) {
  const containerd = join(engine.runDir, "exec/containerd");
  await endProcess(engine.pidFile, engine.config);
  await endProcess(join(containerd, "containerd.pid"), `${containerd}/`);
  for (const path of [engine.pidFile, join(engine.runDir, "docker.sock")]) rmSync(path, { force: true });
  for (const name of ["containerd.pid", "containerd.sock", "containerd.sock.ttrpc", "containerd-debug.sock"]) {
    rmSync(join(containerd, name), { force: true });
  }
}

async function endProcess(pidFile, argument) {
  const pid = Number(readOrEmpty(pidFile));
  // A stale file's pid may be another program's by now.
  const isOurs = () => readOrEmpty(`/proc/${pid}/cmdline`).includes(argument);
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    if (isOurs()) process.kill(pid, signal);
    const deadline = Date.now() + STOP_TIMEOUT_MS;
    while (isOurs() && Date.now() < deadline) await sleep(50);
  }
}

function readOrEmpty(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
