// `plan.recheck`: the checks of a plan's finished tasks, run again on later work. In a verdict they are one check.
import {
  type BaselineOrder,
  type CheckResult,
  clip,
  type KnownTest,
  type LoopSpec,
  landsEachTask,
  oneLine,
  type PassOrder,
  plural,
} from "@loopyard/core";
import type { Task } from "@loopyard/plans";
import type { Job } from "../job.ts";
import { tasksAt } from "../run-cache/plans.ts";
import type { Judges } from "./judges.ts";
import type { Judged } from "./observe.ts";
import { AFTER_TIMEOUT } from "./run-checks.ts";
import { examine, isGreen, isRegressed, type Judgement, judgeLoop } from "./verdict.ts";

const TASK_CHECK_TIMEOUT_MS = 10 * 60_000;
/** After this many checks have timed out for reasons that the judged work did not cause, the rest are not run. */
const TIMEOUTS_BORNE = 2;
const TASKS_NAMED = 3;
const FAILURES_KEPT = 20;
const OUTPUT_BYTES = 2_000;

export function taskCheck(id: string, { name, environment }: LoopSpec, run: string): Judged {
  return { id, owner: name, environment, check: { kind: "command", run, timeoutMs: TASK_CHECK_TIMEOUT_MS } };
}

/** Even without `recheck`, a task that lands separately must keep passing its check until it has landed. */
export function hasRechecks(loop: LoopSpec): boolean {
  return Boolean(loop.plan?.recheck || loop.plan?.split || landsEachTask(loop));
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
    if (isRegressed(job, judgement)) break;
    const id = recheckId(loop);
    const isOwn = loop.name === order.specName && order.role.kind !== "planner";
    if (!hasRechecks(loop) || !(isOwn || order.inherited.includes(id))) continue;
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
  /** Set if a check is red now, but was not red in `previous`. */
  regression?: string;
}

interface Subject {
  commit: string;
  /**
   * The commit whose plan, with the base's plan, says which tasks are finished. It has no tick that awaits verifying.
   */
  planAt: string;
  /** The last result on the same base. */
  previous?: CheckResult;
}

/** Maps a check's command to its task's title. Tasks may share a check, and a new plan may reuse a task's id. */
type Tasks = Map<string, string>;

/** Undefined if no finished task has a check. A task that is finished and red on the base too is nobody's fault. */
export async function recheck(
  job: Job,
  judges: Judges,
  loop: LoopSpec,
  subject: Subject,
): Promise<Recheck | undefined> {
  const { commit, planAt, previous } = subject;
  const before = new Map(previous?.known?.map((task) => [task.id, task]));
  const { onBase, since } = await finishedTasks(job, loop, judges.base, planAt);
  // A planner may have replaced the plan since `previous`, but the old plan's checks still count.
  const remembered = [...before.values()].map(({ id, name }) => [id, name] as const);
  const tasks: Tasks = new Map([...remembered, ...onBase, ...since]);
  if (tasks.size === 0) return undefined;

  const wasRed = (run: string): boolean => before.has(run) && before.get(run)?.outcome !== "passed";
  const runAt = (at: string, runs: string[]): Promise<Round> => runRound(job, judges, loop, at, runs, wasRed);
  const red = new Map<string, CheckResult>();
  const excused = new Set([...tasks.keys()].filter((run) => before.get(run)?.outcome === "skipped"));
  const broken = (): string[] => [...red.keys()].filter((run) => !excused.has(run) && !wasRed(run));
  // Checks that are known to be red come last, since they may hang.
  let due = [...tasks.keys()].sort((a, b) => Number(wasRed(a)) - Number(wasRed(b)));
  for (let rounds = 0; rounds < TIMEOUTS_BORNE && due.length > 0 && broken().length === 0; rounds++) {
    const round = await runAt(commit, due);
    due = round.notRun;
    for (const [run, result] of round.red) red.set(run, result);
    const inDoubt = [...round.red.keys()].filter((run) => onBase.has(run) && !before.has(run));
    const there = commit === judges.base ? undefined : await runAt(judges.base, inDoubt);
    for (const run of there ? [...there.red.keys(), ...there.notRun] : inDoubt) excused.add(run);

    // The checks share a judge, where one may trip over what another left behind. Each was written to run alone.
    for (const run of round.red.size > 1 ? broken() : []) {
      if ((await runAt(commit, [run])).red.size > 0) break;
      red.delete(run);
    }
  }

  const outcomeOf = (run: string): KnownTest["outcome"] | undefined => {
    if (due.includes(run)) return before.get(run)?.outcome;
    return !red.has(run) ? "passed" : excused.has(run) ? "skipped" : "failed";
  };
  const known = [...tasks].flatMap(([id, name]): KnownTest | [] => {
    const outcome = outcomeOf(id);
    return outcome ? { id, name, origin: loop.plan?.file ?? "", outcome } : [];
  });
  const regression = broken().length > 0 ? `it breaks ${describe(tasks, broken())}` : undefined;
  return { result: resultOf(loop, tasks, known, { red, notRun: due }), regression };
}

