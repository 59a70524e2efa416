// Whether a task in JSON or YAML is done.
import { InputError, oneLine } from "@loopyard/core";
import { type Fields, fieldOf, isFields, keysOf, normal, TEXT_KEYS, textOf } from "./fields.ts";

const words = (list: string): string[] => list.split(" ");

const STATE_KEYS = words(
  "passes completed done status complete passed passing pass finished implemented checked closed resolved " +
    "isdone iscomplete iscompleted state",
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

/** Flags that plainly say something other than whether the task is done. */
const OTHER_FLAGS = /^(is)?(optional|required|blocked|blocking|urgent|critical|parallel\w*)$|^(needs|requires)./;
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

export const isDone = (fields: Fields): boolean => DONE.includes(normal(fields[stateKey(fields) ?? ""]));

/** The keys besides the `stateKey` that change when a task is ticked. */
export function bookkeepingKeys(fields: Fields): string[] {
  const stamps = Object.keys(fields).filter((key) => BOOKKEEPING.test(normal(key)) || FINISHED_AT.test(normal(key)));
  return [...keysOf(fields, ...STATE_KEYS).slice(1), ...stamps];
}

export const finishingKeys = (fields: Fields): string[] =>
  Object.keys(fields).filter((key) => FINISHED_AT.test(normal(key)));

/** A state that is not understood counts as open here; `refuseUnclearState` is what refuses it. */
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

export function refuseUnclearState(fields: Fields): void {
  const key = stateKey(fields);
  if (key === undefined) {
    const flag = unknownFlag(fields);
    if (!flag) return;
    throw new InputError(
      `"${oneLine(flag, 60)}" may say whether this task is done, but it is not a key that Loopyard knows. ` +
        'Rename it to "done", or give each task a "done" that is true or false.',
    );
  }
  if (["", ...DONE, ...OPEN, ...SET_ASIDE].includes(normal(fields[key]))) return;
  throw new InputError(
    `${key} is "${oneLine(textOf(fields[key]))}". Use true or false, or pending, in_progress, done, blocked or cancelled.`,
  );
}

function unknownFlag(fields: Fields): string | undefined {
  for (const [key, value] of Object.entries(fields)) {
    const name = normal(key);
    if (TEXT_KEYS.includes(name) || OTHER_FLAGS.test(name)) continue;
    const inner = isFields(value) && stateKey(value);
    if (inner) return `${key}.${inner}`;
    const saysDone = typeof value === "string" && !/^\d$/.test(value) && DONE.includes(normal(value));
    const measuresDone = /status|progress|complet|done/.test(name) && !/criteri|definition|when/.test(name);
    if (typeof value === "boolean" || saysDone || ((FINISHED_AT.test(name) || measuresDone) && value)) return key;
  }
  return undefined;
}
