import {
  LIMITS,
  messageOf,
  NESTING_LIMIT,
  oneLine,
  type RefuseAt,
  refuseHugeExpansion,
  scanYaml,
  valuesLimit,
} from "@loopyard/core";
import * as jsonc from "jsonc-parser";
import * as yaml from "yaml";
import { limitError, tasksLimit } from "../limits.ts";
import { planError } from "../task.ts";
import { editJson } from "./edit-json.ts";
import { holdsTasks, type Path } from "./outline.ts";

/** What differs between JSON and YAML. */
export interface Syntax {
  value: unknown;
  rangeOf(path: Path): { start: number; end: number };
  /** What comes between two fields of the map at `path`, and where its first field starts. */
  firstField(path: Path): { start: number; separator: string };
  /** The text with these values set, or removed where undefined. */
  set(changes: [Path, unknown][]): string;
}

export function lineFinder(text: string): (offset: number) => number {
  const counter = new yaml.LineCounter();
  counter.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) counter.addNewLine(index + 1);
  return (offset) => counter.linePos(offset).line;
}

/** Parsers name the rule that was broken. The text itself tells the user more, as when it is a Markdown fence. */
function syntaxError(file: string, text: string, offset: number, cause: string): Error {
  const near = oneLine(text.slice(offset, offset + 200).split("\n")[0] ?? "", 40);
  const hint = unseenSlip(text, offset);
  return planError(file, lineFinder(text)(offset), `this is not valid ${cause}${near && `, at: ${near}`}${hint}`);
}

/** Causes that an editor does not show. */
function unseenSlip(text: string, offset: number): string {
  if (/\r(?!\n)/.test(text)) return ". Its lines end in a bare CR; save it with LF or CRLF.";
  const line = text.slice(text.lastIndexOf("\n", offset) + 1).split("\n", 1)[0];
  return line?.includes("\u00a0") ? ". That line has a no-break space; use a plain one." : "";
}

export const eolOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

function refuser(file: string, text: string): RefuseAt {
  return (offset, limit) => {
    throw limitError(file, lineFinder(text)(offset), limit);
  };
}

/** Stops at the first limit that is passed, before there is a tree to take memory or to recurse through. */
function scanJson(text: string, refuse: RefuseAt): void {
  const open: { isTaskList: boolean; length: number }[] = [];
  let key: string | undefined;
  let values = 0;
  const count = (offset: number): void => {
    const parent = open.at(-1);
    if (parent?.isTaskList && ++parent.length > LIMITS.tasksPerPlan) refuse(offset, tasksLimit());
    if (parent && ++values > LIMITS.planValues) refuse(offset, valuesLimit(LIMITS.planValues));
  };
  const enter = (offset: number, isTaskList: boolean): void => {
    count(offset);
    if (open.push({ isTaskList, length: 0 }) > LIMITS.nesting) refuse(offset, NESTING_LIMIT);
  };
  jsonc.visit(text, {
    onObjectProperty: (name) => {
      key = name;
    },
    onLiteralValue: (_value, offset) => count(offset),
    onObjectBegin: (offset) => enter(offset, false),
    onArrayBegin: (offset) => enter(offset, !open.at(-1)?.isTaskList && holdsTasks(key)),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
  });
}

export function readJson(file: string, text: string): Syntax {
  // A space in place of a byte order mark keeps every offset.
  const parsed = parseJson(file, text, text.replace(/^\ufeff/, " "), 0);
  const indent = /^[ \t]+(?=\S)/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: eolOf(text) };
  return { ...parsed, set: (changes) => editJson(text, changes, formattingOptions, parsed.rangeOf) };
}

/** `source` is what the parser reads in place of `text`, whose every character comes `shift` places later in it. */
export function parseJson(file: string, text: string, source: string, shift: number): Omit<Syntax, "set"> {
  const inText = (offset: number): number => Math.max(0, offset - shift);
  scanJson(source, (offset, limit) => refuser(file, text)(inText(offset), limit));
  const errors: jsonc.ParseError[] = [];
  const root = jsonc.parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) throw syntaxError(file, text, inText(error.offset), `JSON (${jsonc.printParseErrorCode(error.error)})`);
  const plain = (node: jsonc.Node): unknown => {
    if (node.type !== "object") return node.children?.map(plain) ?? node.value;
    const pairs = (node.children ?? []).map(({ children: [key, value] = [] }) => [key?.value, value && plain(value)]);
    const fields = Object.fromEntries(pairs);
    if (Object.keys(fields).length === pairs.length) return fields;
    throw planError(file, lineFinder(text)(inText(node.offset)), "this object has the same key twice. Remove one.");
  };
  const rangeOf: Syntax["rangeOf"] = (path) => {
    const { offset = 0, length = 0 } = (root && jsonc.findNodeAtLocation(root, path)) ?? {};
    return { start: inText(offset), end: inText(offset + length) };
  };
  return {
    value: root && plain(root),
    rangeOf,
    firstField: (path) => ({ start: rangeOf(path).start + 1, separator: ", " }),
  };
}

function parseYaml(file: string, text: string): yaml.Document {
  const refuse = refuser(file, text);
  scanYaml(text, LIMITS.planValues, refuse, (key, length, offset) => {
    if (length > LIMITS.tasksPerPlan && holdsTasks(key)) refuse(offset, tasksLimit());
  });
  // The parser's own search for a repeated key compares each key with every other.
  const document = yaml.parseDocument(text, { prettyErrors: false, uniqueKeys: false });
  const [error] = document.errors;
  if (error) throw syntaxError(file, text, error.pos[0], `YAML (${error.message})`);
  refuseHugeExpansion(document, { values: LIMITS.planValues, characters: LIMITS.planBytes }, refuse);
  yaml.visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(yaml.isScalar)) {
        if (seen.has(key.value)) throw syntaxError(file, text, key.range?.[0] ?? 0, "YAML (Map keys must be unique)");
        seen.add(key.value);
      }
    },
  });
  return document;
}

export function readYaml(file: string, text: string): Syntax {
  const document = parseYaml(file, text);
  const rangeOf: Syntax["rangeOf"] = (path) => {
    const node = document.getIn(path, true);
    const [start = 0, end = 0] = (yaml.isNode(node) && node.range) || [];
    return { start, end };
  };
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: -1 });
  } catch (cause) {
    throw planError(file, 1, `this is not valid YAML (${messageOf(cause)}).`);
  }
  return {
    value,
    rangeOf,
    firstField(path) {
      const { start } = rangeOf(path);
      if (text[start] === "{") return { start: start + 1, separator: ", " };
      return { start, separator: eolOf(text) + " ".repeat(start - text.lastIndexOf("\n", start) - 1) };
    },
    set(changes) {
      if (changes.length === 0) return text;
      const copy = document.clone();
      for (const [path, value] of changes) {
        if (value === undefined) copy.deleteIn(path);
        else copy.setIn(path, value);
      }
      return copy.toString({ lineWidth: 0 }).replace(/\r?\n/g, eolOf(text));
    },
  };
}
