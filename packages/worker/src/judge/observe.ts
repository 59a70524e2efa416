import type { BoundCheck, JudgedCheck, Observation } from "@loopyard/core";
import { evaluateCheck } from "@loopyard/runners";
import { digest } from "../digest.ts";
import type { Job } from "../job.ts";
import type { Judges } from "./judges.ts";
import type { CheckGroup } from "./run-checks.ts";
import { runGroups } from "./side-by-side.ts";
import { watchKey } from "./watched-files.ts";

export type Judged = BoundCheck<JudgedCheck>;

export function isJudged(bound: BoundCheck): bound is Judged {
  return bound.check.kind === "command" || bound.check.kind === "score";
}

export function isHidden({ check }: BoundCheck): boolean {
  return check.kind === "command" && check.hidden !== undefined;
}

/** Whether a hidden check may need this check's build output. A check with a report or a score only measures. */
const mayBuild = ({ check }: Judged): boolean => check.kind === "command" && !check.report;

/** The checks that have to run before this check, followed by the check itself. */
export function chainOf({ runCache }: Job, bound: Judged): Judged[] {
  const siblings = [...runCache.checks.values()].filter(isJudged).filter(({ owner }) => owner === bound.owner);
  const place = siblings.findIndex(({ id }) => id === bound.id);
  const earlier = siblings.slice(0, Math.max(0, place)).filter((each) => !isHidden(each));
  return [...(isHidden(bound) ? earlier.filter(mayBuild) : earlier), bound];
}

export const hasReport = ({ check }: Judged): boolean => check.kind === "command" && check.report !== undefined;

export const baseRunKey = (job: Job, tree: string, bound: Judged): string =>
  digest(tree, bound.check, bound.environment, watchKey(job, bound));

type Options = Pick<CheckGroup, "keepsArtifacts" | "stopsAtTimeout"> & { spread?: boolean };

/**
 * Runs checks on a commit. A check may need what its owner's earlier checks built, so the earlier checks run first. Two
 * loops' checks count as the same only if their earlier checks match too. Checks with the same environment and
 * protection share a judge, but a hidden check has its own. With `spread`, a gate may use more judges.
 */
export async function observe(
  job: Job,
  judges: Judges,
  commit: string,
  wanted: Judged[],
  reuse: boolean,
  { keepsArtifacts = false, stopsAtTimeout, spread = false }: Options = {},
): Promise<Map<string, Observation>> {
  const { runCache, order } = job;
  const sharesReds = order.kind === "baseline" && order.role.kind === "task" && commit === judges.base;
  const tree = await runCache.repo.treeOf(commit);
  const keyOf = (bound: Judged, on = commit): string =>
    digest(
      on,
      bound.environment,
      watchKey(job, bound),
      bound.environment.setup && judges.tolerance,
      chainOf(job, bound).map(({ check }) => check),
    );

  const seen = new Map<string, Observation>();
  const groups = new Map<string, Omit<CheckGroup, "checks"> & { checks: Map<string, Judged> }>();
  for (const bound of wanted) {
    const key = keyOf(bound);
    const red = sharesReds ? runCache.baseReds.confirmed(key) : undefined;
    const cached = reuse ? (runCache.greens.get(key) ?? runCache.greens.get(keyOf(bound, tree)) ?? red) : undefined;
    const { environment, check } = bound;
    // A result cached by the gate has no artifacts, so it cannot be reused where artifacts are wanted.
    if (cached && (cached.artifacts || !check.artifacts || !keepsArtifacts)) {
      seen.set(key, cached);
      continue;
    }
    const hidden = check.kind === "command" ? check.hidden : undefined;
    const place = digest(environment, watchKey(job, bound), hidden && check);
    const group = groups.get(place) ?? { environment, hidden, keepsArtifacts, stopsAtTimeout, checks: new Map() };
    groups.set(place, group);
    for (const link of chainOf(job, bound)) group.checks.set(keyOf(link), link);
  }

  const planned = [...groups].map(([place, { checks: byKey, ...group }]) => {
    const checks = [...byKey.values()];
    const roots = checks.map((bound) => (group.hidden ? place : keyOf(chainOf(job, bound)[0] ?? bound)));
    return { ...group, checks, roots };
  });
  await runGroups(job, planned, spread, async (group) => {
    const startedAt = performance.now();
    const { observations, holdForTree } = await judges.runGroup(group, commit);
    for (const [index, bound] of group.checks.entries()) {
      const { id, check } = bound;
      const key = keyOf(bound);
      const observation = observations[index];
      // What a visible check printed beside the hidden tests could give them away.
      if (!observation || (group.hidden && !isHidden(bound))) continue;
      seen.set(key, observation);
      if (commit === judges.base && hasReport(bound)) runCache.baseRuns.set(baseRunKey(job, tree, bound), observation);
      const result = evaluateCheck(check, [observation], { id, editedPaths: [] });
      if (sharesReds && check.kind === "command") runCache.baseReds.note(key, observation, result, startedAt);
      if (result.summary.status === "green") runCache.greens.set(holdForTree ? keyOf(bound, tree) : key, observation);
      else for (const each of [key, keyOf(bound, tree)]) runCache.greens.delete(each);
    }
  });
  return new Map(
    wanted.flatMap((bound) => {
      const observation = seen.get(keyOf(bound));
      return observation ? [[bound.id, observation] as const] : [];
    }),
  );
}
