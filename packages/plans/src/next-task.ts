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
  let best: Task | undefined;
  for (const task of tasks) {
    if (settled.has(task.id) || task.blocked || skipped.has(task.id)) continue;
    if ((!best || rank(task) < rank(best)) && task.dependsOn.every((id) => settled.has(id))) best = task;
  }
  return best;
}
