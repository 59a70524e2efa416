import { type ParserPlugin, parse } from "@babel/parser";
import { getBindingIdentifiers, type Node, traverseFast } from "@babel/types";
import type { Span } from "../../declared.ts";

/** What a name stands for: a module, and the properties that lead from it. A global has the module "". */
export interface Origin {
  module: string;
  path: string[];
}

export const spanOf = ({ start, end }: Node): Span => ({ from: start ?? 0, to: end ?? 0 });

export function parseFile(text: string, path: string): Node | undefined {
  const dialect: ParserPlugin[] = /\.[cm]?ts$/.test(path)
    ? ["typescript"]
    : [/tsx$/.test(path) ? "typescript" : "flow", "jsx"];
  const plugins: ParserPlugin[] = [...dialect, "decorators-legacy", "explicitResourceManagement"];
  try {
    return parse(text, { sourceType: "unambiguous", errorRecovery: true, attachComment: false, plugins }).program;
  } catch {
    return undefined;
  }
}

/** Without `await`, `as const` and their like. */
export function bare(node: Node): Node {
  if (node.type === "AwaitExpression") return bare(node.argument);
  const isCast =
    node.type === "TSAsExpression" || node.type === "TSSatisfiesExpression" || node.type === "TSNonNullExpression";
  return isCast ? bare(node.expression) : node;
}

/** `a.b.c` as the node of `a`, and the names b and c. */
export function chainOf(node: Node): { root: Node; names: string[] } {
  if (node.type !== "MemberExpression" || node.computed || node.property.type !== "Identifier")
    return { root: node, names: [] };
  const { root, names } = chainOf(node.object);
  return { root, names: [...names, node.property.name] };
}

/** A file's names. Scopes are not told apart: a name that is declared twice, in different ways, stands for nothing. */
export class Names {
  private readonly declarations = new Map<string, (() => Origin | undefined)[]>();
  private readonly values = new Map<string, Node>();
  private readonly resolving = new Set<string>();

  constructor(program: Node) {
    traverseFast(program, (node) => this.note(node));
  }

  originOf(node: Node): Origin | undefined {
    const { root, names } = chainOf(bare(node));
    const origin = this.rootOf(bare(root));
    return origin && { module: origin.module, path: [...origin.path, ...names].filter((name) => name !== "default") };
  }

  /** The value of a variable that is declared once, and never assigned to. */
  valueOf(name: string): Node | undefined {
    return this.declarations.get(name)?.length === 1 ? this.values.get(name) : undefined;
  }

  private rootOf(node: Node): Origin | undefined {
    if (node.type === "CallExpression") {
      const [first] = node.arguments;
      const loads =
        node.callee.type === "Import" || (node.callee.type === "Identifier" && node.callee.name === "require");
      return loads && first?.type === "StringLiteral" ? { module: first.value, path: [] } : undefined;
    }
    if (node.type !== "Identifier" || this.resolving.has(node.name)) return undefined;
    const declarations = this.declarations.get(node.name);
    if (!declarations) return { module: "", path: [node.name] };
    this.resolving.add(node.name);
    const origin = declarations.length === 1 ? declarations[0]?.() : undefined;
    this.resolving.delete(node.name);
    return origin;
  }

  private declare(name: string, origin: () => Origin | undefined = () => undefined): void {
    this.declarations.set(name, [...(this.declarations.get(name) ?? []), origin]);
  }

  private declareUnknown(pattern: Node | null | undefined): void {
    if (pattern) for (const name of Object.keys(getBindingIdentifiers(pattern))) this.declare(name);
  }

  private note(node: Node): void {
    if (node.type === "ImportDeclaration") {
      for (const each of node.specifiers) {
        const name = each.type === "ImportSpecifier" && each.imported.type === "Identifier" ? [each.imported.name] : [];
        this.declare(each.local.name, () => ({ module: node.source.value, path: name }));
      }
    } else if (node.type === "TSImportEqualsDeclaration") {
      const { moduleReference: from } = node;
      const module = from.type === "TSExternalModuleReference" ? from.expression.value : undefined;
      this.declare(node.id.name, () => (module ? { module, path: [] } : undefined));
    } else if (node.type === "VariableDeclarator") this.noteVariable(node.id, node.init ?? undefined);
    else if (node.type === "AssignmentExpression" && node.left.type !== "MemberExpression")
      this.declareUnknown(node.left);
    else if (node.type === "CatchClause") this.declareUnknown(node.param);
    else if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") this.declareUnknown(node.id);
    if ("params" in node && "body" in node) for (const param of node.params) this.declareUnknown(param);
  }

  private noteVariable(id: Node, value: Node | undefined): void {
    if (value && id.type === "Identifier") {
      this.declare(id.name, () => this.originOf(value));
      this.values.set(id.name, value);
    } else if (value && id.type === "ObjectPattern") {
      for (const each of id.properties) {
        if (each.type !== "ObjectProperty") this.declareUnknown(each);
        else if (each.computed || each.key.type !== "Identifier" || each.value.type !== "Identifier")
          this.declareUnknown(each.value);
        else {
          const { name } = each.key;
          this.declare(each.value.name, () => {
            const origin = this.originOf(value);
            return origin && { ...origin, path: [...origin.path, name] };
          });
        }
      }
    } else this.declareUnknown(id);
  }
}
