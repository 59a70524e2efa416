// JSON Lines, as in Beads' issues.jsonl: each line is one task.
import * as jsonc from "jsonc-parser";
import { Lines } from "../lines.ts";
import { applySplices, planError, type Splice } from "../task.ts";
import { eolOf, parseJson, type Syntax } from "./syntax.ts";

export function readJsonLines(file: string, text: string): Syntax {
  const lines = new Lines(text);
  for (let number = 1; number <= lines.count; number++) {
    const line = lines.at(number).trim();
    if (line === "" || (line.startsWith("{") && line.endsWith("}"))) continue;
    throw planError(
      file,
      number,
      "each line must be one whole task, from { to }. Any other JSON belongs in a .json file.",
    );
  }
  // With a comma in place of each record's line end the records are one list, and every offset moves by just the "[".
  const records = text.replace(/^\ufeff/, " ").replace(/\n(?<=\S[ \t\r]*\n)/g, ",");
  const { value, rangeOf, firstField } = parseJson(file, text, `[${records}]`, 1);
  const count = (value as unknown[]).length;

  const set: Syntax["set"] = (changes) => {
    const edited = new Map<number, Splice>();
    const appended: string[] = [];
    for (const [[first, ...path], value] of changes) {
      const index = Number(first);
      const { start, end } = rangeOf([index]);
      const record = edited.get(index)?.text ?? text.slice(start, end);
      if (index >= count) appended.push(JSON.stringify(value) + eolOf(text));
      else if (path.length === 0) edited.set(index, { start, end: text.indexOf("\n", end) + 1 || end, text: "" });
      else edited.set(index, { start, end, text: jsonc.applyEdits(record, jsonc.modify(record, path, value, {})) });
    }
    const kept = applySplices(text, [...edited.values()]);
    const lacksLineEnd = appended.length > 0 && kept.trim() !== "" && !kept.endsWith("\n");
    return kept + (lacksLineEnd ? eolOf(text) : "") + appended.join("");
  };
  return { value, rangeOf, firstField, set };
}
