// Which protected files a judge watches. A check is held to its own loop's protection, whichever job runs it.
import type { BoundCheck, LoopSpec } from "@loopyard/core";
import { rulesFor } from "@loopyard/runners";
import { digest } from "../digest.ts";
import type { Job } from "../job.ts";

/** `merge.checks` belong to no loop. They are held to the protection of all the loops that are being judged. */
function loopsOf({ runCache, order }: Job, { owner }: BoundCheck): LoopSpec[] {
  if (owner !== undefined) return [runCache.loopSpec(owner)];
  const judged = order.kind === "gate" ? order.candidates.map(({ specName }) => specName) : [order.specName];
  return judged.map((name) => runCache.loopSpec(name));
}

const protectionKeys = new WeakMap<LoopSpec, string>();

/** Equal for loops that protect the same paths. */
function protectionKey({ runCache }: Job, loop: LoopSpec): string {
  const key =
    protectionKeys.get(loop) ??
    digest([...new Set(rulesFor(runCache.spec.loops, loop).map(({ path }) => path))].sort(), loop.unprotect.toSorted());
  protectionKeys.set(loop, key);
  return key;
}

/** Checks share a judge or a result only if their keys are equal, since one check may write what another protects. */
export function watchKey(job: Job, bound: BoundCheck): string {
  return digest([...new Set(loopsOf(job, bound).map((loop) => protectionKey(job, loop)))].sort());
}

/**
 * The files of the base that neither these checks nor their setup may change: those that any of their loops protects.
 * `own` stands for the protected files of the job's own loop, which may have exemptions.
 */
export async function watchedFiles(job: Job, base: string, checks: BoundCheck[], own?: string[]): Promise<string[]> {
  const { runCache, order } = job;
  const ownKey = order.kind === "gate" ? undefined : protectionKey(job, runCache.loopSpec(order.specName));
  const loops = new Map(checks.flatMap((bound) => loopsOf(job, bound)).map((loop) => [protectionKey(job, loop), loop]));
  const files = await Promise.all(
    [...loops].map(async ([key, { name }]) =>
      own && key === ownKey ? own : (await runCache.protection(name, base)).files,
    ),
  );
  return [...new Set(files.flat())];
}
