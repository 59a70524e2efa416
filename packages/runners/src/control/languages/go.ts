// The tests of Go's `testing`, with or without testify.
import { parser } from "@lezer/go";
import {
  type Assertion,
  type DeclaredTest,
  type Edit,
  type Falsify,
  insert,
  type Language,
  replace,
} from "../declared.ts";
import { functionFit } from "../names.ts";
import { childOf, descendants, isParsed, itemsOf, otherLiteral, parseWith, type Syntax } from "./tree.ts";

const ENDS_TEST = /^(Return|Break|Continue|Goto)Statement$/;

const isLiteral = (node: Syntax): boolean =>
  node.type === "String" || (node.type === "Number" && !node.text.endsWith("i"));
const callOf = (statement: Syntax | undefined): Syntax | undefined =>
  statement?.type === "ExprStatement" ? childOf(statement, "CallExpr") : undefined;
const calleeOf = (call: Syntax | undefined): string => call?.children[0]?.text ?? "";

/** The name that a function gives to its `*testing.T`. */
const handleOf = (declaration: Syntax): string | undefined =>
  /^\(\s*(\w+) \*testing\.T\s*\)$/.exec(childOf(declaration, "Parameters")?.text ?? "")?.[1];

function falsifierOf(statement: Syntax, t: string, hasTestify: boolean): Falsify | undefined {
  if (statement.type === "IfStatement") {
    const at = statement.children.findIndex(({ type }) => type === "Block");
    const [condition, block] = statement.children.slice(at - 1);
    if (!condition || !new RegExp(`^${t}\\.(Error|Fatal)f?$`).test(calleeOf(callOf(block?.children[1]))))
      return undefined;
    const [, operator, right] = condition.children;
    if (condition.type === "BinaryExp" && operator?.text === "!=" && right && isLiteral(right))
      return () => otherLiteral(right);
    // No other value can be written without knowing its type.
    return () => insert(condition.to, " || true");
  }
  const call = callOf(statement);
  const [handle, expected] = itemsOf(childOf(call, "Arguments")).map(([argument]) => argument);
  if (!hasTestify || !/^(assert|require)\.Equal$/.test(calleeOf(call)) || handle?.text !== t || !expected)
    return undefined;
  return () => (isLiteral(expected) ? otherLiteral(expected) : replace(expected, `[]interface{}{${expected.text}}`));
}

/** The assertions on the one path that every run of the function takes. */
function assertionsIn(declaration: Syntax, hasTestify: boolean): Assertion[] {
  const found: Assertion[] = [];
  const t = handleOf(declaration);
  for (const statement of t ? (childOf(declaration, "Block")?.children ?? []) : []) {
    const falsify = falsifierOf(statement, t ?? "", hasTestify);
    if (falsify) found.push({ from: statement.from, to: statement.to, falsify });
    if ([statement, ...descendants(statement)].some(({ type }) => ENDS_TEST.test(type))) break;
  }
  return found;
}

/** The function behind every subtest, as in a table of cases. Each subtest that has passed has run it. */
function onlySubtestOf(declaration: Syntax): Syntax | undefined {
  const t = handleOf(declaration);
  const calls = descendants(declaration).filter(({ type }) => type === "CallExpr");
  const [run, another] = calls.filter((call) => calleeOf(call).endsWith(".Run"));
  // A helper that is handed the test may start subtests of its own.
  const helpers = calls.filter((call) => itemsOf(childOf(call, "Arguments")).some(([first]) => first?.text === t));
  if (!run || another || helpers.some(({ from, to }) => from < run.from || to > run.to)) return undefined;
  return childOf(childOf(run, "Arguments"), "FunctionLiteral");
}

function testsIn(text: string): DeclaredTest[] {
  const hasTestify = text.includes('"github.com/stretchr/testify/');
  return parseWith(parser, text).children.flatMap((declaration) => {
    const name = childOf(declaration, "DefName");
    if (declaration.type !== "FunctionDecl" || !name?.text.startsWith("Test") || !isParsed(declaration)) return [];
    const rename = (tag: string): Edit => insert(name.to, `_${tag}`);
    const subtest = onlySubtestOf(declaration);
    if (subtest) {
      const fit: DeclaredTest["fit"] = (reported) => (reported.name.startsWith(`${name.text}/`) ? name.text.length : 0);
      return { assertions: assertionsIn(subtest, hasTestify), fit, rename };
    }
    return { assertions: assertionsIn(declaration, hasTestify), fit: functionFit(name.text), rename };
  });
}

export const go: Language = { testsIn };
