import { spawn } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_HOST } from "../../packages/sandbox/src/docker/endpoint.mjs";
import { answers } from "./engine-api.mjs";
import { KINDS } from "./engine-kinds.mjs";
import { ensure, withLock } from "./lock.mjs";
import { cacheDir, isLinuxRoot, MissingError, run, SetupError, say, toolEnv } from "./machine.mjs";
import { ensurePrograms } from "./system-packages.mjs";

const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 30_000;
/** The account that runs rootless engines. It is added to the machine, with a range of ids, and cannot log in. */
const ROOTLESS_USER = "loopyard-rootless";

/** Where the engine of this name keeps its things. `kind` is a key of KINDS. */
export function privateEngine(name, { kind = "docker", rootless = false } = {}) {
  // containerd's sockets lie below runDir, and a socket's path holds at most 107 bytes.
  if (!/^[a-z0-9][a-z0-9-]{0,31}$/.test(name)) {
    throw new SetupError(`"${name}" cannot name an engine: use up to 32 lower-case letters, digits and dashes.`);
  }
  const dir = join(cacheDir, "engines", name);
  const runDir = join("/run/loopyard", name);
  return {
    name,
    kind,
    rootless,
    dir,
    runDir,
    host: `unix://${runDir}/docker.sock`,
    log: join(dir, "engine.log"),
    namespace: `loopyard-${name}`,
  };
}

export async function startEngine(engine, { netns = false } = {}) {
  await ensure(
    `the engine ${engine.name}`,
    () => answers(engine.host),
    async () => {
      requireRoot();
      // Docker with no bridge deletes docker0 as it starts, so beside the machine's own it must be kept apart.
      const apart = netns || (await answers(DEFAULT_HOST));
      if (apart) await ensurePrograms({ ip: "iproute2" }, "for a private engine");
      await endDaemons(engine);
      for (const dir of [engine.dir, engine.runDir]) mkdirSync(dir, { recursive: true });
      const { command, env } = await KINDS[engine.kind](engine, { bridges: netns });
      const account = engine.rootless ? await handOver(engine) : {};
      say(`starting the private engine ${engine.name} in ${engine.dir}`);
      const whole = [...(apart ? enterNamespace(engine) : []), ...(account.command ?? []), ...command];
      await untilUp(engine, launch(engine, whole, { ...account.env, ...env }));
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

/** The ids of the user who runs rootless engines. */
export async function ensureRootlessUser() {
  await ensurePrograms({ newuidmap: "uidmap" }, "for a rootless engine");
  const exists = () => readOrEmpty("/etc/passwd").includes(`\n${ROOTLESS_USER}:`);
  await ensure(`the user ${ROOTLESS_USER}`, exists, () => {
    say(`adding the user ${ROOTLESS_USER}, to run rootless engines`);
    run("useradd", ["--no-create-home", "--shell", "/usr/sbin/nologin", ROOTLESS_USER]);
  });
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(run("id", [flag, ROOTLESS_USER])));
  return { uid, gid };
}

/** Gives the engine's folders to that user. Returns what to put before its command, and the variables of a login. */
async function handOver(engine) {
  const { uid, gid } = await ensureRootlessUser();
  // Only what root has written. The images' files belong to ids in the user's range.
  run("chown", ["-RhP", "--from=0", `${uid}:${gid}`, engine.dir, engine.runDir]);
  return {
    command: ["setpriv", `--reuid=${uid}`, `--regid=${gid}`, "--clear-groups"],
    env: { HOME: engine.dir, XDG_RUNTIME_DIR: engine.runDir },
  };
}

function enterNamespace({ namespace }) {
  const path = `/run/netns/${namespace}`;
  if (!existsSync(path)) run("ip", ["netns", "add", namespace]);
  run("ip", ["-n", namespace, "link", "set", "lo", "up"]);
  // Not `ip netns exec`, which remounts /sys and so hides the cgroups.
  return ["nsenter", `--net=${path}`];
}

function launch(engine, [program, ...args], variables) {
  const log = openSync(engine.log, "w");
  // The daemon outlives this caller, so it takes nothing from its folder, streams or variables but PATH and proxies.
  const inherited = Object.entries(toolEnv).filter(([key]) => /^(PATH|(https?|no)_proxy)$/i.test(key));
  const env = { ...Object.fromEntries(inherited), ...variables };
  const daemon = spawn(program, args, { cwd: "/", env, detached: true, stdio: ["ignore", log, log] });
  closeSync(log);
  writeFileSync(join(engine.runDir, "engine.pid"), String(daemon.pid));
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

/** Ends the engine's daemons, and clears the pid files and sockets that a killed one leaves. */
async function endDaemons({ dir, runDir, host }) {
  const containerd = join(runDir, "exec/containerd");
  // Each file, and what the command line of its process holds.
  const daemons = {
    [join(runDir, "dockerd.pid")]: `${dir}/`,
    [join(runDir, "engine.pid")]: host,
    [join(containerd, "containerd.pid")]: `${containerd}/`,
    // Rootless Podman leaves this process to hold its user namespace.
    [join(runDir, "libpod/tmp/pause.pid")]: "catatonit\0-P",
  };
  for (const [pidFile, argument] of Object.entries(daemons)) {
    await endProcess(pidFile, argument);
    rmSync(pidFile, { force: true });
  }
  rmSync(join(runDir, "docker.sock"), { force: true });
  for (const name of ["containerd.sock", "containerd.sock.ttrpc", "containerd-debug.sock"]) {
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
