import { LIMITS, oneLine, plural } from "@loopyard/core";
import { nextTask, parsePlan } from "@loopyard/plans";
import { readBytes } from "../manifest/read-text.ts";

export async function tasks(file: string, options: { json?: boolean }): Promise<number> {
  const all = parsePlan(file, (await readBytes(file, LIMITS.planBytes, "plan")).toString("utf8"));
  if (options.json) {
    console.log(
      JSON.stringify(
        all.map(({ id, title, done }) => ({ id, title, done })),
        null,
        2,
      ),
    );
    return 0;
  }
  const next = nextTask(all, []);
  for (const task of all) {
    const notes = [
      task.id === next?.id && "next",
      task.optional && "optional",
      task.blocked && "blocked",
      task.priority !== undefined && `priority ${task.priority}`,
      task.dependsOn.length > 0 && `after ${task.dependsOn.join(", ")}`,
      task.check && `check: ${task.check}`,
    ].filter(Boolean);
    console.log(
      `[${task.done ? "x" : " "}] ${oneLine(task.id)}  ${oneLine(task.title)}${notes.length > 0 ? `  (${oneLine(notes.join("; "))})` : ""}`,
    );
  }
  console.log(`\n${all.filter((task) => task.done).length} of ${plural(all.length, "task")} done.`);
  return 0;
}
