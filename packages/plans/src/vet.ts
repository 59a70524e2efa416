import { isDeepStrictEqual } from "node:util";
import { InputError, oneLine } from "@loopyard/core";
import { readPlan, readUnchecked } from "./plan.ts";
import { applySplices, type Entry, type Plan } from "./task.ts";

export interface VettedEdit {
  /** The plan to keep, with the tick if one was claimed. */
  text: string | undefined;
  /** The same without the tick. */
  unticked: string | undefined;
  ticked: boolean;
  added: number;
  /** Sentences for the journal. */
  undone: string[];
}

interface Edit {
  file: string;
  /** Undefined if there was no plan yet. */
  before: string | undefined;
  /** Undefined if the agent deleted the plan, and the reason if it could not be read. */
  after: string | InputError | undefined;
  /** Undefined for a planning pass, which may only add. */
  taskId?: string;
}

/** Keeps of an agent's edit only its own tick, its notes and new open tasks. */
export function vetPlanEdit(edit: Edit): VettedEdit {
  const { file, before, after } = edit;
  const asBefore = (...undone: string[]): VettedEdit => ({
    text: before,
    unticked: before,
    ticked: false,
    added: 0,
    undone,
  });
  if (after === before) return asBefore();
  if (after === undefined) return asBefore(`Deleting ${file} was undone.`);
  const old = readPlan(file, before ?? "");
  try {
    if (after instanceof InputError) throw after;
    return vet(edit, old, readUnchecked(file, after));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return asBefore(`The edit broke the plan and was undone: ${error.message}`);
  }
}

function vet({ file, taskId }: Edit, old: Plan, edited: Plan): VettedEdit {
  const { successors, added } = matchEntries(old.entries, edited.entries);
  const addedIds = new Set(added.map(({ task }) => task.id));
  const own = old.entries.find(({ task }) => task.id === taskId);
  const ownNow = own && successors.get(own);
  const ticked = Boolean(own && !own.task.done && ownNow?.task.done);

  const forbidden = old.entries.flatMap((entry) => forbiddenChanges(entry, successors.get(entry), entry === own));
  if (forbidden.length === 0 && !edited.keepsRestOf(old))
    forbidden.push("Changes to the rest of the plan were undone.");
  const presumed = added.flatMap((entry) => [
    ...(entry.task.done ? [`The new task ${nameOf(entry)} came ticked, and was unticked.`] : []),
    ...(entry.task.check
      ? [`The check of the new task ${nameOf(entry)} was removed: only the user writes checks.`]
      : []),
  ]);

  const reopened = presumed.length > 0 ? readUnchecked(file, edited.reopen(addedIds)) : edited;
  const mark = reopened.entries.find(({ task }) => task.id === taskId)?.mark;
  let unticked = reopened.text;
  if (forbidden.length > 0 || (ticked && !own?.mark)) unticked = reopened.graftOnto(old, addedIds, taskId);
  else if (ticked && mark && own?.mark) unticked = applySplices(unticked, [{ ...mark, text: own.mark.text }]);

  const kept = (unticked === old.text ? old : readPlan(file, unticked)).entries;
  const tick = kept.find(({ task }) => task.id === taskId)?.tick;
  refuseLeftovers(old.entries, kept);
  return {
    text: ticked && tick ? applySplices(unticked, [tick]) : unticked,
    unticked,
    ticked,
    added: kept.length - old.entries.length,
    undone: summarise([...forbidden, ...presumed]),
  };
}

/** Finds what became of each old task: by id, else by title, else a like-worded task in its place. */
function matchEntries(old: Entry[], now: Entry[]): { successors: Map<Entry, Entry>; added: Entry[] } {
  const successors = new Map<Entry, Entry>();
  const free = new Set(now);
  const pair = (keyOf: (entry: Entry) => string | undefined, fits = (_old: Entry, _now: Entry) => true): void => {
    const waiting = new Map<string | undefined, Entry[]>();
    for (const entry of [...free].reverse()) {
      const namesakes = waiting.get(keyOf(entry)) ?? [];
      namesakes.push(entry);
      waiting.set(keyOf(entry), namesakes);
    }
    for (const entry of old) {
      const candidates = waiting.get(keyOf(entry));
      const match = candidates?.at(-1);
      if (!match || successors.has(entry) || !fits(entry, match)) continue;
      candidates?.pop();
      free.delete(match);
      successors.set(entry, match);
    }
  };
  pair(({ task }) => task.id);
  pair(({ task }) => task.title);
  const places = new Map<Entry, string | undefined>();
  for (const entries of [old, now]) {
    let place: string | undefined;
    for (const entry of entries) {
      places.set(entry, place);
      place = (entries === old ? successors.get(entry) : free.has(entry) ? undefined : entry)?.task.id ?? place;
    }
  }
  pair((entry) => places.get(entry), readsAlike);
  return { successors, added: [...free] };
}

function readsAlike(old: Entry, now: Entry): boolean {
  const wordsOf = ({ task }: Entry): string[] => task.title.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const kept = new Set(wordsOf(now));
  return wordsOf(old).filter((word) => kept.has(word)).length > wordsOf(old).length / 2;
}

function forbiddenChanges(old: Entry, now: Entry | undefined, isOwn: boolean): string[] {
  if (!now) return [`Deleting ${nameOf(old)} was undone.`];
  const changes: string[] = [];
  if (old.task.done && !now.task.done) changes.push(`Unticking ${nameOf(old)} was undone.`);
  if (!old.task.done && now.task.done && !isOwn)
    changes.push(`The tick on ${nameOf(old)} was undone: it was not this pass's task.`);
  const dependencies = new Set(now.task.dependsOn);
  const same =
    (["id", "optional", "blocked", "check"] as const).every((key) => old.task[key] === now.task[key]) &&
    old.task.dependsOn.every((id) => dependencies.has(id)) &&
    isDeepStrictEqual(old.fixed, now.fixed);
  // A Markdown task's body grows with any note, so its plan vouches for that text instead.
  const notesKept = isOwn || old.fixed === undefined || old.task.body === now.task.body;
  if (!same || !notesKept) changes.push(`Changing or moving ${nameOf(old)} was undone.`);
  return changes;
}

/** Added text can change how the text around it reads, so the result is checked as a whole. */
function refuseLeftovers(old: Entry[], kept: Entry[]): void {
  const stateOf = ({ task }: Entry): unknown[] => [task.done, task.optional, task.check];
  const byId = new Map(kept.map((entry) => [entry.task.id, entry]));
  for (const entry of old) {
    const now = byId.get(entry.task.id);
    byId.delete(entry.task.id);
    if (!now || !isDeepStrictEqual(stateOf(now), stateOf(entry))) throw new InputError(`it changed ${nameOf(entry)}.`);
  }
  const presumed = [...byId.values()].find(({ task }) => task.done || task.check);
  if (presumed) throw new InputError(`the new task ${nameOf(presumed)} has a tick or a check.`);
}

function nameOf({ task }: Entry): string {
  return `"${oneLine(task.title, 80)}"`;
}

function summarise(sentences: string[], most = 20): string[] {
  return sentences.length <= most
    ? sentences
    : [...sentences.slice(0, most), `So were ${sentences.length - most} more edits.`];
}
