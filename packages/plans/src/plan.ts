import { createHash } from "node:crypto";
import { InputError, LIMITS, oneLine } from "@loopyard/core";
import { LRUCache } from "lru-cache";
import { type DataFormat, DataPlan } from "./data/data-plan.ts";
import { refuseLongText } from "./limits.ts";
import { MarkdownPlan } from "./markdown/markdown-plan.ts";
import { applySplices, type Entry, type Plan, planError, type Task } from "./task.ts";

function dataFormatOf(file: string): DataFormat | undefined {
  if (/\.ya?ml$/i.test(file)) return "yaml";
  if (/\.(jsonl|ndjson)$/i.test(file)) return "jsonl";
  return /\.jsonc?$/i.test(file) ? "json" : undefined;
}

// A pass reads each version of its plan several times, and a long plan takes seconds to parse. So plans and their tasks
// are shared between callers, and no caller may change them.
const parsed = new LRUCache<string, Plan>({
  max: 12,
  maxSize: 2 * LIMITS.planBytes,
  sizeCalculation: ({ text }) => text.length + 1,
});

/** The tasks, in file order, of a plan that a planner may still have to fill. */
export function parseDraft(file: string, text: string): Task[] {
  return readPlan(file, text).entries.map(({ task }) => task);
}

/** The tasks, in file order. A plan with none is an error, never "all done". */
export function parsePlan(file: string, text: string): Task[] {
  const tasks = parseDraft(file, text);
  if (tasks.some(({ optional }) => !optional)) return tasks;
  if (tasks.length > 0)
    throw planError(file, 1, "every task is optional, so none would be done. Make at least one of them required.");
  const cause = dataFormatOf(file)
    ? "has no tasks. Add one"
    : 'has no checkboxes, so no tasks. Write each as "- [ ] title"';
  throw planError(file, 1, `the plan ${cause}, or let \`planner: {when: start}\` fill it.`);
}

/** What the file holds that may be work, and that a loop would not do. */
export function planDoubts(file: string, text: string): string[] {
  return readPlan(file, text).warnings;
}

/** Marks one task as done, and changes no other byte. */
export function tickTask(file: string, text: string, id: string): string {
  const entry = readPlan(file, text).entries.find(({ task }) => task.id === id);
  if (!entry) throw new InputError(`${file} has no task "${oneLine(id)}". \`loopyard tasks ${file}\` lists them.`);
  return entry.task.done ? text : applySplices(text, [entry.tick]);
}

export function readPlan(file: string, text: string): Plan {
  const plan = readUnchecked(file, text);
  refuseBadDependencies(file, plan.entries);
  return plan;
}

export function readUnchecked(file: string, text: string): Plan {
  const key = createHash("sha256").update(`${file}\0`).update(text).digest("hex");
  const plan = parsed.get(key) ?? parse(file, text);
  parsed.set(key, plan);
  return plan;
}

function parse(file: string, text: string): Plan {
  refuseLongText(file, text);
  // Writing such a text back would damage the file.
  const garbled = text.includes("\0") ? text.indexOf("\0") : text.indexOf("\ufffd");
  if (garbled >= 0) {
    throw planError(file, text.slice(0, garbled).split("\n").length, "this is not UTF-8 text. Save the file as UTF-8.");
  }
  const format = dataFormatOf(file);
  return format ? new DataPlan(file, text, format) : new MarkdownPlan(file, text);
}

function refuseBadDependencies(file: string, entries: Entry[]): void {
  const byId = new Map<string, Entry>();
  for (const entry of entries) {
    const first = byId.get(entry.task.id);
    if (first)
      throw planError(file, entry.line, `the id "${oneLine(entry.task.id)}" is already used on line ${first.line}.`);
    byId.set(entry.task.id, entry);
  }
  // An explicit stack instead of recursion, since a chain of dependencies may be as long as the plan.
  const states = new Map<Entry, "open" | "closed">();
  // A list that many tasks share is followed once.
  const followed = new Set<string[]>();
  const stepTo = (entry: Entry): { entry: Entry; lists: string[][]; next: number } => {
    const { done, dependsOn, sharedDependencies } = entry.task;
    states.set(entry, "open");
    // What a finished task once waited for no longer matters, and may be gone from the file.
    return { entry, lists: done ? [] : [dependsOn, ...sharedDependencies], next: 0 };
  };
  for (const root of entries) {
    const path = states.has(root) ? [] : [stepTo(root)];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const [list] = top.lists;
      if (!list) {
        states.set(top.entry, "closed");
        path.pop();
        continue;
      }
      const id = followed.has(list) ? undefined : list[top.next++];
      if (id === undefined) {
        followed.add(list);
        top.lists.shift();
        top.next = 0;
        continue;
      }
      const entry = byId.get(id);
      if (!entry)
        throw planError(file, top.entry.line, `this task depends on "${oneLine(id)}", but no task has that id.`);
      if (states.get(entry) === "open") {
        const cycle = path.slice(path.findIndex((step) => step.entry === entry)).map((step) => step.entry.task.id);
        throw planError(file, entry.line, `these tasks form a cycle: ${oneLine([...cycle, id].join(" → "))}`);
      }
      if (!states.has(entry)) path.push(stepTo(entry));
    }
  }
}
