// `plan.recheck`: the checks of a plan's finished tasks, run again on later work. In a verdict they are one check.
import {
  type BaselineOrder,
  type CheckResult,
  clip,
  type KnownTest,
  type LoopSpec,
  oneLine,
  type PassOrder,
  plural,
} from "@loopyard/core";
import type { Job } from "../job.ts";
import { tasksAt } from "../run-cache/plans.ts";
import type { Judges } from "./judges.ts";
import type { Judged } from "./observe.ts";
import { examine, isGreen, type Judgement, judgeLoop } from "./verdict.ts";

const TASK_CHECK_TIMEOUT_MS = 10 * 60_000;
const TASKS_NAMED = 3;
const FAILURES_KEPT = 20;
const OUTPUT_BYTES = 2_000;

export function taskCheck(id: string, { environment }: LoopSpec, run: string): Judged {
  return { id, environment, check: { kind: "command", run, timeoutMs: TASK_CHECK_TIMEOUT_MS } };
}

function recheckId({ name }: LoopSpec): string {
  return `${name}#tasks`;
}

/** A loop's checks, and then the finished tasks of its own plan and of any plan that the gate sent it back for. */
export async function judgeLoopAndTasks(
  job: Job<BaselineOrder | PassOrder>,
  judges: Judges,
  subject: Parameters<typeof judgeLoop>[2],
): Promise<Judgement> {
  const { runCache, order } = job;
  const { commit, ratchet } = subject;
  const judgement = await judgeLoop(job, judges, subject);
  for (const loop of runCache.spec.loops) {
    const id = recheckId(loop);
    const isOwn = loop.name === order.specName && order.role.kind !== "planner";
    if (!loop.plan?.recheck || !(isOwn || order.inherited.includes(id))) continue;
    const start =
      order.kind === "pass"
        ? { planAt: order.head.commit, previous: order.verdict.find(({ summary }) => summary.id === id) }
        : { planAt: commit };
    const found = await recheck(job, judges, loop, { commit, ...start });
    if (found) judgement.verdict.push(found.result);
    if (found?.regression && ratchet) judgement.regressions.push(found.regression);
  }
  return judgement;
}

export interface Recheck {
  result: CheckResult;
  /** Set if a check is red that was not in `previous`. */
  regression?: string;
}

interface Subject {
  commit: string;
  /** The commit whose plan says what is finished, besides the base's. A tick that is yet to be verified is not in it. */
  planAt: string;
  /** On the same base. */
  previous?: CheckResult;
}

/** A task's title by its check. Tasks may share a check, and a new plan may use an id again. */
type Tasks = Map<string, string>;

/** Nothing if no finished task has a check. One that is finished and red on the base too is nobody's fault. */
export async function recheck(
  job: Job,
  judges: Judges,
  loop: LoopSpec,
  subject: Subject,
): Promise<Recheck | undefined> {
  const { commit, planAt, previous } = subject;
  const before = new Map(previous?.known?.map((task) => [task.id, task]));
  const onBase = await finishedAt(job, loop, judges.base);
  // A planner may have replaced the plan since, which takes no check away.
  const remembered = [...before.values()].map(({ id, name }) => [id, name] as const);
  const tasks: Tasks = new Map([...remembered, ...onBase, ...(await finishedAt(job, loop, planAt))]);
  if (tasks.size === 0) return undefined;

  const wasRed = (run: string): boolean => before.has(run) && before.get(run)?.outcome !== "passed";
  const redAt = async (at: string, runs: string[]): Promise<Map<string, CheckResult>> => {
    if (runs.length === 0) return new Map();
    const checks = runs.map((run, index) => ({ run, bound: taskCheck(`@task-${index + 1}`, loop, run) }));
    const shortfallOf = ({ run }: (typeof checks)[number], result: CheckResult): string | undefined =>
      isGreen(result) || wasRed(run) ? undefined : "red";
    const findings = await examine(job, judges, checks, { commit: at, editedPaths: [], shortfallOf });
    return new Map(findings.flatMap(({ run, result }) => (isGreen(result) ? [] : [[run, result] as const])));
  };
  const red = await redAt(commit, [...tasks.keys()]);
  const inDoubt = [...red.keys()].filter((run) => onBase.has(run) && !before.has(run));
  const excused = new Set(commit === judges.base ? inDoubt : (await redAt(judges.base, inDoubt)).keys());
  for (const run of red.keys()) if (before.get(run)?.outcome === "skipped") excused.add(run);

  // The checks share a judge, where one may trip over what another left behind. Each was written to run alone.
  const suspects = [...red.keys()].filter((run) => !excused.has(run) && !wasRed(run));
  for (const run of red.size > 1 ? suspects : []) {
    if ((await redAt(commit, [run])).size > 0) break;
    red.delete(run);
  }

  const result = resultOf(loop, tasks, red, excused);
  const broken = suspects.filter((run) => red.has(run));
  return { result, regression: broken.length > 0 ? `it breaks ${describe(tasks, broken)}` : undefined };
}

async function finishedAt({ runCache }: Job, { plan }: LoopSpec, commit: string): Promise<Tasks> {
  const tasks = await tasksAt(runCache.repo, commit, plan?.file ?? "");
  return new Map(tasks.flatMap(({ done, check, title }) => (done && check ? [[check, oneLine(title, 80)]] : [])));
}

function describe(tasks: Tasks, runs: string[]): string {
  const named = runs.slice(0, TASKS_NAMED).map((run) => `"${tasks.get(run)}" (${oneLine(run, 80)})`);
  const more = runs.length > TASKS_NAMED ? ` and ${runs.length - TASKS_NAMED} more` : "";
  const which =
    runs.length === 1 ? "the check of the finished task" : `the checks of ${plural(runs.length, "finished task")}:`;
  return `${which} ${named.join(", ")}${more}`;
}

function resultOf(loop: LoopSpec, tasks: Tasks, red: Map<string, CheckResult>, excused: Set<string>): CheckResult {
  const broken = [...red.keys()].filter((run) => !excused.has(run));
  const known = [...tasks].map(([id, name]): KnownTest => {
    const outcome = excused.has(id) ? "skipped" : red.has(id) ? "failed" : "passed";
    return { id, name, origin: loop.plan?.file ?? "", outcome };
  });
  const failures = broken.slice(0, FAILURES_KEPT).map((run) => {
    const { summary, output = "" } = red.get(run) ?? {};
    const message = `${oneLine(run, 300)}: ${summary?.problem}\n${clip(output.trim(), OUTPUT_BYTES, "end")}`.trim();
    return { test: tasks.get(run) ?? "", message, stack: "" };
  });
  return {
    summary: {
      id: recheckId(loop),
      kind: "command",
      label: `the finished tasks of ${oneLine(loop.plan?.file ?? "")}`,
      status: broken.length > 0 ? "red" : "green",
      ...(broken.length > 0 && { problem: `the work breaks ${describe(tasks, broken)}` }),
      ...(excused.size > 0 && {
        warning: `Red on the branch already, and so not held against any pass: ${describe(tasks, [...excused])}.`,
      }),
    },
    output: "",
    known,
    ...(failures.length > 0 && { failures }),
  };
}
