import type { Change } from "@loopyard/core";
import { isTestSource } from "../results/sources.ts";
import type { Scope } from "./scope.ts";

/** Of the changes since the base: the files under `allowEdits` that are gone, with no new file to take their place. */
export function removedTests(scope: Scope, sinceBase: Change[]): string[] {
  const gone = sinceBase.filter(
    ({ path, status }) => status === "deleted" && scope.isEditable(path) && !scope.isFree(path),
  );
  const added = sinceBase.filter(({ path, status }) => status === "added" && scope.allowsEdits(path));
  const unmatched = (isHeir: (old: Change, heir: Change) => boolean) => (old: Change) => {
    const index = added.findIndex((heir) => isHeir(old, heir));
    return index < 0 || added.splice(index, 1).length === 0;
  };
  return gone
    .filter(unmatched((old, heir) => old.oid === heir.oid))
    .filter(unmatched((old, heir) => isTestSource(old.path) === isTestSource(heir.path)))
    .map(({ path }) => path);
}
