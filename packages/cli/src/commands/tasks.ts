import { LIMITS, oneLine, plural } from "@loopyard/core";
import { nextTask, parsePlan, planDoubts, type Task } from "@loopyard/plans";
import { readBytes } from "../manifest/read-text.ts";
import { printJson, say, tell } from "../terminal/output.ts";

export async function tasks(file: string, options: { json?: boolean }): Promise<number> {
  const text = (await readBytes(file, LIMITS.planBytes, "plan")).toString("utf8");
  const all = parsePlan(file, text);
  const doubts = planDoubts(file, text);
  const next = nextTask(all, []);
  if (options.json) printJson(all.map((task) => taskView(task, task === next)));
  else say([...all.map((task) => taskLine(task, task === next)), "", summaryOf(all, doubts)].join("\n"));
  for (const doubt of doubts) tell(`warning: ${doubt}`);
  return 0;
}

/** An entry of `tasks --json`. Fields may be added, never changed. */
function taskView({ id, title, done, priority, dependsOn, optional, blocked }: Task, next: boolean): object {
  return { id, title, done, priority: priority ?? null, dependencies: dependsOn, optional, blocked, next };
}

function taskLine(task: Task, isNext: boolean): string {
  const notes = [
    isNext && "next",
    task.optional && "optional",
    task.blocked && "blocked",
    task.priority !== undefined && `priority ${task.priority}`,
    task.dependsOn.length > 0 && `after ${task.dependsOn.join(", ")}`,
    task.check && `check: ${task.check}`,
  ].filter(Boolean);
  const aside = notes.length > 0 ? `  (${oneLine(notes.join("; "))})` : "";
  return `[${task.done ? "x" : " "}] ${oneLine(task.id)}  ${oneLine(task.title)}${aside}`;
}

function summaryOf(all: Task[], doubts: string[]): string {
  const optional = all.filter((task) => task.optional && !task.done).length;
  return [
    `${all.filter((task) => task.done).length} of ${plural(all.length, "task")} done.`,
    ...(optional > 0 ? [`${plural(optional, "is", "are")} optional, and will not be picked.`] : []),
    ...(doubts.length > 0 ? [`See the ${doubts.length === 1 ? "warning" : "warnings"}.`] : []),
  ].join(" ");
}
