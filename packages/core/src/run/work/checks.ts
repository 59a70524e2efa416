import type { Check, Environment, RunSpec } from "../../spec/spec.ts";
import type { Role } from "../facts/loop.ts";

/** A check with the environment that it runs in. Its id is its owner's name and its place in the owner's list. */
export interface BoundCheck<C extends Check = Check> {
  id: string;
  check: C;
  environment: Environment;
  /** The manifest's loop; absent for `merge.checks`. */
  owner?: string;
}

/**
 * A manifest may give `setup` in `defaults`, and the hosts that it needs only on the loops. The setup of `merge.checks`
 * then gets the hosts of the loop with the fewest, among those that have this setup and all the hosts of `defaults`.
 */
function mergeEnvironment({ merge: { environment }, loops }: RunSpec): Environment {
  const { setup } = environment;
  if (!setup) return environment;
  const hostsOf = (each: Environment): string[] => each.setup?.network ?? [];
  const [nearest] = loops
    .map((loop) => loop.environment)
    .filter((each) => each.setup?.run === setup.run && setup.network.every((host) => hostsOf(each).includes(host)))
    .sort((one, other) => hostsOf(one).length - hostsOf(other).length);
  if (!nearest) return environment;
  const credentials = environment.credentials ?? nearest.credentials;
  return { ...environment, setup: { ...setup, network: hostsOf(nearest) }, ...(credentials && { credentials }) };
}

/** Every check of a run, by id. */
export function bindChecks(spec: RunSpec): Map<string, BoundCheck> {
  const { checks } = spec.merge;
  const environment = mergeEnvironment(spec);
  const bound: BoundCheck[] = [
    // No loop's name starts with "@".
    ...checks.map((check, index) => ({ id: `@merge#${index + 1}`, check, environment })),
    ...spec.loops.flatMap(({ name, checks, environment }) =>
      checks.map((check, index) => ({ id: `${name}#${index + 1}`, check, environment, owner: name })),
    ),
  ];
  return new Map(bound.map((each) => [each.id, each]));
}

/** Whether the check is part of the verdict on a loop with this role. Approvals and `eachTask` reviews are not. */
export function judgesRole(check: Check, role: Role): boolean {
  if (role.kind === "planner" || check.kind === "approve") return false;
  return check.kind !== "review" || (!check.eachTask && role.kind !== "task");
}
