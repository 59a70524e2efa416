import { createHash } from "node:crypto";
import { InputError } from "@loopyard/core";

export interface Task {
  /** The file's own, or else made from what the task says, so that it outlives ticks, additions and reordering. */
  id: string;
  title: string;
  done: boolean;
  optional: boolean;
  blocked: boolean;
  /** Description, criteria, steps and notes, as text. */
  body: string;
  priority?: number;
  /** The tasks that it names, and its subtasks. */
  dependsOn: string[];
  /**
   * What it waits for along with other tasks, such as the phase before. Those tasks share each list: a copy for every
   * one would take time and memory by the square.
   */
  sharedDependencies: string[][];
  check?: string;
}

/** All that the task waits for, but for shared lists of more than `longest` tasks. */
export function dependenciesOf({ dependsOn, sharedDependencies }: Task, longest = Number.POSITIVE_INFINITY): string[] {
  return [...new Set([dependsOn, ...sharedDependencies.filter(({ length }) => length <= longest)].flat())];
}

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** A task, with its place in the file. */
export interface Entry {
  task: Task;
  line: number;
  tick: Splice;
  /** Where the file says whether it is done, if it does. */
  mark?: Splice;
  /** What an agent may not change, in a form that can be compared. */
  fixed: unknown;
  /** What trackers change along with a tick, such as the time. It stands or falls with the tick. */
  bookkeeping?: unknown;
}

/** One version of a plan file. */
export interface Plan {
  text: string;
  entries: Entry[];
  /** What may be work, and is not read as its author might expect. Each names its line. */
  warnings: string[];
  /** The text without this task and those inside it. */
  remove(id: string): string;
  /** Whether a task of `before` that is no task here has only been put aside, as under "Blocked". */
  setsAside(title: string, before: Plan): boolean;
  /** The text with these tasks open and without checks. */
  reopen(ids: Set<string>): string;
  /** Whether what is not a task, and the order, are as in `before`, notes aside. */
  keepsRestOf(before: Plan): boolean;
  /** `before`, with the notes and the named tasks of this version. */
  graftOnto(before: Plan, added: Set<string>, ownId: string | undefined): string;
}

export function planError(file: string, line: number, cause: string): InputError {
  return new InputError(`${file}:${line}: ${cause}`);
}

export function applySplices(text: string, splices: Splice[]): string {
  let result = "";
  let at = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(at, splice.start) + splice.text;
    at = splice.end;
  }
  return result + text.slice(at);
}

/** Makes the ids of one file. `context` tells namesakes apart; only exact twins are told apart by order. */
export function idMaker(): (title: string, context: unknown) => string {
  const seen = new Map<string, number>();
  return (title, context) => {
    const words = title
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? ["task"];
    // Editors differ in how they spell accents and spaces.
    const digest = createHash("sha256")
      .update(JSON.stringify([title, context]).normalize("NFKC"))
      .digest("hex");
    const id = `${words.join("-").slice(0, 24).replace(/-$/, "")}-${digest.slice(0, 6)}`;
    const count = (seen.get(id) ?? 0) + 1;
    seen.set(id, count);
    return count === 1 ? id : `${id}-${count}`;
  };
}
