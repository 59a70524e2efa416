import { byteLength, share } from "../share.ts";
import { clip, plural } from "../text.ts";
import type { CheckResult } from "./result.ts";
import type { CheckSummary, TestFailure } from "./summary.ts";

/** A message that is cut shorter than this says too little, so later failures are left out instead. */
const LEAST_MESSAGE_BYTES = 240;
const LEAST_STACK_BYTES = 40;

/** How many of a check's failures are not among the `shown`. */
export function failuresLeftOut({ tests }: CheckSummary, shown: number): number {
  return Math.max(0, (tests?.failed ?? 0) - shown);
}

export function leftOutLine(count: number): string {
  return count > 0 ? `${plural(count, "more failure is", "more failures are")} left out.` : "";
}

/** A runner's text is indented, so that no line of it can pass for one of Loopyard's. */
function indented(text: string, indent: string): string {
  return text === "" ? "" : `\n${text.replace(/^(?=.)/gm, indent)}`;
}

/** A check's failures in at most `room` bytes. Names and messages are served first, and stacks get what is left. */
export function formatFailures(summary: CheckSummary, failures: TestFailure[], room = Infinity): string {
  if (failures.length === 0) return "";
  const entries = failures.map(({ test, message, stack }) => ({
    name: `FAIL ${test}`,
    message: indented(message, "  "),
    stack: indented(stack, "    "),
  }));
  const reserved = byteLength(leftOutLine(failuresLeftOut(summary, 0)));
  let needed = reserved;
  const shown = entries.filter(({ name, message }, index) => {
    needed += byteLength(name) + 1 + Math.min(byteLength(message), LEAST_MESSAGE_BYTES);
    return index === 0 || needed <= room;
  });

  let left = room - reserved - shown.reduce((sum, { name }) => sum + byteLength(name) + 1, 0);
  for (const part of ["message", "stack"] as const) {
    const wants = shown.map((entry) => byteLength(entry[part]));
    const shares = share(wants, left);
    for (const [index, entry] of shown.entries()) {
      const cut = clip(entry[part], shares[index] ?? 0);
      entry[part] = cut !== entry[part] && byteLength(cut) < LEAST_STACK_BYTES ? "" : cut;
      left -= byteLength(entry[part]);
    }
  }
  const lines = shown.map(({ name, message, stack }) => name + message + stack);
  return clip([...lines, leftOutLine(failuresLeftOut(summary, shown.length))].join("\n").trimEnd(), room);
}

/** For a log: each failing test with its message and stack, in whole lines. Empty if there is nothing to say. */
export function failureText({ summary, failures = [] }: CheckResult): string {
  const text = formatFailures(summary, failures);
  return text && `[loopyard] From the report of \`${summary.label}\`:\n${text}\n`;
}
