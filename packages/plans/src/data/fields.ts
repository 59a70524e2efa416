// The keys of a task in JSON or YAML, under the names that people and tools give them.
import { InputError, oneLine } from "@loopyard/core";

export type Fields = Record<string, unknown>;

const TITLE_KEYS = ["title", "name", "description", "task", "story", "summary", "subject", "content", "text", "desc"];
const BODY_LABELS = {
  description: "",
  details: "Details:\n",
  design: "Design:\n",
  acceptancecriteria: "Acceptance criteria:\n",
  acceptance: "Acceptance criteria:\n",
  steps: "Steps:\n",
  teststrategy: "Test strategy:\n",
  subtasks: "Subtasks:\n",
  tasks: "Tasks:\n",
  notes: "Notes:\n",
};
/** Keys whose values are prose. */
export const TEXT_KEYS = ["id", ...TITLE_KEYS, ...Object.keys(BODY_LABELS)];
const PRIORITIES = [
  ["critical", "urgent", "highest", "blocker"],
  ["high", "must", "musthave"],
  ["medium", "normal", "should", "shouldhave"],
  ["low", "could", "couldhave", "nicetohave"],
  ["lowest"],
];

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && !!value && !Array.isArray(value);

export const normal = (word: unknown): string =>
  textOf(word)
    .toLowerCase()
    .replace(/[\s_'-]/g, "");

// Reading one task looks up some fifty names.
const spellings = new WeakMap<Fields, Map<string, string[]>>();

/** The keys that spell one of the names, in any letter case, with or without underscores. Earlier names come first. */
export function keysOf(fields: Fields, ...names: string[]): string[] {
  const byName = spellings.get(fields) ?? spellingsIn(fields);
  // A long plan comes here a million times, and `flatMap` is slow.
  const keys: string[] = [];
  for (const name of names) {
    const found = byName.get(name);
    if (found) keys.push(...found);
  }
  return keys;
}

function spellingsIn(fields: Fields): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  for (const key of Object.keys(fields)) {
    const name = normal(key);
    if (!byName.get(name)?.push(key)) byName.set(name, [key]);
  }
  spellings.set(fields, byName);
  return byName;
}

/** The value under the first of the names that has one. */
export function fieldOf(fields: Fields, ...names: string[]): unknown {
  return keysOf(fields, ...names)
    .map((key) => fields[key])
    .find((value) => value !== null);
}

export function without(fields: Fields, keys: string[]): Fields {
  const gone = new Set(keys);
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !gone.has(key)));
}

export function titleOf(fields: Fields): string {
  return textOf(fieldOf(fields, ...TITLE_KEYS)).replace(/\s+/g, " ");
}

export function bodyOf(fields: Fields): string {
  return Object.entries(BODY_LABELS)
    .map(([name, label]) => [label, textOf(fieldOf(fields, name))])
    .flatMap(([label, text]) => (text ? `${label}${text}` : []))
    .join("\n\n");
}

export function checkOf(fields: Fields): string | undefined {
  const check = fieldOf(fields, "check");
  if (check !== undefined && typeof check !== "string") throw new InputError("check must be one command, as a string.");
  return check?.trim() || undefined;
}

export function priorityOf(fields: Fields): number | undefined {
  const value = fieldOf(fields, "priority");
  const named = PRIORITIES.findIndex((words) => words.includes(normal(value)));
  return named >= 0 ? named : numberOf("priority", value);
}

export function numberOf(key: string, value: unknown): number | undefined {
  if (textOf(value) === "") return undefined;
  const number = Number(textOf(value).replace(/^P(\d+)\b.*/i, "$1"));
  if (Number.isFinite(number)) return number;
  throw new InputError(`${key} is "${oneLine(textOf(value))}". Use a number.`);
}

export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => `- ${textOf(item)}`).join("\n");
  return isFields(value) ? JSON.stringify(value) : String(value ?? "").trim();
}
