import { oneLine } from "@loopyard/core";

/** Values one under another, with the label beside the first. */
export function rows(label: string, values: (string | false | undefined)[]): string[] {
  return values
    .filter(Boolean)
    .map((value, index) => `  ${(index === 0 ? label : "").padEnd(11)}${oneLine(String(value), 1000)}`);
}
