import { pushBranches, type Repo, takeIn } from "../src/index.ts";
import { newRepo, serve } from "./helpers.ts";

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