/** By command, the checks that are red, and those that a timeout kept from running. */
interface Round {
  red: Map<string, CheckResult>;
  notRun: string[];
}

/** A round ends at the first timeout, since a hang in shared code would cost every task's check its whole timeout. */
async function runRound(
  job: Job,
  judges: Judges,
  loop: LoopSpec,
  commit: string,
  runs: string[],
  wasRed: (run: string) => boolean,
): Promise<Round> {
  const round: Round = { red: new Map(), notRun: [] };
  if (runs.length === 0) return round;
  const checks = runs.map((run, index) => ({ run, bound: taskCheck(`@task-${index + 1}`, loop, run) }));
  const hasRun = ({ summary }: CheckResult): boolean => summary.problem !== AFTER_TIMEOUT;
  const shortfallOf = ({ run }: (typeof checks)[number], result: CheckResult): string | undefined =>
    isGreen(result) || !hasRun(result) || wasRed(run) ? undefined : "red";
  const trial = { commit, editedPaths: [], stopsAtTimeout: true, shortfallOf };
  for (const { run, result } of await examine(job, judges, checks, trial)) {
    if (!hasRun(result)) round.notRun.push(run);
    else if (!isGreen(result)) round.red.set(run, result);
  }
  return round;
}

/** The tasks whose checks are due: those that the base has finished, and those that `commit` has. */
async function finishedTasks(
  { runCache }: Job,
  { plan }: LoopSpec,
  base: string,
  commit: string,
): Promise<{ onBase: Tasks; since: Tasks }> {
  const doneAt = async (at: string): Promise<Task[]> =>
    (await tasksAt(runCache, at, plan?.file ?? "")).filter(({ done }) => done);
  const checksOf = (tasks: Task[]): Tasks =>
    new Map(tasks.flatMap(({ check, title }) => (check ? [[check, oneLine(title, 80)]] : [])));
  const [then, now] = [await doneAt(base), await doneAt(commit)];
  if (plan?.recheck) return { onBase: checksOf(then), since: checksOf(now) };
  const landed = new Set(then.map(({ id }) => id));
  return { onBase: new Map(), since: checksOf(now.filter(({ id }) => !landed.has(id))) };
}

function describe(tasks: Tasks, runs: string[]): string {
  const named = runs.slice(0, TASKS_NAMED).map((run) => `"${tasks.get(run)}" (${oneLine(run, 80)})`);
  const more = runs.length > TASKS_NAMED ? ` and ${runs.length - TASKS_NAMED} more` : "";
  const which =
    runs.length === 1 ? "the check of the finished task" : `the checks of ${plural(runs.length, "finished task")}:`;
  return `${which} ${named.join(", ")}${more}`;
}

function resultOf(loop: LoopSpec, tasks: Tasks, known: KnownTest[], { red, notRun }: Round): CheckResult {
  const withOutcome = (wanted: KnownTest["outcome"]): string[] =>
    known.flatMap(({ id, outcome }) => (outcome === wanted ? id : []));
  const [broken, excused] = [withOutcome("failed"), withOutcome("skipped")];
  const warning = [
    excused.length > 0 && `No pass is blamed for what is already red on the branch: ${describe(tasks, excused)}.`,
    notRun.length > 0 && `Not run, because an earlier task's check timed out: ${describe(tasks, notRun)}.`,
  ]
    .filter(Boolean)
    .join(" ");
  const failures = broken.slice(0, FAILURES_KEPT).map((run) => {
    const { summary, output = "" } = red.get(run) ?? {};
    const message =
      `${oneLine(run, 300)}: ${summary?.problem ?? AFTER_TIMEOUT}\n${clip(output.trim(), OUTPUT_BYTES, "end")}`.trim();
    return { test: tasks.get(run) ?? "", message, stack: "" };
  });
  return {
    summary: {
      id: recheckId(loop),
      kind: "command",
      label: `the finished tasks of ${oneLine(loop.plan?.file ?? "")}`,
      status: broken.length > 0 ? "red" : "green",
      ...(broken.length > 0 && { problem: `the work breaks ${describe(tasks, broken)}` }),
      ...(warning && { warning }),
    },
    output: "",
    known,
    ...(failures.length > 0 && { failures }),
  };
}
