// What happens to a manifest's existing run when the manifest is submitted again.
import {
  amendSpec,
  compareSpecs,
  continuation,
  continueCommand,
  followAgainEvents,
  hasWork,
  InputError,
  isPublished,
  listOf,
  loopBranch,
  outracedBy,
  type RunSpec,
  revivalOnContinue,
  runCommand,
} from "@loopyard/core";
import type { Context } from "../context.ts";
import { recheckPublished } from "./publish.ts";
import type { Run } from "./run.ts";

export function runToContinue(latest: Run | undefined): Run {
  if (!latest) throw new InputError("This manifest has no run to continue. `loopyard run` starts one.");
  if (latest.facts.cleaned)
    throw new InputError(
      `${latest.id}, this manifest's latest run, has been cleaned. \`${runCommand(latest.facts)}\` starts a new one.`,
    );
  return latest;
}

/** Applies the edits that are safe for a running run, and returns notices. Call it inside the run's `exclusive`. */
export async function amendRun(run: Run, spec: RunSpec): Promise<string[]> {
  const amendment = amendSpec(run.facts.spec, spec, run.facts.file);
  if (amendment.spec) await run.record({ type: "amended", spec: amendment.spec });
  return amendment.notices;
}

/**
 * Applies every edit that it can, lets the stopped loops go on, and returns notices. Call it inside the run's
 * `exclusive`.
 */
export async function continueRun(run: Run, spec: RunSpec): Promise<string[]> {
  const before = run.decide();
  const amendment = continuation(run.facts, spec);
  if (amendment.event) await run.record(amendment.event);
  const revival = revivalOnContinue(run.facts, before, spec);
  if (revival.event) await run.record(revival.event);
  for (const event of followAgainEvents(run.facts)) await run.record(event);
  return [...amendment.notices, ...revival.notices];
}

/** What an edited manifest has that the run lacks. Empty if there is nothing, or if it is another run's manifest. */
export function unappliedEdits({ facts }: Run, key: string, spec: RunSpec): string {
  // The client does not know what a server calls the repository.
  const { safe, unsafe } = compareSpecs(facts.spec, { ...spec, source: facts.spec.source });
  const edits = [...safe, ...unsafe];
  if (key !== facts.key || edits.length === 0) return "";
  return `The run goes on without these edits to its manifest: ${listOf(edits)}. \`${continueCommand(facts)}\` applies them.`;
}

/** The pull requests that were open when the run finished. Empty if there were none, or the run is cleaned. */
function leftOpen(run: Run | undefined): string {
  if (!run || run.facts.cleaned || run.decide().state !== "finished") return "";
  const pulls = [...run.facts.loops.values()].flatMap(({ proposal: { pull } }) => (pull?.state === "open" ? pull : []));
  return listOf(pulls.map(({ number }) => `#${number}`));
}

export function nothingNew(latest: Run | undefined): string {
  const numbers = leftOpen(latest);
  const wayOn =
    latest &&
    numbers &&
    ` \`${runCommand(latest.facts, "--continue")}\` looks again at the pull requests that ${latest.id} left open: ${numbers}.`;
  return `There is no new issue, so no run was started.${wayOn || ""}`;
}

/** Notices about the latest run's work and pull requests that a new run starts without. */
export async function leftBehind(context: Context, latest: Run | undefined): Promise<string[]> {
  if (!latest) return [];
  await recheckPublished(context, latest);
  const { id, facts } = latest;
  const notices = isPublished(facts)
    ? []
    : [`The work that ${id} landed is not on your branch, so this run starts without that work.`];
  const numbers = leftOpen(latest);
  if (numbers)
    notices.push(
      `This run does not follow the pull requests that ${id} left open: ${numbers}. \`loopyard resume --run ${id} LOOP\` follows that loop's pull request again.`,
    );
  const unlanded = [...facts.loops.values()].filter(
    (loop) =>
      (hasWork(loop) || loop.plan.returned) &&
      !loop.gate.inResult &&
      !loop.proposal.pull &&
      !outracedBy(loop) &&
      loop.halt?.reason !== "removed",
  );
  if (unlanded.length === 0 || facts.cleaned) return notices;
  const branches = listOf(unlanded.map(({ name }) => loopBranch(id, name)));
  return [
    ...notices,
    `This run starts again from ${facts.spec.branch}, without the work that ${id} did not land: ${branches}. ` +
      "To keep such work, give `--continue` in place of starting a new run.",
  ];
}
