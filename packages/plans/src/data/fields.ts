import { InputError, oneLine } from "@loopyard/core";
import type { Task } from "../task.ts";

export type Fields = Record<string, unknown>;

export const LIST_KEYS = ["userstories", "features", "tasks"];
const STATE_KEYS = ["passes", "completed", "done", "status"];
const DONE = ["true", "yes", "done", "completed", "complete"];
const OPEN = ["false", "no", "pending", "todo", "inprogress", "blocked", ""];
const PRIORITIES = ["critical", "high", "medium", "low"];

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && !!value && !Array.isArray(value);
const normal = (word: unknown): string =>
  String(word ?? "")
    .toLowerCase()
    .replace(/[\s_-]/g, "");

/** The keys that spell one of the names, in any letter case, with or without underscores. */
export function keysOf(fields: Fields, ...names: string[]): string[] {
  return Object.keys(fields).filter((key) => names.includes(normal(key)));
}

/** Whether a list holds the tasks, given its key at the top of the file, or none if it is the whole file. */
export function holdsTasks(key: string | undefined): boolean {
  return key === undefined || LIST_KEYS.includes(normal(key));
}

export function without(fields: Fields, ...names: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !names.includes(normal(key))));
}

export function readTask(
  fields: Fields,
  makeId: (title: string, context: unknown) => string,
): Task & { group?: number } {
  const get = (...names: string[]): unknown => fields[keysOf(fields, ...names)[0] ?? ""] ?? undefined;
  const title = textOf(get("title") ?? get("name") ?? get("description")).replace(/\s+/g, " ");
  if (!title) throw new InputError("this task has no title or description.");
  const states = keysOf(fields, ...STATE_KEYS).map((key) => {
    const state = normal(fields[key]);
    if (key !== stateKey(fields) || DONE.includes(state) || OPEN.includes(state)) return state;
    throw new InputError(
      `${key} is "${oneLine(textOf(fields[key]))}". Use true or false, or pending, in_progress, done or blocked.`,
    );
  });
  const check = get("check");
  if (check !== undefined && typeof check !== "string") throw new InputError("check must be one command, as a string.");
  const parts = {
    "": get("description"),
    "Acceptance criteria:\n": get("acceptancecriteria"),
    "Steps:\n": get("steps"),
    "Notes:\n": get("notes"),
  };
  const named = PRIORITIES.indexOf(normal(get("priority")));
  return {
    id: textOf(get("id")) || makeId(title, [get("category"), get("description"), get("steps")].map(textOf)),
    title,
    done: DONE.includes(normal(fields[stateKey(fields) ?? ""])),
    optional: get("optional") === true,
    blocked: states.includes("blocked"),
    body: Object.entries(parts)
      .flatMap(([label, part]) => (textOf(part) ? [label + textOf(part)] : []))
      .join("\n\n"),
    priority: named >= 0 ? named : numberOf("priority", get("priority")),
    dependsOn: [get("dependson", "dependencies") ?? []].flat().map(textOf),
    check: check?.trim() || undefined,
    group: numberOf("parallel_group", get("parallelgroup")),
  };
}

/** The one key that says whether the task is done. */
export function stateKey(fields: Fields): string | undefined {
  return STATE_KEYS.flatMap((name) => keysOf(fields, name))[0];
}

function numberOf(key: string, value: unknown): number | undefined {
  if (textOf(value) === "") return undefined;
  const number = Number(textOf(value).replace(/^P(?=\d)/i, ""));
  if (Number.isFinite(number)) return number;
  throw new InputError(`${key} is "${oneLine(textOf(value))}". Use a number.`);
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => `- ${textOf(item)}`).join("\n");
  return isFields(value) ? JSON.stringify(value) : String(value ?? "").trim();
}
