import { isDeepStrictEqual } from "node:util";
import { InputError, LIMITS } from "@loopyard/core";
import { limitError, tasksLimit } from "../limits.ts";
import { type Entry, idMaker, type Plan, planError } from "../task.ts";
import { type Fields, isFields, keysOf, LIST_KEYS, readTask, stateKey, without } from "./fields.ts";
import { lineFinder, type Path, readJson, readYaml, type Syntax } from "./syntax.ts";

interface Row extends Entry {
  path: Path;
  fields: Fields;
  group?: number;
}

/** A plan in JSON or YAML. */
export class DataPlan implements Plan {
  readonly text: string;
  readonly entries: Row[];
  readonly #syntax: Syntax;
  readonly #list: Path;

  constructor(file: string, text: string) {
    this.text = text;
    const isYaml = /\.ya?ml$/i.test(file);
    this.#syntax = (isYaml ? readYaml : readJson)(file, text);
    const root = this.#syntax.value ?? [];
    const keys = isFields(root) ? keysOf(root, ...LIST_KEYS) : [];
    const list = isFields(root) && keys[0] ? (root[keys[0]] ?? []) : isDeepStrictEqual(root, {}) ? [] : root;
    if (!Array.isArray(list) || keys.length > 1) {
      throw planError(file, 1, "expected one list of tasks: at the top, or under userStories, features or tasks.");
    }
    this.#list = keys;
    const lineAt = lineFinder(text);
    if (list.length > LIMITS.tasksPerPlan)
      throw limitError(file, lineAt(this.#syntax.rangeOf([...keys, LIMITS.tasksPerPlan]).start), tasksLimit());
    const makeId = idMaker();
    const usualKey =
      list.filter(isFields).map(stateKey).find(Boolean) ?? (/tasks/i.test(keys[0] ?? "") ? "completed" : "passes");
    this.entries = list.map((fields: unknown, index) => {
      const path = [...keys, index];
      const line = lineAt(this.#syntax.rangeOf(path).start);
      try {
        if (!isFields(fields)) throw new InputError("a task must be a map with a title or description.");
        const { group, ...task } = readTask(fields, makeId);
        const fixed = without(fields, "notes", (stateKey(fields) ?? "").toLowerCase().trim());
        return { task, group, line, path, fields, fixed, ...this.#marks(path, fields, usualKey, isYaml) };
      } catch (error) {
        throw error instanceof InputError ? planError(file, line, error.message) : error;
      }
    });
    foldGroups(this.entries);
  }

  #marks(path: Path, fields: Fields, usualKey: string, isYaml: boolean): Pick<Entry, "tick" | "mark"> {
    const key = stateKey(fields);
    const done = !/status/i.test(key ?? usualKey) ? "true" : isYaml ? "done" : '"done"';
    if (key === undefined) {
      const { start, separator } = this.#syntax.firstField(path);
      return {
        tick: { start, end: start, text: `${isYaml ? usualKey : JSON.stringify(usualKey)}: ${done}${separator}` },
      };
    }
    const { start, end } = this.#syntax.rangeOf([...path, key]);
    if (start === 0) throw new InputError("this task is an alias, which cannot be ticked. Write it out.");
    // YAML's `completed:` with no value may have no space after it, and a comment needs one before it.
    const text = start < end ? done : ` ${done}${this.text[end] === "#" ? " " : ""}`;
    return { mark: { start, end, text: this.text.slice(start, end) }, tick: { start, end, text } };
  }

  reopen(ids: Set<string>): string {
    const changes: [Path, unknown][] = [];
    for (const { task, path, fields } of this.entries.filter((row) => ids.has(row.task.id))) {
      const key = stateKey(fields);
      if (key && task.done) changes.push([[...path, key], /status/i.test(key) ? "pending" : false]);
      for (const check of keysOf(fields, "check")) changes.push([[...path, check], undefined]);
    }
    return this.#syntax.set(changes);
  }

  keepsRestOf(before: DataPlan): boolean {
    if (before.entries.length === 0) return true;
    const known = new Set(before.entries.map(({ task }) => task.id));
    const rest = (plan: DataPlan): unknown[] => [
      isFields(plan.#syntax.value) && without(plan.#syntax.value, ...LIST_KEYS),
      plan.entries.map(({ task }) => task.id).filter((id) => known.has(id)),
    ];
    return isDeepStrictEqual(rest(this), rest(before));
  }

  graftOnto(before: DataPlan, added: Set<string>, ownId: string | undefined): string {
    const changes = this.entries
      .filter(({ task }) => added.has(task.id))
      .map(({ fields }, index): [Path, unknown] => [[...before.#list, before.entries.length + index], fields]);
    const [was, now] = [before, this].map((plan) => plan.entries.find(({ task }) => task.id === ownId));
    const [key] = now ? keysOf(now.fields, "notes") : [];
    if (was && now && key && !isDeepStrictEqual(was.fields[key], now.fields[key]))
      changes.push([[...was.path, key], now.fields[key]]);
    return before.#syntax.set(changes);
  }
}

/** Each group waits for the one before it. Group 0 is no group. */
function foldGroups(rows: Row[]): void {
  const groups = new Map<number, Row[]>();
  for (const row of rows) {
    if (row.group && !groups.get(row.group)?.push(row)) groups.set(row.group, [row]);
  }
  let previous: string[] = [];
  for (const [, members] of [...groups].sort(([a], [b]) => a - b)) {
    // Shared where it can be: two large groups would otherwise take memory by the square.
    for (const { task } of members)
      task.dependsOn = task.dependsOn.length > 0 ? [...new Set([...task.dependsOn, ...previous])] : previous;
    previous = members.map(({ task }) => task.id);
  }
}
