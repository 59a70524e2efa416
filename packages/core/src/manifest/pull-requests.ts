// The keys that are about pull requests and issues, and what cannot go with them.
import type { RunSpec } from "../spec/spec.ts";
import type { Manifest } from "./parse.ts";
import type { ManifestLoop } from "./race.ts";

export const ISSUE_PROMPT = "Resolve the issue that the briefing below gives. Add a test that shows it is resolved.";

/** The pull-request keys for the spec's `merge`. Empty unless `merge.via` is `pull-request`. */
export function pullRequestKeys(
  { settings, loops, report }: Manifest,
  branch: string,
): Pick<RunSpec["merge"], "followMs" | "rounds" | "drafts"> {
  const { merge = {} } = settings;
  const { via, follow, rounds, drafts, into } = merge;
  if (via !== "pull-request") {
    for (const key of ["follow", "rounds", "drafts"] as const)
      if (merge[key] !== undefined) report(["merge", key], "needs `via: pull-request`");
    for (const loop of loops)
      if (loop.entry.plan?.issues) loop.report(["plan", "issues"], "needs `merge: { via: pull-request }`");
    return {};
  }
  if (into !== undefined && into !== branch)
    report(["merge", "into"], `pull requests go to the branch that loops start from; write \`branch: ${into}\``);
  for (const loop of loops) vetPlan(loop, loops);
  return { ...(follow && { followMs: follow }), ...(rounds && { rounds }), ...(drafts && { drafts }) };
}

function vetPlan({ entry: { name, plan, race }, report }: ManifestLoop, loops: ManifestLoop[]): void {
  const whole = "cannot go with `merge.via: pull-request`, where a whole loop is one pull request";
  if (plan?.split) report(["plan", "split"], whole);
  if (plan?.land === "each-task") report(["plan", "land"], whole);
  if (!plan?.issues) return;
  if (race) report(["race"], "cannot go with `plan.issues`");
  if (name.length > 100)
    report(["name"], "is too long, since each issue's number is added to it; use at most 100 characters");
  for (const other of loops) {
    if (other.entry.after?.includes(name))
      other.report(["after"], `${name} becomes one loop for each issue, so no loop can come after it`);
    if (other.entry.name.toLowerCase().replace(/-\d+$/, "-") === `${name.toLowerCase()}-`)
      other.report(["name"], `is the name that ${name} would give to the loop of an issue; rename this loop`);
  }
}
