// The steps that read a plan: picking the next task, and splitting a plan into loops.
import {
  InputError,
  LIMITS,
  type LoopFacts,
  oneLine,
  type Part,
  type RunEvent,
  type RunFacts,
  type RunSpec,
} from "@loopyard/core";
import type { Repo } from "@loopyard/git";
import { dependenciesOf, nextTask, openTasks, parseDraft, parsePlan, planDoubts, type Task } from "@loopyard/plans";

export function textAt(repo: Repo, commit: string, file: string): Promise<string | undefined> {
  return repo.readText(commit, file, LIMITS.planBytes);
}

function missing(file: string): never {
  throw new InputError(`The plan ${file} is not on the branch. Commit it, or let \`planner: {when: start}\` write it.`);
}

async function tasksAt(repo: Repo, commit: string, file: string): Promise<Task[]> {
  return parsePlan(file, (await textAt(repo, commit, file)) ?? missing(file));
}

/** What a planner starts from: the file may be missing or have no tasks, but it may not be broken. */
export async function draftAt(repo: Repo, commit: string, file: string): Promise<Task[]> {
  return parseDraft(file, (await textAt(repo, commit, file)) ?? "");
}

/** Plans that nothing in the run can yet write must be sound before any money is spent. */
export async function refuseBadPlans(repo: Repo, base: string, spec: RunSpec): Promise<void> {
  let loops = spec.loops.length;
  for (const { plan, planner, after } of spec.loops) {
    if (!plan || after.length > 0) continue;
    const tasks = await (planner?.when === "start" ? draftAt : tasksAt)(repo, base, plan.file);
    if (plan.split) loops += openTasks(tasks).length;
  }
  refuseTooManyLoops(loops);
}

function refuseTooManyLoops(loops: number): void {
  if (loops > LIMITS.loopsWithTasks)
    throw new InputError(`Splitting the plan makes ${loops} loops, and a run may have ${LIMITS.loopsWithTasks}.`);
}

/** An InputError means that the plan is unusable. */
export async function readPlan(
  repo: Repo,
  loop: LoopFacts,
  file: string,
  head: string,
): Promise<Extract<RunEvent, { type: "plan-read" }>> {
  const event = { type: "plan-read" as const, loop: loop.name, head };
  const hasPlanner = loop.spec.planner?.when === "start";
  const found = await textAt(repo, head, file);
  const text = found ?? (hasPlanner ? "" : missing(file));
  // An agent may delete each task as it is done, and so leave none.
  const ticked = found === undefined ? [] : tickedBy(loop);
  const tasks = (hasPlanner || ticked.length > 0 ? parseDraft : parsePlan)(file, text);
  const ids = new Set(tasks.map(({ id }) => id));
  const deleted = new Set(ticked.filter((id) => !ids.has(id))).size;
  const total = tasks.length + deleted;
  if (total === 0) return { ...event, plan: { exists: false, total: 0, done: 0, open: 0 } };
  const next = nextTask(
    tasks,
    loop.plan.parked.map(({ id }) => id),
  );
  const warnings = planDoubts(file, text);
  const open = openTasks(tasks).length;
  const plan = {
    exists: true,
    total,
    done: tasks.filter(({ done }) => done).length + deleted,
    open,
    next: next && { id: next.id, title: oneLine(next.title) },
    ...(warnings.length > 0 && { warnings }),
    ...(hasPlanner && loop.role.kind === "whole" && open === 0 && ticked.length === 0 && { usedUp: true }),
  };
  return { ...event, plan };
}

function tickedBy({ passes }: LoopFacts): string[] {
  return passes.flatMap(({ outcome, tick, task }) =>
    outcome === "accepted" && task && tick && tick !== "refused" ? task.id : [],
  );
}

/** The name of a part of a split plan, unless another loop has it. */
export function partName(parent: string, id: string): string {
  const slug = id
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 40)
    .replace(/^-|-$/g, "");
  return `${parent.slice(0, 70)}-${slug || "task"}`;
}

/** With a planner, the plan lands first, as a loop of its own, and is split after that. */
export async function splitPlan(repo: Repo, run: RunFacts, loop: LoopFacts, file: string): Promise<RunEvent> {
  const parent = loop.name;
  const taken = new Set([...run.loops.keys()].map((name) => name.toLowerCase()));
  const nameFor = (id: string): string => {
    const stem = partName(parent, id);
    let name = stem;
    for (let number = 2; taken.has(name.toLowerCase()); number += 1) name = `${stem}-${number}`;
    taken.add(name.toLowerCase());
    return name;
  };
  if (loop.spec.planner?.when === "start" && loop.waitsFor.length === 0) {
    const parts: Part[] = [{ name: nameFor("plan"), role: { kind: "planner", parent }, waitsFor: [] }];
    return { type: "parts-added", loop: parent, parts, split: false };
  }

  const open = openTasks(await tasksAt(repo, run.tip, file));
  refuseTooManyLoops(run.loops.size + open.length);
  const waiting = open.map((task) => ({ ...task, dependsOn: dependenciesOf(task) }));
  // A blocked task, and every task that depends on it, gets no loop. The parent loop reports those tasks as left.
  const held = new Set(open.filter(({ blocked }) => blocked).map(({ id }) => id));
  for (let size = -1; size !== held.size; ) {
    size = held.size;
    for (const { id, dependsOn } of waiting) if (dependsOn.some((other) => held.has(other))) held.add(id);
  }
  const tasks = waiting
    .filter(({ id }) => !held.has(id))
    .sort((a, b) => (a.priority ?? Number.MAX_VALUE) - (b.priority ?? Number.MAX_VALUE));
  const names = new Map(tasks.map(({ id }) => [id, nameFor(id)]));
  const parts = tasks.map(
    ({ id, title, dependsOn }): Part => ({
      name: names.get(id) ?? id,
      role: { kind: "task", parent, task: { id, title: oneLine(title) } },
      waitsFor: dependsOn.flatMap((other) => names.get(other) ?? []),
    }),
  );
  return { type: "parts-added", loop: parent, parts, split: true };
}
