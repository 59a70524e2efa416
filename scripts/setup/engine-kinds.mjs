// How each kind of private engine is installed and configured. `prepare` returns the command that serves its socket,
// with any variables that it needs.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { installFromCondaForge } from "./conda.mjs";
import { ensure } from "./lock.mjs";
import { cacheDir, run, toolEnv } from "./machine.mjs";
import { ensureNewerPrograms, newerBin } from "./newer-debian.mjs";
import { ensurePrograms } from "./system-packages.mjs";

const NO_NETWORK = { bridge: "none", iptables: false, "ip-forward": false, "ip-masq": false };
const PODMAN = "podman>=5.8,<5.9";
const podmanPrefix = join(cacheDir, "podman");
/** gVisor as docs/engines.md says to set it up, and with its own overlay, which Loopyard has to refuse. */
const RUNTIMES = {
  runsc: { path: join(newerBin, "runsc"), runtimeArgs: ["--overlay2=none", "--network=none"] },
  "runsc-overlay": { path: join(newerBin, "runsc"), runtimeArgs: ["--network=none"] },
};

export const KINDS = { docker: systemDocker, "docker-28": currentDocker, podman };

/** The Docker of the machine's own release, with the classic image store. */
async function systemDocker(engine, { bridges }, settings = {}) {
  await ensurePrograms({ dockerd: "docker.io" }, "for a private Docker engine");
  const config = {
    hosts: [engine.host],
    pidfile: join(engine.runDir, "dockerd.pid"),
    "data-root": join(engine.dir, "data"),
    "exec-root": join(engine.runDir, "exec"),
    // dockerd uses the machine's containerd if one runs.
    "containerd-namespace": engine.namespace,
    // Engines otherwise put all their containers in one cgroup, where a busy engine starves the others.
    ...(!engine.rootless && { "exec-opts": ["native.cgroupdriver=cgroupfs"], "cgroup-parent": `/${engine.namespace}` }),
    ...(bridges ? {} : NO_NETWORK),
    ...settings,
  };
  return { command: ["dockerd", "--config-file", write(engine, "daemon.json", JSON.stringify(config, null, 2))] };
}

/** With the containerd image store and gVisor. It still uses the machine's runc and init. */
async function currentDocker(engine, { bridges }) {
  await ensureNewerPrograms();
  const { command } = await systemDocker(
    engine,
    { bridges },
    { features: { "containerd-snapshotter": true }, ip6tables: false, runtimes: RUNTIMES },
  );
  const env = { PATH: [newerBin, toolEnv.PATH].join(delimiter) };
  if (!engine.rootless) return { command, env };
  // It needs a network namespace of its own, which here leads nowhere. In its copy of /run, the two names are links to
  // root's own folders.
  const inside = ["unshare", "--net", "sh", "-c", 'rm -f /run/docker /run/containerd && exec "$@"', "sh"];
  const namespace = ["rootlesskit", `--state-dir=${engine.runDir}/kit`, "--copy-up=/run", "--propagation=rslave"];
  return { command: [...namespace, ...inside, ...command], env };
}

async function podman(engine) {
  await ensurePrograms({ catatonit: "catatonit" }, "as Podman's init");
  const program = join(podmanPrefix, "bin/podman");
  const otherwise = "The tests on Podman take it from conda-forge. Install micromamba.";
  const isThere = () => existsSync(program);
  await ensure(podmanPrefix, isThere, () => installFromCondaForge(PODMAN, podmanPrefix, otherwise));

  // Podman would otherwise ask for more than this machine's hard limits allow.
  const [files, processes] = run("bash", ["-c", "ulimit -Hn; ulimit -Hu"]).replaceAll("unlimited", "-1").split("\n");
  const containers = `[containers]
default_ulimits = ["nofile=${files}:${files}", "nproc=${processes}:${processes}"]
seccomp_profile = "${podmanPrefix}/share/containers/seccomp.json"
[network]
network_config_dir = "${engine.dir}/networks"
[engine]
cgroup_manager = "cgroupfs"
events_logger = "file"
lock_type = "file"
tmp_dir = "${engine.runDir}/libpod"
conmon_path = ["${podmanPrefix}/bin/conmon"]
helper_binaries_dir = ["${podmanPrefix}/lib/podman", "${podmanPrefix}/libexec/podman", "/usr/bin"]
runtime = "runc"
[engine.runtimes]
runc = ["${podmanPrefix}/bin/runc"]
`;
  const storage = `[storage]\ndriver = "overlay"\ngraphroot = "${engine.dir}/data"\nrunroot = "${engine.runDir}/storage"\n`;
  const env = {
    CONTAINERS_CONF: write(engine, "containers.conf", containers),
    CONTAINERS_STORAGE_CONF: write(engine, "storage.conf", storage),
    HOME: engine.dir,
  };
  write(engine, ".config/containers/policy.json", JSON.stringify({ default: [{ type: "insecureAcceptAnything" }] }));
  return { command: [program, "system", "service", "--time=0", engine.host], env };
}

function write(engine, name, text) {
  const path = join(engine.dir, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}
