// A long run repeats the same warning many times, which would bury the others. Each warning is folded into one line.
import { type LoopView, oneLine, plural } from "@loopyard/core";
import type { Flag } from "./report.ts";

const PLACES_CHARACTERS = 300;

const REPEATED: Record<Flag["kind"], (count: number, first: Flag) => string> = {
  "unverified-tick": (count) => `${count} ticks are unverified: only the agent says that those tasks are done.`,
  "tick-without-change": (count) => `${count} tasks are ticked, but only the plan file changed.`,
  "large-context": (count) => `The context was large in ${count} passes.`,
  flaky: (_count, first) => `${first.message}.`,
};

export function flagLines(flags: Flag[]): string[] {
  // Flaky tests differ from one another in a way that unverified ticks do not.
  const alike = groupBy(flags, ({ kind, message }) => (kind === "flaky" ? message : kind));
  return alike.map((group) => {
    const [first] = group;
    if (group.length === 1) return `${first.loop}, pass ${first.pass}: ${first.message}`;
    const places = groupBy(group, ({ loop }) => loop).map((ofLoop) => `${ofLoop[0].loop}, ${passList(ofLoop)}`);
    return `${REPEATED[first.kind](group.length, first)} See ${oneLine(places.join("; "), PLACES_CHARACTERS)}.`;
  });
}

/** What several loops have to say in the same words is said once. */
export function loopLines(said: { loop: string; text: string }[]): string[] {
  return groupBy(said, ({ text }) => text).map((group) => {
    const loops = [...new Set(group.map(({ loop }) => loop))];
    const names = loops.join(", ");
    return `${names.length > PLACES_CHARACTERS ? plural(loops.length, "loop") : names}: ${group[0].text}`;
  });
}

/** A loop's checks hold the negative control's result for its head only, but earlier passes may have landed too. */
export function earlierControlsLine({ passes, head, checks }: LoopView): string | undefined {
  const told = checks.some(({ control }) => control) ? head : undefined;
  const unproven = passes
    .filter(({ outcome, commit }) => outcome === "accepted" && commit !== told)
    .flatMap(({ number, checks }) =>
      checks.flatMap(({ label, control }) => (control?.inconclusive ? { pass: number, label, ...control } : [])),
    );
  if (unproven.length === 0) return undefined;
  const alike = groupBy(unproven, ({ label, inconclusive }) => `${label}\n${inconclusive}`).map((group) => {
    const [{ label, inconclusive }] = group;
    return `for ${oneLine(label, 80)} in ${oneLine(passList(group), PLACES_CHARACTERS)}: ${inconclusive}`;
  });
  return `The negative control proved nothing ${alike.join("; and ")}.`;
}

/** Such as "passes 1–4, 7". */
function passList(flags: { pass: number }[]): string {
  const numbers = new Set(flags.map(({ pass }) => pass));
  const runs = [...numbers]
    .filter((number) => !numbers.has(number - 1))
    .map((first) => {
      let last = first;
      while (numbers.has(last + 1)) last++;
      return last === first ? `${first}` : `${first}–${last}`;
    });
  return `${numbers.size === 1 ? "pass" : "passes"} ${runs.join(", ")}`;
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}
