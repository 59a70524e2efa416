// Whether a task in JSON or YAML is done.
import { type Fields, fieldOf, keysOf, normal } from "./fields.ts";

const words = (list: string): string[] => list.split(" ");

export const STATE_KEYS = words(
  "passes completed done status complete passed passing pass finished implemented checked closed resolved " +
    "isdone isfinished iscomplete iscompleted state",
);
const DONE = words(
  "true yes 1 x ✅ ✓ done completed complete closed passed passing pass finished implemented resolved fixed " +
    "verified merged shipped",
);
const OPEN = words(
  "false no 0 pending todo open new notstarted incomplete ready planned backlog queued inprogress doing wip " +
    "active started hooked review inreview failing failed fail blocked",
);
/** Not done, and not to be done. Beads pins an issue that is never meant to close. */
const SET_ASIDE = words("deferred cancelled canceled skipped wontfix wontdo obsolete duplicate pinned");

const FINISHED_AT = /^(closed|completed|finished|done|resolved)(at|on|date)$/;
/** What trackers write beside a change of state. */
const BOOKKEEPING = /^(updated|started)(at|on)?$|^(closereason|contenthash|previousstatus|lastmodified|lastupdated)$/;

export interface State {
  done: boolean;
  optional: boolean;
  blocked: boolean;
}

/** The one key that says whether the task is done. */
export function stateKey(fields: Fields): string | undefined {
  return keysOf(fields, ...STATE_KEYS)[0];
}

/** Whether the key takes a word such as "pending", and not true or false. */
export const takesWord = (key: string): boolean => ["status", "state"].includes(normal(key));

/** What a value of a state key says. Undefined if the word is not known. */
export function meaningOf(value: unknown): "done" | "open" | "set-aside" | undefined {
  const word = normal(value);
  if (DONE.includes(word)) return "done";
  if (word === "" || OPEN.includes(word)) return "open";
  return SET_ASIDE.includes(word) ? "set-aside" : undefined;
}

export const isDone = (fields: Fields): boolean => meaningOf(fields[stateKey(fields) ?? ""]) === "done";

/** The keys besides the `stateKey` that change when a task is ticked. */
export function bookkeepingKeys(fields: Fields): string[] {
  const stamps = Object.keys(fields).filter((key) => BOOKKEEPING.test(normal(key)) || FINISHED_AT.test(normal(key)));
  return [...keysOf(fields, ...STATE_KEYS).slice(1), ...stamps];
}

export const finishingKeys = (fields: Fields): string[] =>
  Object.keys(fields).filter((key) => FINISHED_AT.test(normal(key)));

/** A state that is not understood counts as open here; `doubtAboutState` is what refuses it. */
export function stateOf(fields: Fields): State {
  const said = keysOf(fields, ...STATE_KEYS).map((key) => normal(fields[key]));
  const isSet = (name: string): boolean => ["true", "yes"].includes(normal(fieldOf(fields, name)));
  const done = isDone(fields);
  return {
    done,
    optional: isSet("optional") || SET_ASIDE.includes(said[0] ?? ""),
    blocked: said.includes("blocked") || isSet("blocked"),
  };
}
