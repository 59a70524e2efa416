// Decides who is to blame for a service that stops while checks run.
import { clip, plainText } from "@loopyard/core";
import { ServiceError } from "@loopyard/sandbox";
import type { JobContext } from "../job-context.ts";
import type { GroupResult } from "../judge/judges.ts";
import type { Subject } from "../run-cache/containers.ts";
import type { LostService } from "./job-services.ts";

const LOG_BYTES = 1_000;

export interface GroupRun extends GroupResult {
  lost?: LostService;
}

/**
 * No result counts from a judge that has lost a service, not even a green one: many suites skip the tests whose
 * database is away. The commit is blamed only if it loses a service twice, and its base loses none.
 */
export async function outlastLostService(
  { output }: Pick<JobContext, "output">,
  { commit, base }: Subject,
  runOn: (commit: string) => Promise<GroupRun>,
): Promise<GroupResult> {
  const first = await runOn(commit);
  if (!first.lost) return first;
  output.say(`The ${clauseFor(first.lost)}, so the checks run again with new services.`);
  const { lost, ...second } = await runOn(commit);
  if (!lost) return second;
  if (commit !== base)
    output.say(`The ${clauseFor(lost)}, so the checks run on the base, to see whether this commit is the cause.`);
  const onBase = commit === base ? lost : (await runOn(base)).lost;
  if (onBase) throw new ServiceError(onBase, `${onBase.ending} while the checks ran on the base`, { log: onBase.log });

  const fault = `the ${clauseFor(lost)}, twice, but keeps running when they run on the base`;
  const log = lost.log && `\nThe log of ${lost.name} ends:\n${clip(plainText(lost.log), LOG_BYTES, "end")}`;
  const observations = second.observations.map((each) => ({ ...each, fault, output: each.output + log }));
  return { observations, holdForTree: false };
}

function clauseFor({ name, ending }: LostService): string {
  return `service ${name} ${ending} while the checks ran`;
}
