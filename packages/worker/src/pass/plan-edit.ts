import { type Head, InputError, LIMITS, type PassOrder, plural } from "@loopyard/core";
import { openTasks, parseDraft, type Task, vetPlanEdit, vetResolution } from "@loopyard/plans";
import type { Job } from "../job.ts";
import { hasRechecks } from "../judge/recheck.ts";

/** A snapshot with only the allowed edits to the plan. */
export interface VettedSnapshot {
  tree: string;
  /** The tree without the tick, should the tick be refused. */
  untickedTree(): Promise<string>;
  ticked: boolean;
  /** Whether no task holds up the loop in `tree`. */
  complete: boolean;
  remarks: string[];
}

function planText({ runCache }: Job, treeish: string, file: string): Promise<string | undefined> {
  return runCache.textAt(treeish, file, LIMITS.planBytes);
}

/** Like `planText`, but gives an InputError if the file is past the limit on a plan's size. */
async function readPlanFile(
  { runCache }: Job,
  treeish: string,
  file: string,
): Promise<string | InputError | undefined> {
  try {
    return await runCache.repo.readText(treeish, file, LIMITS.planBytes);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return new InputError(`${file} is over the limit of ${LIMITS.planBytes / 2 ** 20} MB for a plan.`);
  }
}

function tasksIn(file: string, text: string | undefined): Task[] | undefined {
  try {
    return text === undefined ? undefined : parseDraft(file, text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}

/** The pass's task as the plan has it. Agents cannot give a task a `check`, so any check is the user's. */
export async function taskOf(job: Job<PassOrder>): Promise<Task | undefined> {
  const { task, head, specName } = job.order;
  const file = job.runCache.loopSpec(specName).plan?.file;
  if (!task || !file) return undefined;
  const found = tasksIn(file, await planText(job, head.commit, file))?.find(({ id }) => id === task.id);
  return found?.check ? { ...found, body: `The task's own check: ${found.check}\n${found.body}` } : found;
}

/** A plan with no tasks is finished if its tasks were deleted as they were done, but not if a planner has yet to fill it. */
function isComplete(file: string, text: string | undefined, planning = false): boolean {
  const tasks = tasksIn(file, text);
  return tasks !== undefined && openTasks(tasks).length === 0 && (tasks.length > 0 || !planning);
}

function withoutTick(tree: string, complete: boolean, remarks: string[]): VettedSnapshot {
  return { tree, untickedTree: async () => tree, ticked: false, complete, remarks };
}

/** Resolving a conflict in the plan is no licence to drop or tick the tasks that a person has added. */
async function vetConflict(
  job: Job,
  snapshot: string,
  file: string,
  merging: NonNullable<Head["merging"]>,
): Promise<VettedSnapshot> {
  const { parents, replanted } = merging;
  const [own = "", other = ""] = parents;
  const fork = replanted ? replanted.base : await job.runCache.repo.mergeBase(own, other);
  const sides = [...(replanted ? [replanted.head, ...parents] : parents), ...(fork ? [fork] : [])];
  const [resolved, ours, theirs, base] = await Promise.all(
    [snapshot, ...sides].map((side) => planText(job, side, file)),
  );
  // A person has removed or broken the plan, which leaves nothing to hold the agent to.
  if (ours === undefined || !theirs || !tasksIn(file, theirs)?.length)
    return withoutTick(snapshot, isComplete(file, resolved), []);
  const text = vetResolution({ file, ours, theirs, base, oldBase: replanted && base, resolved });
  if (text === resolved) return withoutTick(snapshot, isComplete(file, text), []);
  const tree = await job.runCache.repo.editTree(snapshot, [{ path: file, content: text }]);
  const remark = `Resolving the conflict in ${file} changed the plan's tasks, so the file was replaced by the branch's version, with this loop's finished tasks ticked.`;
  return withoutTick(tree, isComplete(file, text), [remark]);
}

/** In a loop with no plan, a planning pass writes only to a file outside the tree. */
async function withoutChanges({ runCache, order }: Job<PassOrder>, snapshot: string): Promise<VettedSnapshot> {
  const start = await runCache.repo.treeOf(order.head.commit);
  return withoutTick(
    start,
    false,
    snapshot === start ? [] : ["A planning pass may change no file, so its changes were undone."],
  );
}

export async function vetPlan(job: Job<PassOrder>, snapshot: string): Promise<VettedSnapshot> {
  const { runCache, order } = job;
  const file = runCache.loopSpec(order.specName).plan?.file;
  if (!file && order.mode === "plan") return withoutChanges(job, snapshot);
  if (!file) return withoutTick(snapshot, true, []);
  if (order.head.merging?.conflicts.includes(file)) return vetConflict(job, snapshot, file, order.head.merging);

  const start = await runCache.repo.treeOf(order.head.commit);
  const changes = await runCache.changes(start, snapshot);
  const planning = order.mode === "plan";
  const others = changes.filter(({ path }) => path !== file).length;
  const remarks =
    planning && others > 0
      ? [`A planning pass may change only the plan; its changes to ${plural(others, "other file")} were undone.`]
      : [];
  const before = await planText(job, start, file);
  const after = others === changes.length ? before : await readPlanFile(job, snapshot, file);
  const edit = vetPlanEdit({
    file,
    before,
    after,
    planning,
    recheck: hasRechecks(runCache.loopSpec(order.specName)),
    taskId: order.mode === "build" ? order.task?.id : undefined,
  });
  remarks.push(...edit.undone);

  // The plan of a split loop is written only by the merge coordinator, so that it never conflicts.
  const frozen = order.role.kind === "task" || (planning && order.task !== undefined);
  if (frozen && edit.added > 0)
    remarks.push(
      `This pass cannot add to the plan, so ${plural(edit.added, "new task was", "new tasks were")} dropped.`,
    );
  const withPlan = async (text: string | undefined): Promise<string> => {
    const [tree, holds] = planning ? [start, before] : [snapshot, after];
    if (text === holds && (text !== undefined || others === changes.length)) return tree;
    return runCache.repo.editTree(tree, [
      text === undefined ? { path: file, entry: null } : { path: file, content: text },
    ]);
  };
  const text = frozen ? before : edit.text;
  return {
    tree: await withPlan(text),
    untickedTree: () => withPlan(frozen ? before : edit.unticked),
    ticked: edit.ticked,
    complete: isComplete(file, text, planning),
    remarks,
  };
}
