import { type BoundCheck, evaluateCheck, type JudgedCheck, type Observation } from "@loopyard/core";
import { digest, type Job } from "../job.ts";
import type { Judges, Sitting } from "./judges.ts";

export type Judged = BoundCheck<JudgedCheck>;

export function isJudged(bound: BoundCheck): bound is Judged {
  return bound.check.kind === "command" || bound.check.kind === "score";
}

export function isHidden({ check }: BoundCheck): boolean {
  return check.kind === "command" && check.hidden !== undefined;
}

/**
 * Runs checks on a tree. A check may need what its owner's earlier checks built, so those run first, and it is
 * the same check as another loop's only if they are too. Checks of one environment share a judge; a hidden one has its own.
 */
export async function observe(
  job: Job,
  judges: Judges,
  tree: string,
  wanted: Judged[],
  reuse: boolean,
): Promise<Map<string, Observation>> {
  const { site } = job;
  const visible = [...site.checks.values()].filter(isJudged).filter((each) => !isHidden(each));
  const chainOf = (bound: Judged): Judged[] => {
    const siblings = visible.filter(({ owner }) => owner === bound.owner);
    return [
      ...siblings.slice(
        0,
        Math.max(
          0,
          siblings.findIndex(({ id }) => id === bound.id),
        ),
      ),
      bound,
    ];
  };
  const keyOf = (bound: Judged): string =>
    digest(
      tree,
      bound.environment,
      chainOf(bound).map(({ check }) => check),
    );

  const seen = new Map<string, Observation>();
  const sittings = new Map<string, Omit<Sitting, "checks"> & { checks: Map<string, Judged> }>();
  for (const bound of wanted) {
    const key = keyOf(bound);
    const green = reuse ? site.greens.get(key) : undefined;
    if (green) seen.set(key, green);
    if (green) continue;
    const { environment, check } = bound;
    const hidden = check.kind === "command" ? check.hidden : undefined;
    const place = digest(environment, hidden && check);
    const sitting = sittings.get(place) ?? { environment, hidden, checks: new Map() };
    sittings.set(place, sitting);
    for (const link of chainOf(bound)) sitting.checks.set(keyOf(link), link);
  }

  for (const { checks, ...sitting } of sittings.values()) {
    const observations = await judges.sit({ ...sitting, checks: [...checks.values()] }, tree);
    for (const [index, [key, { id, check }]] of [...checks].entries()) {
      const observation = observations[index];
      if (!observation) continue;
      seen.set(key, observation);
      if (evaluateCheck(check, [observation], { id, editedPaths: [] }).summary.status === "green")
        site.greens.set(key, observation);
      else site.greens.delete(key);
    }
  }
  return new Map(
    wanted.flatMap((bound) => {
      const observation = seen.get(keyOf(bound));
      return observation ? [[bound.id, observation] as const] : [];
    }),
  );
}
