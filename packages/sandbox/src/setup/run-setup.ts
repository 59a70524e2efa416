// Runs a setup on a checkout, and keeps the container's files as an image. A large workspace is kept in its volume.

import { randomUUID } from "node:crypto";
import type { Duplex } from "node:stream";
import { type Footprint, formatDuration, InputError, oneLine } from "@loopyard/core";
import { z } from "zod";
import type { BoxSpec } from "../box/container-spec.ts";
import type { BoxOptions, Launcher } from "../box/launcher.ts";
import type { ShimBox } from "../box/shim-box.ts";
import type { ExecOptions, ExecResult, Workspace } from "../box/types.ts";
import type { CacheScope, Caches } from "../caches/caches.ts";
import { SHAREABLE } from "../channel/protocol.ts";
import { commitContainer, removeVolume } from "../docker/client.ts";
import type { DockerContext } from "../docker/context.ts";
import { labelsFor } from "../docker/labels.ts";
import { SetupError } from "../errors.ts";
import { staysInside } from "../files/paths.ts";
import { trustIn } from "../images/trust.ts";
import { SETUP_VOLUME, WORKSPACE } from "../layout.ts";
import { overlaysWork } from "../overlay/probe.ts";
import { type KeptVolume, keepVolume } from "./kept-volume.ts";

const FOOTPRINT_BYTES = 256 * 1024 ** 2;

export interface Setup extends BoxOptions {
  key: string;
  /** A shell command. */
  run: string;
  env: Record<string, string>;
  /** Certificates, as PEM, that its tools trust besides the image's own. */
  authorities?: string[];
  commit: string;
  /** Fills the workspace with a checkout of `commit`. */
  checkOut(workspace: Workspace): Promise<void>;
  /**
   * Every setup starts with a copy of the caches. With `keep`, its additions are saved, so no agent's code may be in
   * its checkout. With `share-packages`, it also gets the npm packages that agents have added, and saves new ones.
   */
  caches?: { scope: CacheScope; use: "keep" | "share-packages" | "read" };
  onConnection: (socket: Duplex) => void;
  /** Asked once setup has passed, for its record. */
  refusedHosts?(): string[];
  onOutput: ExecOptions["onOutput"];
  timeoutMs: number;
  signal?: AbortSignal;
}

interface Tools {
  context: DockerContext;
  launcher: Launcher;
  caches: Caches;
  commit(box: ShimBox): Promise<string>;
}

const paths = z.array(z.string());
const footprintSchema: z.ZodType<Footprint> = z.object({
  traced: z.boolean(),
  readHistory: z.boolean(),
  usedFiles: paths,
  listedFolders: paths,
  folders: paths,
  written: z.array(z.object({ path: z.string(), oid: z.string().nullable() })),
  outputs: z.array(z.string().refine(staysInside)),
});

const sizeSchema = z.object({ isLarge: z.boolean(), shareable: z.array(z.enum(SHAREABLE)) });

/**
 * The workspace is a volume, since a container's own file system does not record every read. Committing a container
 * leaves volumes out. So either the volume is kept, for overlays, or a second container copies the workspace onto the
 * first container's image.
 */
export async function runSetup(
  { context, launcher, caches, commit }: Tools,
  from: Pick<BoxSpec, "image" | "imageEnv">,
  setup: Setup,
): Promise<{ image: string; footprint: Footprint; volume?: KeptVolume }> {
  const spec = await launcher.withCache(await launcher.spec("setup", from, setup), setup.caches?.scope, "setup");
  const { docker, options } = context;
  // A volume that a crash leaves behind is removed at the next start.
  const name = `loopyard-setup-${randomUUID()}`;
  await docker.createVolume({ Name: name, Labels: labelsFor(options.installation, "setup", setup.owner) });
  let isKept = false;
  const withVolume = (Target: string): BoxSpec["volumes"] => [
    ...spec.volumes,
    { Type: "volume", Source: name, Target },
  ];
  try {
    await using box = (await launcher.open({ ...spec, volumes: withVolume(WORKSPACE) })).serve(setup.onConnection);
    const footprint = await runIn(box, setup, caches);
    const { isLarge, shareable } = await box.call("sizeUpOutputs", {}, sizeSchema);
    await box.halt();
    if (isLarge && (await overlaysWork(context, launcher, spec, name))) {
      const volume = await keepVolume(context, name, shareable);
      const image = await commit(box);
      isKept = true;
      return { image, footprint, volume };
    }
    const draft = await commitContainer(box.container);
    const volumes = withVolume(SETUP_VOLUME);
    await using copier = await launcher.open({ ...spec, role: "layer", image: draft, volumes, mounts: [] });
    await copyWorkspace(copier);
    return { image: await commit(copier), footprint };
  } catch (error) {
    throw error instanceof InputError ? new SetupError(error.message) : error;
  } finally {
    if (!isKept) context.afterRemovals(() => removeVolume(docker, name));
  }
}

async function runIn(box: ShimBox, setup: Setup, caches: Caches): Promise<Footprint> {
  const { scope, use } = setup.caches ?? {};
  const keepPackages = scope && use === "share-packages" ? await caches.lendPackages(box, scope) : undefined;
  await setup.checkOut(box);
  await box.call("watchSetup", {}, z.null());
  const result = await box.exec({
    argv: ["/bin/sh", "-c", setup.run],
    env: { ...setup.env, ...(await trustIn(box, setup.authorities ?? [], setup.env)) },
    signal: setup.signal,
    timeoutMs: setup.timeoutMs,
    onOutput: setup.onOutput,
  });
  setup.signal?.throwIfAborted();
  const problem = problemOf(result, setup);
  if (problem) throw new SetupError(`Setup ${problem}.`);
  const footprint = await box.call("footprintOfSetup", {}, footprintSchema, FOOTPRINT_BYTES);
  await keepPackages?.();
  if (scope && use === "keep") await caches.keep(box, scope, "setup");
  return footprint;
}

async function copyWorkspace(box: ShimBox): Promise<void> {
  await box.call("emptyWorkspace", {}, z.null());
  let said = "";
  const onOutput = (chunk: Buffer): void => {
    said = (said + chunk).slice(-1_000);
  };
  const result = await box.exec({ argv: ["/bin/cp", "-a", `${SETUP_VOLUME}/.`, WORKSPACE], onOutput });
  if (result.kind === "exit" && result.code === 0) return;
  const message = `Setup's files cannot be kept: ${oneLine(said, 500) || result.kind}`;
  // Anything else, such as a full disk, is the machine's fault.
  throw said.includes("Permission denied") ? new SetupError(message) : new Error(message);
}

function problemOf(result: ExecResult, { timeoutMs }: Setup): string | undefined {
  switch (result.kind) {
    case "exit":
      return result.code === 0 ? undefined : `exited with code ${result.code}`;
    case "signal":
      return `was killed by ${result.signal}`;
    case "out-of-memory":
      return "ran out of memory";
    case "aborted":
      return `did not finish in ${formatDuration(timeoutMs)}. If it needs longer, raise \`setup.timeout\``;
  }
}
