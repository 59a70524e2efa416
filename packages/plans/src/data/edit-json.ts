import * as jsonc from "jsonc-parser";
import { applySplices } from "../task.ts";

type Change = [path: jsonc.JSONPath, value: unknown];

/** The library parses the whole text for each change, so thousands of changes to a long plan would take minutes. */
const MOST_ONE_BY_ONE = 20;

/** Sets fields of tasks, or removes them where the value is undefined. A path that ends in an index appends a task. */
export function editJson(
  text: string,
  changes: Change[],
  formattingOptions: jsonc.FormattingOptions,
  rangeOf: (path: jsonc.JSONPath) => { start: number; end: number },
): string {
  const apply = (now: string, [path, value]: Change, options: jsonc.ModificationOptions = {}): string =>
    jsonc.applyEdits(now, jsonc.modify(now, [...path], value, options));
  if (changes.length <= MOST_ONE_BY_ONE)
    return changes.reduce((now, change) => apply(now, change, { formattingOptions }), text);

  // Each task is edited as a small document of its own.
  const isAppend = ([path]: Change): boolean => typeof path.at(-1) === "number";
  const tasks = new Map<number, { start: number; end: number; text: string }>();
  for (const [path, value] of changes.filter((change) => !isAppend(change))) {
    const { start, end } = rangeOf(path.slice(0, -1));
    const task = tasks.get(start)?.text ?? text.slice(start, end);
    tasks.set(start, { start, end, text: apply(task, [path.slice(-1), value]) });
  }
  const lists = new Map<string, Change[]>();
  for (const change of changes.filter(isAppend)) {
    const list = JSON.stringify(change[0].slice(0, -1));
    if (!lists.get(list)?.push(change)) lists.set(list, [change]);
  }

  // The library finds the place and the indent for one new entry, which all the list's new tasks then replace.
  const appendAll = (edited: string, appended: Change[]): string => {
    const [path = []] = appended[0] ?? [];
    const marked = apply(edited, [path, 0], { formattingOptions });
    const root = jsonc.parseTree(marked);
    const start = (root && jsonc.findNodeAtLocation(root, path))?.offset ?? 0;
    const margin = /^[ \t]*/.exec(marked.slice(marked.lastIndexOf("\n", start) + 1))?.[0] ?? "";
    const rows = appended.map(([, value]) => JSON.stringify(value)).join(`,${formattingOptions.eol}${margin}`);
    return applySplices(marked, [{ start, end: start + 1, text: rows }]);
  };
  return [...lists.values()].reduce(appendAll, applySplices(text, [...tasks.values()]));
}
