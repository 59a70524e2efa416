// Setup runs the commit's own build scripts, which could rewrite the tests before any check sees them.
import type { Environment } from "@loopyard/core";
import { type PreparedImage, SetupError } from "@loopyard/sandbox";
import type { Job } from "../job.ts";

/** A protected file that setup changed or removed, unless the user's own setup does so on the base too. */
export async function protectedFileRewritten(
  job: Job,
  environment: Environment,
  prepared: PreparedImage,
  base: string,
  protectedFiles: string[],
): Promise<string | undefined> {
  if (prepared.setup?.commit === base) return undefined;
  const rewritten = await rewrittenBy(job, prepared, protectedFiles);
  if (rewritten.length === 0) return undefined;
  const usual = await job.setups.imageFor(job, environment, { commit: base, base }, "none").then(
    (onBase) => rewrittenBy(job, onBase.prepared, protectedFiles),
    (error: unknown): string[] => {
      if (error instanceof SetupError) return [];
      throw error;
    },
  );
  return rewritten.find((path) => !usual.includes(path));
}

async function rewrittenBy({ runCache }: Job, { setup }: PreparedImage, among: string[]): Promise<string[]> {
  if (!setup || setup.written.length === 0) return [];
  const wanted = new Set(among);
  const written = setup.written.filter(({ path }) => wanted.has(path));
  if (written.length === 0) return [];
  const files = await runCache.filesAt(await runCache.checkouts.filesOf(setup.commit));
  const before = new Map(files.map(({ path, oid }) => [path, oid]));
  return written.filter(({ path, oid }) => before.get(path) !== oid).map(({ path }) => path);
}
