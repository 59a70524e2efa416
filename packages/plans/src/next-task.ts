import type { Task } from "./task.ts";

/** The tasks that hold up a loop. */
export function openTasks(tasks: Task[]): Task[] {
  return tasks.filter(({ done, optional }) => !done && !optional);
}

/** The open task with the lowest priority number whose dependencies are done; among equals, the first. */
export function nextTask(tasks: Task[], parked: string[]): Task | undefined {
  const skipped = new Set(parked);
  // An optional task is never picked, so waiting for one would hold up the loop for good.
  const settled = new Set(tasks.filter((task) => task.done || task.optional).map((task) => task.id));
  const rank = (task: Task): number => task.priority ?? Number.POSITIVE_INFINITY;
  const verdicts = new Map<string[], boolean>();
  const areSettled = (ids: string[]): boolean => {
    if (!verdicts.has(ids))
      verdicts.set(
        ids,
        ids.every((id) => settled.has(id)),
      );
    return verdicts.get(ids) === true;
  };
  let best: Task | undefined;
  for (const task of tasks) {
    if (settled.has(task.id) || task.blocked || skipped.has(task.id)) continue;
    if (best && rank(task) >= rank(best)) continue;
    if ([task.dependsOn, ...task.sharedDependencies].every(areSettled)) best = task;
  }
  return best;
}
