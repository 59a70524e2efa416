// Whether a merged batch may land, and if not, who is at fault.
import { type Candidate, type GateOrder, type GateReport, oneLine, type Verdict } from "@loopyard/core";
import type { Job } from "../job.ts";
import type { Judges } from "../judge/judges.ts";
import type { Finding } from "../judge/verdict.ts";
import { type Demand, demandsOf, runGate, tryBranch, withPromises } from "./gate.ts";

type Result<Kind> = Extract<GateReport["result"], { kind: Kind }>;

export type BatchResult =
  { kind: "green"; verdict: Verdict } | (Result<"at-fault"> & { failed: Verdict }) | Result<"red" | "branch-red">;

const failedIn = <F extends Finding>(findings: F[]): F[] => findings.filter(({ shortfall }) => shortfall !== undefined);

/** `commit` is the batch merged onto `judges.base`. A loop is blamed only if it fails alone and the branch passes. */
export async function judgeBatch(
  job: Job<GateOrder>,
  judges: Judges,
  commit: string,
  batch: Candidate[],
): Promise<BatchResult> {
  const candidates: Candidate[] = [];
  for (const candidate of batch) candidates.push(await withPromises(job, judges, candidate));
  let findings = await runGate(job, judges, commit, demandsOf(job, job.order.required, candidates));
  if (failedIn(findings).length === 0) return green(findings);
  if (candidates.length > 1) return { kind: "red", loops: candidates.map(({ name }) => name) };

  const [loop] = candidates;
  const alone = await tryBranch(job, judges, failedIn(findings), loop?.greenAtBase ?? []);
  if (alone.problems[0] !== undefined) return branchRed(job, judges.base, alone.problems[0], loop);
  if (alone.required) findings = await runGate(job, judges, commit, demandsOf(job, alone.required, candidates));

  const [failure] = failedIn(findings);
  if (!failure) return green(findings);
  return loop ? atFault(loop, findings) : branchRed(job, judges.base, failure.shortfall ?? "");
}

function green(findings: Finding[]): BatchResult {
  return { kind: "green", verdict: [...new Map(findings.map(({ bound, result }) => [bound.id, result])).values()] };
}

function branchRed(job: Job<GateOrder>, branch: string, problem: string, loop?: Candidate): BatchResult {
  const { into } = job.runCache.spec.merge;
  const stackedOn = job.order.proposal?.stackedOn;
  const message = `${stackedOn ? `${stackedOn}, merged with ${into},` : into} is red by itself, at ${branch.slice(0, 10)}: ${oneLine(problem, 400)}. No loop is at fault. The waiting loops land once the branch is mended.`;
  return { kind: "branch-red", loop: loop?.name, state: job.order.state, message };
}

function atFault({ name }: Candidate, findings: (Demand & Finding)[]): BatchResult {
  const strict = new Set(findings.filter(({ mustBeGreen }) => mustBeGreen).map(({ bound }) => bound.id));
  const failed = failedIn(findings);
  const failures = new Map(
    failed.map(({ bound: { id }, shortfall }) => [
      id,
      { id, problem: oneLine(shortfall ?? "", 600), mayBeRed: !strict.has(id) },
    ]),
  );
  return { kind: "at-fault", loop: name, failures: [...failures.values()], failed: failed.map(({ result }) => result) };
}
