import { LIMITS, NESTING_LIMIT, plainText } from "@loopyard/core";
import { limitError, tasksLimit } from "../limits.ts";
import { Lines } from "../lines.ts";
import { type Entry, idMaker, planError } from "../task.ts";
import { visitBlocks } from "./blocks.ts";

/** A checkbox. Its lines count from 1, and leave out those of checkboxes inside it. */
export interface Item extends Entry {
  ownLines: number[];
  checkLines: number[];
}

// The word has to name the section: "Optional chaining" and "Future of billing" head work that is required.
const LATER = "(?:optional|future|nice[\\s-]to[\\s-]haves?)";
const WORK = "(?:tasks?|work|items?|features?|enhancements?|improvements?|ideas?|extras?|added tasks)";
const OPTIONAL = new RegExp(`^\\P{L}*${LATER}(?:\\s+${WORK})?(?:\\P{L}*$|\\s*[:(/,–—]|\\s+-\\s)|\\(${LATER}\\)`, "iu");
// Without backticks it may be prose, as in "Check: the page loads".
const CHECK = /^[\s>]*(?:[-*+]\s+)?\**check\**:\**\s*`([^`]+)`\s*$/i;
const BOX = /^((?:[-*+]|\d+[.)])\s+\[)([^\]\n]?)\](?![([:])(.*)/;
const BOX_OUTSIDE_LIST = /^[\s>]*(?:[-*+]|\d+[.)])?\s*\[[\sxX]\]\s/;

interface Heading {
  depth: number;
  title(): string;
}

/** A checkbox as it is found. Its id has to wait for the titles of its headings. */
interface Box {
  title: string;
  mark: { start: number; end: number; text: string };
  line: number;
  /** The line after its last. */
  end: number;
  parent: Box | undefined;
  headings: Heading[];
}

/** The checkboxes in file order, and a 1 for each line that is part of a paragraph. */
function findBoxes(file: string, text: string, lines: Lines): { boxes: Box[]; prose: Uint8Array } {
  const shift = text.startsWith("\ufeff") ? 1 : 0;
  const boxes: Box[] = [];
  const prose = new Uint8Array(lines.count + 1);
  // For each open list item or quote, the checkbox that it is or lies in.
  const open: (Box | undefined)[] = [];
  let headings: Heading[] = [];

  const readBox = (line: number, column: number): Box | undefined => {
    const from = column + (line === 1 ? shift : 0);
    const [, opening, state, rest] = BOX.exec(lines.at(line).slice(from)) ?? [];
    if (opening === undefined || state === undefined || (/[^ xX]/.test(state) && /[\p{L}\d]/u.test(state)))
      return undefined;
    if (!/^[ xX]$/.test(state))
      throw planError(file, line, `"[${state}]" is neither open nor done. Write "[ ]" or "[x]".`);
    const title = rest?.trim().replace(/\s+/g, " ");
    if (!title) throw planError(file, line, "this checkbox has no title. Write one after it.");
    const start = lines.startOf(line) + from + opening.length;
    const box = { title, mark: { start, end: start + 1, text: state }, line, end: line, parent: open.at(-1), headings };
    if (boxes.push(box) > LIMITS.tasksPerPlan) throw limitError(file, line, tasksLimit());
    return box;
  };
  visitBlocks(text.slice(shift), {
    enter(line, column) {
      if (open.length === LIMITS.nesting) throw limitError(file, line, NESTING_LIMIT);
      open.push((column === undefined ? undefined : readBox(line, column)) ?? open.at(-1));
    },
    leave(end) {
      const box = open.pop();
      if (!box || box === open.at(-1)) return;
      box.end = end;
      // The empty lines after a checkbox, quoted or not, belong to the one around it.
      while (/^[ \t\r\n>]*$/.test(lines.at(box.end - 1))) box.end--;
    },
    paragraph: (line, end) => void prose.fill(1, line, end),
    indentedCode(line, end) {
      if (/^[\s>]*(```|~~~)/.test(lines.at(line))) return;
      for (let stray = line; stray < end; stray++) {
        if (BOX_OUTSIDE_LIST.test(lines.at(stray)))
          throw planError(file, stray, "this checkbox is indented so far that it reads as code. Indent it less.");
      }
    },
    heading(depth, read) {
      if (open.at(-1)) return;
      let title: string | undefined;
      headings = [...headings.filter((outer) => outer.depth < depth), { depth, title: () => (title ??= read()) }];
    },
  });
  return { boxes, prose };
}

export function readItems(file: string, text: string): Item[] {
  const lines = new Lines(text);
  const { boxes, prose } = findBoxes(file, text, lines);
  const makeId = idMaker();
  const itemOf = new Map<Box | undefined, Item>();
  const owners = new Array<Item | undefined>(lines.count + 1);
  for (const box of boxes) {
    const { title, mark, line, headings } = box;
    const parent = itemOf.get(box.parent)?.task;
    const id = makeId(title, parent?.id ?? headings.at(-1)?.title());
    const optional = headings.some((heading) => OPTIONAL.test(heading.title()));
    const task = { id, title, done: mark.text !== " ", optional, blocked: false, body: "", dependsOn: [] };
    const item = { task, line, mark, tick: { ...mark, text: "x" }, fixed: undefined, ownLines: [], checkLines: [] };
    parent?.dependsOn.push(id);
    itemOf.set(box, item);
    owners.fill(item, line, box.end);
  }
  const items = [...itemOf.values()];

  for (let number = 1; number <= lines.count; number++) {
    const content = lines.at(number);
    const item = owners[number];
    item?.ownLines.push(number);
    if (item?.line === number) continue;
    if (prose[number] && BOX_OUTSIDE_LIST.test(plainText(content))) {
      throw planError(
        file,
        number,
        'this checkbox does not start a list item. Write it as "- [ ] title", with plain spaces and in line with the others.',
      );
    }
    if (!item) continue;
    const check = prose[number] ? CHECK.exec(content)?.[1] : undefined;
    if (check) {
      item.task.check = item.task.check ? `(${item.task.check}) && (${check})` : check;
      item.checkLines.push(number);
    } else item.task.body += `${content.trimEnd()}\n`;
  }
  for (const { task } of items) task.body = task.body.trim();
  return items;
}
