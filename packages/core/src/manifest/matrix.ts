import type { Size } from "../yaml-limits.ts";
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

/** How much a loop comes to in all its combinations, found without writing any of them out. */
export function expandedSize(loop: unknown, matrix: Matrix): Size {
  const meanLengths = new Map(Object.entries(matrix).map(([key, all]) => [key, all.join("").length / all.length]));
  const one = { values: meanLengths.size, characters: 0 };
  const add = (value: unknown): void => {
    if (typeof value === "string") {
      one.characters += value.length;
      for (const [reference, key = ""] of value.matchAll(REFERENCE))
        one.characters += (meanLengths.get(key) ?? 0) - reference.length;
    } else if (typeof value === "object" && value !== null) {
      for (const item of Object.values(value)) {
        one.values++;
        add(item);
      }
    }
  };
  add(loop);
  return { values: one.values * sizeOf(matrix), characters: one.characters * sizeOf(matrix) };
}

/** The last key varies fastest. */
export function combinations(matrix: Matrix): Values[] {
  const entries = Object.entries(matrix);
  const size = sizeOf(matrix);
  return Array.from({ length: size }, (_, index) => {
    let period = size;
    return new Map(
      entries.map(([key, values]) => {
        period /= values.length;
        return [key, values[Math.floor(index / period) % values.length] ?? ""];
      }),
    );
  });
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
