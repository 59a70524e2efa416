// A worktree holds a commit's files, a copy of setup's outputs, and the manifest's `files`. Only the commit's files are
// the agent's work.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { type Environment, pathMatcher } from "@loopyard/core";
import type { Worktree } from "@loopyard/git";
import { type PreparedImage, placeInWorktree } from "@loopyard/sandbox";
import { placeFiles } from "../run-cache/checkout.ts";
import type { RunCache } from "../run-cache/run-cache.ts";

export interface Workspace {
  /** The manifest's `files`, and the outputs of setup that the agent may not commit. */
  neverCommitted: string[];
  /** What the snapshot leaves out, once the agent has ended. */
  exclusions(): Promise<string[]>;
}

const restoredFrom = new WeakMap<Worktree, string>();

export async function layOut(
  runCache: RunCache,
  worktree: Worktree,
  { commit, branch, gitDir }: { commit: string; branch: string; gitDir?: string },
  prepared: PreparedImage,
  environment: Environment,
  outputsOnBase?: () => Promise<string[] | undefined>,
): Promise<Workspace> {
  const { setup, files = [] } = environment;
  const isInput = pathMatcher(setup?.inputs ?? []);
  const keep = [...(prepared.setup?.outputs ?? []), ...files.map(({ at }) => at)];
  // The agent may commit some outputs, such as a lockfile that setup made because the commit has none, or code that
  // setup generated from the agent's sources. A new path at the root is more likely a folder of dependencies.
  const isNested = (path: string): boolean => path.includes("/");
  // Asking about the base may cost a run of setup.
  const usual = prepared.setup?.outputs.some(isNested) ? await outputsOnBase?.() : undefined;
  const isGenerated = (path: string): boolean => isNested(path) && usual?.includes(path) === false;
  const committable = prepared.setup?.outputs.filter((path) => isInput(path) || isGenerated(path)) ?? [];
  const neverCommitted = keep.filter((path) => !committable.includes(path));
  const checkout = (): Promise<void> => worktree.checkout(commit, { branch, gitDir, keep, ignore: neverCommitted });

  await checkout();
  await prepared.restoreSetup(worktree.files);
  // Replacing an older setup's folder also removes the commit's own files in that folder, so check them out again.
  if (setup && restoredFrom.get(worktree) !== prepared.image) await checkout();
  restoredFrom.set(worktree, prepared.image);
  await placeFiles(runCache, environment, (tar, at) => placeInWorktree(worktree.files, at, tar));

  const writtenAt = (path: string): number | undefined => {
    try {
      return lstatSync(join(worktree.files, path)).ctimeMs;
    } catch {
      return undefined;
    }
  };
  const before = new Map(committable.map((path) => [path, writtenAt(path)]));
  return {
    neverCommitted,
    async exclusions(): Promise<string[]> {
      // `git add -A` in the sandbox takes these files too.
      if (committable.length === 0 || (await worktree.agentCommitted())) return neverCommitted;
      return [...neverCommitted, ...committable.filter((path) => writtenAt(path) === before.get(path))];
    },
  };
}
