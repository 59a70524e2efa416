import { plainText } from "@loopyard/core";
import type { ListItem, Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTaskListItemFromMarkdown } from "mdast-util-gfm-task-list-item";
import { gfmTaskListItem } from "micromark-extension-gfm-task-list-item";
import { type Entry, idMaker, planError } from "../task.ts";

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

export function readItems(file: string, text: string, lines: string[]): Item[] {
  // The parser's offsets start after a byte order mark.
  const shift = text.startsWith("\ufeff") ? 1 : 0;
  const tree = fromMarkdown(text, {
    extensions: [gfmTaskListItem()],
    mdastExtensions: [gfmTaskListItemFromMarkdown()],
  });
  const items: Item[] = [];
  const makeId = idMaker();
  const owners = new Map<number, Item>();
  const prose = new Set<number>();
  let headings: { depth: number; title: string }[] = [];

  const readBox = (node: ListItem, parent: Item | undefined): Item | undefined => {
    const { line, offset = 0 } = node.position?.start ?? { line: 1 };
    const [, opening, state, rest] =
      BOX.exec(text.slice(offset + shift, (node.position?.end.offset ?? 0) + shift)) ?? [];
    if (opening === undefined || state === undefined || (/[^ xX]/.test(state) && /[\p{L}\d]/u.test(state)))
      return undefined;
    if (!/^[ xX]$/.test(state))
      throw planError(file, line, `"[${state}]" is neither open nor done. Write "[ ]" or "[x]".`);
    const title = rest?.trim().replace(/\s+/g, " ");
    if (!title) throw planError(file, line, "this checkbox has no title. Write one after it.");
    const start = offset + shift + opening.length;
    const id = makeId(title, parent?.task.id ?? headings.at(-1)?.title);
    const optional = headings.some((heading) => OPTIONAL.test(heading.title));
    const task = { id, title, done: state !== " ", optional, blocked: false, body: "", dependsOn: [] };
    const mark = { start, end: start + 1, text: state };
    const item = { task, line, mark, tick: { ...mark, text: "x" }, fixed: undefined, ownLines: [], checkLines: [] };
    parent?.task.dependsOn.push(id);
    items.push(item);
    for (const number of linesOf(node)) owners.set(number, item);
    return item;
  };
  const visit = (node: Nodes, parent: Item | undefined): void => {
    if (node.type === "heading" && !parent) {
      headings = [...headings.filter(({ depth }) => depth < node.depth), { depth: node.depth, title: textOf(node) }];
    } else if (node.type === "paragraph") {
      for (const number of linesOf(node)) prose.add(number);
    } else if (node.type === "code" && !/^\s*(```|~~~)/.test(text.slice((node.position?.start.offset ?? 0) + shift))) {
      const stray = linesOf(node).find((number) => BOX_OUTSIDE_LIST.test(lines[number - 1] ?? ""));
      if (stray)
        throw planError(file, stray, "this checkbox is indented so far that it reads as code. Indent it less.");
    } else if ("children" in node) {
      const item = node.type === "listItem" ? readBox(node, parent) : undefined;
      for (const child of node.children) visit(child, item ?? parent);
    }
  };
  visit(tree, undefined);

  for (const [index, content] of lines.entries()) {
    const number = index + 1;
    const item = owners.get(number);
    item?.ownLines.push(number);
    if (item?.line === number) continue;
    if (prose.has(number) && BOX_OUTSIDE_LIST.test(plainText(content))) {
      throw planError(
        file,
        number,
        'this checkbox does not start a list item. Write it as "- [ ] title", with plain spaces and in line with the others.',
      );
    }
    if (!item) continue;
    const check = prose.has(number) ? CHECK.exec(content)?.[1] : undefined;
    if (check) {
      item.task.check = item.task.check ? `(${item.task.check}) && (${check})` : check;
      item.checkLines.push(number);
    } else item.task.body += `${content.trimEnd()}\n`;
  }
  for (const { task } of items) task.body = task.body.trim();
  return items;
}

function linesOf({ position }: Nodes): number[] {
  if (!position) return [];
  return Array.from({ length: position.end.line - position.start.line + 1 }, (_, index) => position.start.line + index);
}

function textOf(node: Nodes): string {
  return "children" in node ? node.children.map(textOf).join("") : "value" in node ? node.value : "";
}
