// Lezer's syntax trees, as plain nodes that carry their text.
import type { Parser, SyntaxNode } from "@lezer/common";
import { type Edit, replace, type Span } from "../declared.ts";
import { otherNumber, otherString } from "../values.ts";

export interface Syntax extends Span {
  type: string;
  text: string;
  /** Without comments. */
  children: Syntax[];
}

const UNPARSED = "⚠";

export function parseWith(parser: Parser, text: string): Syntax {
  const convert = (node: SyntaxNode): Syntax => {
    const children: Syntax[] = [];
    for (let child = node.firstChild; child; child = child.nextSibling)
      if (!child.name.endsWith("Comment")) children.push(convert(child));
    const { name: type, from, to } = node;
    return { type, from, to, text: text.slice(from, to), children };
  };
  // The grammars know no byte order mark. A line end in its place keeps every offset.
  return convert(parser.parse(text.replace(/^\uFEFF/, "\n")).topNode);
}

export function descendants(node: Syntax): Syntax[] {
  return node.children.flatMap((child) => [child, ...descendants(child)]);
}

export const childOf = (node: Syntax | undefined, type: string): Syntax | undefined =>
  node?.children.find((child) => child.type === type);

export const isParsed = (node: Syntax): boolean => descendants(node).every(({ type }) => type !== UNPARSED);

/** What stands between a node's brackets, split at its commas. */
export function itemsOf(node: Syntax | undefined): Syntax[][] {
  const items: Syntax[][] = [[]];
  for (const child of node?.children.slice(1, -1) ?? []) {
    if (child.type === ",") items.push([]);
    else items.at(-1)?.push(child);
  }
  return items.filter((item) => item.length > 0);
}

/** Takes a number or a string. */
export function otherLiteral(leaf: Syntax): Edit {
  return replace(leaf, (leaf.type.endsWith("String") ? otherString : otherNumber)(leaf.text));
}
