// The part of a shared file that steers pytest.
import { fieldsOf, InputError, isRecord } from "@loopyard/core";
import { parseToml } from "../toml.ts";

const PROTECTED = "pytest's section is protected";

/** Why `after` is refused, unless it tells pytest the same as one of the `earlier` versions. */
export function pytestEdit(name: string, earlier: (string | undefined)[], after = ""): string | undefined {
  const sameLines = (text: string | undefined): boolean => pytestLines(text) === pytestLines(after);
  if (!name.endsWith(".toml")) return earlier.some(sameLines) ? undefined : PROTECTED;
  if (earlier.includes(after)) return undefined;
  const now = pytestTables(name, after);
  if (now instanceof InputError) return `${PROTECTED}, and cannot be read: ${now.message}`;
  const isKept = (text = ""): boolean => {
    const was = pytestTables(name, text);
    // A file that the user left broken has no tables to compare, and mending it may be the agent's job.
    return was instanceof InputError ? sameLines(text) : was === now;
  };
  return earlier.some(isKept) ? undefined : PROTECTED;
}

/** The settings of pytest and its plugins, in a form that no change of spelling, order or comments alters. */
function pytestTables(name: string, text: string): string | InputError {
  try {
    const root = parseToml(name, text);
    const tool = fieldsOf(root.tool);
    const named = (table: object): object =>
      Object.fromEntries(Object.entries(table).filter(([key]) => key.startsWith("pytest")));
    const plugins = [fieldsOf(root.project)["entry-points"], fieldsOf(tool.poetry).plugins];
    return JSON.stringify([root, tool, ...plugins.map(fieldsOf)].map(named), (_key, value: unknown) => {
      if (typeof value === "bigint") return `${value}n`;
      if (!isRecord(value) || Array.isArray(value)) return value;
      return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
    });
  } catch (error) {
    if (error instanceof RangeError) return new InputError(`${name} is nested too deep.`);
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** The lines of an INI file that pytest reads, however the section is spelt. */
export function pytestLines(text = ""): string {
  let section = "";
  const kept: string[] = [];
  for (const line of text.split(/\r?\n|\r/).map((each) => each.trim())) {
    if (!line || /^[#;]/.test(line)) continue;
    const bare = line.replace(/["'\s]/g, "");
    const header = /^\[+([\w.:\\-]+)\]+(?:[#;].*)?$/.exec(bare)?.[1];
    section = header ?? section;
    const key = header ?? `${section}.${bare}`.replace(/^\./, "");
    if (/^(pytest|tool[.:]pytest|tool=|(project|options)\.entry.points\.pytest11)|^[\w.]*\\[uU]/.test(key))
      kept.push(line);
  }
  return kept.join("\n");
}
