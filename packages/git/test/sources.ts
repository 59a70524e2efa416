import { vi } from "vitest";
import { pushBranches, type Repo, takeIn } from "../src/index.ts";
import { newRepo, serve, useGlobalConfig } from "./helpers.ts";

export const SOURCE_KINDS = ["a path", "a URL", "a pushed copy"] as const;

/** Gives a function that brings `trunk` of the repository at `root` into `repo`, as a run with that kind of source does. */
export async function sourceOf(kind: (typeof SOURCE_KINDS)[number], root: string, repo: Repo) {
  const from = (location: string) => takeIn(repo, location, "trunk", "refs/upstream/branch");
  if (kind !== "a pushed copy") return () => from(kind === "a URL" ? `file://${root}` : root);
  const copy = await newRepo();
  const { remote } = await serve(copy);
  return async () => {
    await pushBranches(root, ["trunk"], remote);
    return from(copy.dir);
  };
}

/** Has Loopyard's git see only this config of the user's. The machine's own may set up git-lfs, or not. */
export function useOnlyConfig(text = "") {
  useGlobalConfig(text);
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
}

export const ALLOW_FILE_URLS = '[protocol "file"]\nallow = always\n';

/** The names under a prefix, without it. */
export async function namesUnder(repo: Repo, prefix: string) {
  return [...(await repo.listRefs(prefix)).keys()].map((ref) => ref.slice(prefix.length));
}
