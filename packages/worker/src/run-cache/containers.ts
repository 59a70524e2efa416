// What every container of a job needs: its owner, its image, its mounts and its caches.
import { createReadStream } from "node:fs";
import { type Environment, oneLine, plainText, unlessAborted } from "@loopyard/core";
import type { CacheScope, Image, Mount, Owner, PreparedImage } from "@loopyard/sandbox";
import { digest } from "../digest.ts";
import type { JobContext } from "../job-context.ts";
import { accessOf } from "../setup/limits.ts";

/** A commit, and the commit of the target branch that it builds on. */
export interface Subject {
  commit: string;
  base: string;
}

export function ownerOf({ order }: JobContext): Owner {
  return { runId: order.runId, loop: order.kind === "gate" ? undefined : order.loop };
}

export function progressOf(job: JobContext, what: string): (line: string) => void {
  return (line) => {
    void job.output.write(`${plainText(line).trimEnd()}\n`);
    job.show({ text: `${what}: ${oneLine(line, 100)}` });
  };
}

export function referenceMounts({ runCache }: JobContext, { references }: Environment): Promise<Mount[]> {
  return Promise.all(references.map((reference) => runCache.mountOf(reference, reference.at)));
}

export function imageOf(job: JobContext, environment: Environment): Promise<Image> {
  return unlessAborted(obtainImage(job, environment), job.signal);
}

async function obtainImage(job: JobContext, { image }: Environment): Promise<Image> {
  const progress = progressOf(job, "Getting the image");
  if (image.kind !== "build") return job.engine.image(image, progress);
  const file = await job.runCache.blobFile(image.context);
  const { dockerfile } = image;
  return job.engine.image(
    { kind: "build", key: digest(image), dockerfile, context: () => createReadStream(file) },
    progress,
  );
}

/** The environment's image, with no setup. */
export async function bareImage(job: JobContext, environment: Environment): Promise<PreparedImage> {
  return job.engine.prepareImage(await imageOf(job, environment));
}

/**
 * A built image is keyed by its Dockerfile's name, so that the caches outlast a rebuild. A setup gets no cached
 * package that it could not have downloaded itself.
 */
export function cachesOf({ runCache }: JobContext, environment: Environment, { imageEnv }: PreparedImage): CacheScope {
  const { image, env, setup } = environment;
  const name = image.kind === "build" ? image.dockerfile : image;
  return { key: digest(runCache.spec.source, name, imageEnv, env, setup?.run, ...accessOf(environment)), env };
}

/** Whether no agent of this run has had a hand in the commit. Only what ran on such a commit may fill the caches. */
export function isUsersOwn({ order }: JobContext, { commit, base }: Subject): boolean {
  return commit === order.runBase || (commit === base && order.kind !== "pass" && order.tip === order.runBase);
}
