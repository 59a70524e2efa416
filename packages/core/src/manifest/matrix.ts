import { isRaw } from "./document.ts";
import { type Path, type ReportProblem, suggest } from "./problems.ts";

type Matrix = Record<string, string[]>;
type Values = Map<string, string>;

const REFERENCE = /\$\(\s*matrix\.([^()\s]*)\s*\)/gi;

export function usesMatrix(value: unknown): boolean {
  return (JSON.stringify(value) ?? "").search(REFERENCE) >= 0;
}

export function sizeOf(matrix: Matrix): number {
  return Object.values(matrix).reduce((product, values) => product * values.length, 1);
}

export function combinations(matrix: Matrix): Values[] {
  return Object.entries(matrix).reduce<Values[]>(
    (rows, [key, values]) => rows.flatMap((row) => values.map((value) => new Map(row).set(key, value))),
    [new Map()],
  );
}

export function substitute(value: unknown, values: Values, report: ReportProblem, path: Path = []): unknown {
  if (Array.isArray(value)) return value.map((item, index) => substitute(item, values, report, [...path, index]));
  if (isRaw(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, substitute(item, values, report, [...path, key])]),
    );
  }
  if (typeof value !== "string") return value;
  return value.replace(REFERENCE, (_reference, key: string) => {
    if (!values.has(key))
      report(path, `unknown matrix key "${key}".${suggest(key, [...values.keys()]) || " There is no matrix here."}`);
    return values.get(key) ?? key;
  });
}
