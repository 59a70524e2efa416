// Running a group of checks, in order, in an open judge.
import {
  type Attachment,
  awakeMs,
  type BoundCheck,
  type Environment,
  type JudgedCheck,
  type Observation,
  oneLine,
  pathMatcher,
} from "@loopyard/core";
import type { Judge } from "@loopyard/sandbox";
import type { Job } from "../job.ts";
import { watchArtifacts } from "./artifacts.ts";
import { notRun, runCheck, runStart } from "./run-check.ts";

/** Checks that share a judge. */
export interface CheckGroup {
  environment: Environment;
  hidden?: Attachment;
  checks: BoundCheck<JudgedCheck>[];
  /** Whether the checks' `artifacts` are collected. */
  keepsArtifacts?: boolean;
  /** Whether a check that times out is the last to run. */
  stopsAtTimeout?: boolean;
  /** Awaited before each sample of a score, so that two judges can take turns. */
  beforeSample?(): Promise<void>;
  /** Marks this group's lines in the log, if other judges write there at the same time. */
  tag?: string;
}

export const AFTER_TIMEOUT = "not run, because an earlier check timed out";

export async function runChecks(
  job: Job,
  judge: Judge,
  { environment, hidden, checks, keepsArtifacts, stopsAtTimeout, beforeSample, tag }: CheckGroup,
  protectedFiles: string[],
): Promise<Observation[]> {
  const isReport = pathMatcher(checks.flatMap(({ check }) => (check.kind === "command" && check.report) || []));
  const guarded = protectedFiles.filter((path) => !isReport(path));
  const before = guarded.length > 0 ? await judge.fingerprint(guarded) : [];
  // Whatever runs beside the hidden tests could print them.
  const context = { job, env: environment.env, secret: hidden !== undefined, beforeSample, tag };
  let blocker = environment.start ? await runStart(judge, environment.start, context) : undefined;

  const observations: Observation[] = [];
  for (const { id, check } of checks) {
    const globs = keepsArtifacts && !hidden && !blocker ? check.artifacts : undefined;
    const collect = globs && (await watchArtifacts(job, judge, globs));
    const began = awakeMs();
    const observation = blocker ?? (await runCheck(judge, check, context));
    if (!blocker) job.runCache.checkMs.set(id, awakeMs() - began);
    if (collect) observation.artifacts = await collect();
    observations.push(observation);
    if (blocker) continue;
    // Code under test can write to the judge's copy of the tests before they are loaded.
    const after = guarded.length > 0 ? await judge.fingerprint(guarded).catch(() => undefined) : [];
    const rewritten = after ? guarded.filter((_path, index) => after[index] !== before[index]) : [];
    const [touched] = rewritten;
    if (touched) {
      observation.fault = `the protected file ${oneLine(touched)} was changed while the check ran`;
      observation.rewritten = rewritten;
    }
    if (!after && observation.exit.kind === "exit")
      throw new Error("The judge ended before its protected files could be checked for changes.");
    if (touched || observation.exit.kind === "signal" || observation.exit.kind === "out-of-memory") {
      blocker =
        touched || !after
          ? notRun("not run, because an earlier check changed a protected file or ended the judge", "")
          : undefined;
    }
    if (stopsAtTimeout && observation.exit.kind === "timeout") blocker ??= notRun(AFTER_TIMEOUT, "");
  }
  return observations;
}
