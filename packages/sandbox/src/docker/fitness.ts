// What an engine's containers can be given, and what it must be asked for. These are pure decisions.
import { MissingError } from "@loopyard/core";
import type { User } from "../user.ts";

/** The part of the engine's `/info` that matters here. */
export interface EngineInfo {
  ServerVersion: string;
  NCPU: number;
  MemTotal?: number;
  /** Only Podman has it. */
  BuildahVersion?: string;
  SecurityOptions?: string[] | null;
  Runtimes?: Record<string, unknown> | null;
  DefaultRuntime?: string;
  CgroupVersion?: string;
  MemoryLimit?: boolean;
  PidsLimit?: boolean;
  CpuCfsQuota?: boolean;
}

/** The Loopyard process that uses the engine. */
export interface Caller {
  /** Who owns its worktrees. */
  owner: User;
  /** `namespace` is root only within a user namespace, as a worker in a rootless engine's container is. */
  root?: "machine" | "namespace";
}

export interface Fitness {
  name: "Docker" | "Podman";
  version: string;
  rootless: boolean;
  /** The user that a container must run as, so that its files belong to the worktrees' owner. */
  user: User;
  securityOptions: string[];
  runtimes: string[];
  /** Which limits the engine can set. */
  limits: Record<"memory" | "processes" | "cpus", boolean>;
  /** What the engine's containers will lack. */
  warnings: string[];
}

/** Refuses an engine on which no pass could work. */
export function vetEngine(info: EngineInfo, caller: Caller): Fitness {
  const has = (name: string): boolean =>
    info.SecurityOptions?.some((option) => option.split(",")[0] === `name=${name}`) ?? false;
  const name = info.BuildahVersion ? "Podman" : "Docker";
  const rootless = has("rootless");
  if (has("userns")) {
    throw new MissingError(
      `This ${name} engine has userns-remap, under which no user of a container can write your worktrees. ` +
        "Use an engine without userns-remap, such as a rootless engine.",
    );
  }
  if (rootless && caller.root === "machine") {
    throw new MissingError(
      `This ${name} engine is rootless, so its containers cannot write root's worktrees. ` +
        "Run Loopyard as the user who runs the engine, without sudo.",
    );
  }
  // Rootless Podman claims whatever the kernel has, though only root may use cgroup v1.
  const hasCgroups = !(rootless && info.CgroupVersion === "1");
  const limits = {
    memory: hasCgroups && info.MemoryLimit !== false,
    processes: hasCgroups && info.PidsLimit !== false,
    cpus: hasCgroups && info.CpuCfsQuota !== false,
  };
  const dropped = (["memory", "processes"] as const).filter((what) => !limits[what]);
  const remedy = rootless ? " A rootless engine needs cgroup v2 and systemd for that." : "";
  return {
    name,
    version: info.ServerVersion,
    rootless,
    // A rootless engine maps a container's root to the user who runs it, and every other id to a stranger.
    user: rootless && !caller.root ? { uid: 0, gid: 0 } : caller.owner,
    // The other way to let a container into a worktree is `:z`, for which the engine would walk and relabel, with its
    // own rights, a tree in which an agent may be swapping folders for links.
    securityOptions: ["no-new-privileges", ...(has("selinux") ? ["label=disable"] : [])],
    // Podman lists runtimes that are not installed, and its API silently gives every container the default one.
    runtimes: name === "Podman" ? [info.DefaultRuntime ?? "crun"] : Object.keys(info.Runtimes ?? {}).sort(),
    limits,
    warnings: dropped.map(
      (what) => `The engine cannot limit ${what}, so an agent can use up all that the machine has.${remedy}`,
    ),
  };
}

/** Such as "Podman 5.8.2, rootless". */
export function describeEngine({ name, version, rootless }: Fitness): string {
  return `${name} ${version}${rootless ? ", rootless" : ""}`;
}

/** Why containers cannot have this runtime, if they cannot. */
export function runtimeProblem(engine: Fitness, runtime: string | undefined): string | undefined {
  if (runtime === undefined || engine.runtimes.includes(runtime)) return undefined;
  const remedy =
    engine.name === "Podman"
      ? "Podman's API offers only its default runtime, so make this runtime the default in containers.conf"
      : "Add the runtime to `runtimes` in the engine's daemon.json";
  return (
    `${describeEngine(engine)} has no runtime ${JSON.stringify(runtime)}. It has: ${engine.runtimes.join(", ")}.\n` +
    `${remedy}, or change \`runtime\` in the manifest.`
  );
}
