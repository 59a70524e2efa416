// Judges an edit to a package.json, of which only some keys are protected.
import { folderOf, oneLine } from "@loopyard/core";
import { INSTALL_SCRIPTS } from "../scripts/calls.ts";
import type { Reach } from "../scripts/reach.ts";
import { steeringKeys } from "./packages.ts";
import { type Scope, steersFile } from "./scope.ts";

type Texts = Record<"base" | "before" | "after", string | undefined>;

export function isKeyFree(scope: Scope, manifest: string, key: string): boolean {
  const entry = `${manifest}#${key}`;
  return scope.freed.some((freed) => `${entry}.`.startsWith(`${freed}.`)) || scope.isFree(entry);
}

export async function packageEdit(
  scope: Scope,
  path: string,
  { base, before, after }: Texts,
  reachOfRun: () => Promise<Reach>,
): Promise<{ why: string; unprotect: string[] } | undefined> {
  const folder = folderOf(path);
  const nearTests = steersFile(scope, path);
  // What an earlier loop was allowed to change is not this pass's doing.
  const inherited = new Set(steeringKeys(base, before));
  const changedNow = new Set(steeringKeys(before, after));
  const keys: string[] = [];
  let unfollowed: string | undefined;
  for (const key of steeringKeys(base, after)) {
    if (isKeyFree(scope, path, key) || (inherited.has(key) && !changedNow.has(key))) continue;
    const script = /^scripts\.(.*)/s.exec(key)?.[1];
    if (script === undefined) {
      if (nearTests) keys.push(key);
      continue;
    }
    const reach = await reachOfRun();
    const installs = INSTALL_SCRIPTS.includes(script);
    // A package with no tests yet may gain the script that runs them.
    const isReached =
      reach.covers(folder, script) && (nearTests || installs || (await reach.hasOrHooks(folder, script)));
    // Install scripts also run on the machine of everyone who installs the project.
    if (isReached || (nearTests && installs)) keys.push(key);
    else if (nearTests && reach.unfollowed && (await reach.hasOrHooks(folder, script))) {
      keys.push(key);
      unfollowed = reach.unfollowed;
    }
  }
  if (keys.length === 0) return undefined;
  const cause = unfollowed ? ` (there is no telling which scripts \`${oneLine(unfollowed, 60)}\` runs)` : "";
  return { why: `protected in this file: ${keys.join(", ")}${cause}`, unprotect: keys.map((key) => `${path}#${key}`) };
}
