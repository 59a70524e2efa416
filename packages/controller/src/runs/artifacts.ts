// Which artifacts belong to a verdict, and which of them are still stored.
import { ArtifactIndex, type CheckArtifacts, type CheckSummary, type RunFacts } from "@loopyard/core";
import type { ArtifactStore } from "./artifact-store.ts";

interface Holder {
  facts: RunFacts;
  artifacts: ArtifactStore;
}

async function readIndex({ artifacts }: Holder, sha256: string): Promise<ArtifactIndex | undefined> {
  const stored = await artifacts.get(sha256);
  return stored && ArtifactIndex.parse(JSON.parse(stored.toString()));
}

export function whyMissing({ facts }: Holder): string {
  return facts.cleaned
    ? "The artifacts were removed when the run was cleaned."
    : "The artifacts were deleted to make room for newer artifacts, or could not be stored.";
}

/** An entry for each of the checks that has `artifacts`, and ran. */
export async function artifactsOf(run: Holder, checks: CheckSummary[]): Promise<CheckArtifacts[]> {
  const entries: CheckArtifacts[] = [];
  for (const { id, label, artifacts } of checks) {
    if (!artifacts) continue;
    const { index } = artifacts;
    const stored = run.facts.cleaned ? undefined : await readIndex(run, index);
    const entry = {
      id,
      label,
      index,
      ...(stored ?? { files: [], leftOut: [], moreLeftOut: 0, problem: whyMissing(run) }),
    };
    const present = await Promise.all(entry.files.map((file) => run.artifacts.has(file)));
    const gone = entry.files
      .filter((_, at) => !present[at])
      .map(({ path }) => ({ path, why: "it is no longer stored" }));
    entries.push({ ...entry, files: entry.files.filter((_, at) => present[at]), leftOut: [...entry.leftOut, ...gone] });
  }
  return entries;
}

/** The hashes of what a person may be asked to approve: the artifacts of each loop's head, and their indexes. */
export async function standingArtifacts(run: Holder): Promise<Set<string>> {
  const checks = [...run.facts.loops.values()].flatMap(({ head }) => head?.checks ?? []);
  const hashes = new Set(checks.flatMap(({ artifacts }) => artifacts?.index ?? []));
  for (const index of [...hashes])
    for (const { sha256 } of (await readIndex(run, index))?.files ?? []) hashes.add(sha256);
  return hashes;
}
