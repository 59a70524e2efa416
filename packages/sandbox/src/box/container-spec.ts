import { posix } from "node:path";
import type Docker from "dockerode";
import { type ShimConfig, STOP_SIGNAL } from "../channel/protocol.ts";
import { type Host, pathOnHost } from "../docker/host.ts";
import { labelsFor, type Role } from "../docker/labels.ts";
import { staysInside } from "../files/paths.ts";
import { NODE, SHIM, WORKSPACE } from "../layout.ts";
import type { Overlay } from "../overlay/overlay.ts";
import type { Mount, Owner, Resources } from "../types.ts";

/** Threads count too, and a browser has hundreds. */
const MAX_PROCESSES = 4096;
/** Only what is used takes memory, and that counts against the container's limit. */
const SHM_BYTES = 1024 ** 3;
const HOSTNAME = "sandbox";
export const HOSTS = `127.0.0.1\tlocalhost ${HOSTNAME}\n::1\tlocalhost ip6-localhost ip6-loopback\n`;

export interface BoxSpec {
  role: Role;
  image: string;
  /** The ENV of the user's image. */
  imageEnv: Record<string, string>;
  volumes: Docker.MountSettings[];
  mounts: Mount[];
  /** The workspace, if it is neither the image's nor one of `mounts`. */
  overlay?: Overlay;
  resources: Resources;
  owner: Owner;
}

export function containerSpec(
  spec: BoxSpec,
  installation: string,
  host: Host,
  hostsFile: string,
): Docker.ContainerCreateOptions {
  const { memoryBytes, cpus, runtime } = spec.resources;
  const gateway = spec.role === "sandbox" || spec.role === "setup";
  const config: ShimConfig = { gateway, mounts: spec.mounts.flatMap((mount) => pathInWorkspace(mount) ?? []) };
  const binds = [...spec.mounts, { source: hostsFile, target: "/etc/hosts", readOnly: true }].map(
    ({ source, target, readOnly }): Docker.MountSettings => ({
      Type: "bind",
      Source: pathOnHost(host, source),
      Target: target,
      ReadOnly: readOnly,
    }),
  );
  return {
    Image: spec.image,
    // Few threads keep many idle shims cheap. A flag for V8 itself would void Node's code cache and slow each start.
    Entrypoint: [NODE, "--v8-pool-size=1", SHIM],
    Cmd: [JSON.stringify(config)],
    // These variables would change how the shim runs. Each exec is given the image's values again.
    Env: Object.keys(spec.imageEnv).flatMap((name) => (/^(NODE_|OPENSSL_|LD_PRELOAD$)/.test(name) ? [`${name}=`] : [])),
    User: `${host.user.uid}:${host.user.gid}`,
    WorkingDir: "/",
    Hostname: HOSTNAME,
    // The container still gets a namespace with only loopback, but the engine skips its network setup, which takes half
    // of the start time. The engine then writes no /etc/hosts.
    NetworkDisabled: true,
    Labels: labelsFor(installation, spec.role, spec.owner),
    Healthcheck: { Test: ["NONE"] },
    StopSignal: STOP_SIGNAL,
    OpenStdin: true,
    StdinOnce: true,
    AttachStdin: true,
    AttachStdout: true,
    AttachStderr: true,
    HostConfig: {
      Init: true,
      Runtime: runtime,
      NetworkMode: "none",
      CapDrop: ["ALL"],
      SecurityOpt: host.securityOptions,
      ...(host.limits.memory && { Memory: memoryBytes, MemorySwap: memoryBytes }),
      ...(host.limits.cpus && { NanoCpus: Math.round(Math.min(cpus ?? 0, host.cpus) * 1e9) }),
      ...(host.limits.processes && { PidsLimit: MAX_PROCESSES }),
      ShmSize: SHM_BYTES,
      Ulimits: [{ Name: "core", Soft: 0, Hard: 0 }],
      LogConfig: { Type: "none", Config: {} },
      Mounts: [...spec.volumes, ...binds],
    },
  };
}

export function pathInWorkspace({ target }: Mount): string | undefined {
  const path = posix.relative(WORKSPACE, target);
  return staysInside(path) ? path : undefined;
}
