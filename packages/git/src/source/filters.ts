import { type Place, withConfig } from "../run/environment.ts";
import { listSettings } from "./config.ts";

/** What `git lfs install --local` writes. */
const GIT_LFS = /^git[- ]lfs (clean|smudge|filter-process)( --skip)?( -- %f)?$/;

/**
 * For a command that reads or writes the user's checkout. A filter in the repository's own config often names a script
 * in the tree, which an agent may have written, so only the user's global filters and git-lfs itself stay on.
 */
export async function withoutOwnFilters(place: Place): Promise<Place> {
  const trusted = new Map<string, string>();
  const overrides: Record<string, string> = {};
  for (const { scope, key, value } of await listSettings(place)) {
    const filter = /^(filter\..+)\.(clean|smudge|process)$/.exec(key)?.[1];
    if (!filter) continue;
    if ((scope !== "local" && scope !== "worktree") || GIT_LFS.test(value)) trusted.set(key, value);
    else Object.assign(overrides, { [key]: trusted.get(key) ?? "", [`${filter}.required`]: "false" });
  }
  return { ...place, env: withConfig(place.env, overrides) };
}
