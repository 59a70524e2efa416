import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { MissingError } from "@loopyard/core";
import type Docker from "dockerode";
import { isWithin } from "../files/paths.ts";
import { sandboxUser } from "../user.ts";
import { engineInfo, ifFound } from "./client.ts";
import { type Caller, type Fitness, vetEngine } from "./fitness.ts";

/** The engine's machine. */
export interface Host extends Fitness {
  cpus: number;
  memoryBytes?: number;
  /** What is mounted in this process's own container, if it is one of the engine's. */
  ownMounts?: { Source: string; Destination: string }[];
}

export async function inspectHost(docker: Docker): Promise<Host> {
  const [info, id] = await Promise.all([engineInfo(docker), ownContainerId()]);
  const own = id ? await ifFound(docker.getContainer(id).inspect()) : undefined;
  return { ...vetEngine(info, await caller()), cpus: info.NCPU, memoryBytes: info.MemTotal, ownMounts: own?.Mounts };
}

/** The engine resolves a bind's source on its own machine. */
export function pathOnHost({ ownMounts }: Host, path: string): string {
  const full = resolve(path);
  if (!ownMounts) return full;
  const [mount] = ownMounts
    .filter(({ Destination }) => isWithin(full, Destination))
    .sort((a, b) => b.Destination.length - a.Destination.length);
  if (!mount) {
    throw new MissingError(
      `Sandboxes cannot mount ${full}, which exists only in the worker's own container. Put that folder on a volume.`,
    );
  }
  return mount.Source + full.slice(mount.Destination.length);
}

async function caller(): Promise<Caller> {
  if (process.getuid?.() !== 0) return { owner: sandboxUser };
  const map = "/proc/self/uid_map";
  const isMapped = existsSync(map) && !/^\s*0\s+0\s/.test(await readFile(map, "utf8"));
  return { owner: sandboxUser, root: isMapped ? "namespace" : "machine" };
}

async function ownContainerId(): Promise<string | undefined> {
  const table = "/proc/self/mountinfo";
  if (!existsSync(table)) return undefined;
  return /\/([0-9a-f]{64})(?:\/userdata)?\/hostname \/etc\/hostname /.exec(await readFile(table, "utf8"))?.[1];
}
