import { byteLength, share } from "../share.ts";
import { clip, plural } from "../text.ts";
import type { CheckResult } from "./result.ts";
import type { CheckFailures } from "./summary.ts";

/** A message that is cut shorter than this says too little, so later failures are left out instead. */
const LEAST_MESSAGE_BYTES = 240;
const LEAST_STACK_BYTES = 40;

/** An entry for each check whose report named a failure. */
export function failuresOf(results: CheckResult[]): CheckFailures[] {
  return results.flatMap(({ summary: { id, label, tests }, failures }) =>
    failures ? { id, label, tests: failures, leftOut: (tests?.failed ?? failures.length) - failures.length } : [],
  );
}

export function leftOutLine(count: number): string {
  return count > 0 ? `${plural(count, "more failure is", "more failures are")} left out.` : "";
}

/** A runner's text is indented, so that no line of it can pass for one of Loopyard's. */
function indented(text: string, indent: string): string {
  return text === "" ? "" : `\n${text.replace(/^(?=.)/gm, indent)}`;
}

/** A check's failures in at most `room` bytes. Names and messages are served first, and stacks get what is left. */
export function formatFailures({ tests, leftOut }: CheckFailures, room = Infinity): string {
  const total = tests.length + leftOut;
  const entries = tests.map(({ test, message, stack }) => ({
    name: `FAIL ${test}`,
    message: indented(message, "  "),
    stack: indented(stack, "    "),
  }));
  const write = (shown: typeof entries): string => {
    const lines = shown.map(({ name, message, stack }) => name + message + stack);
    return [...lines, leftOutLine(total - shown.length)].join("\n").trimEnd();
  };
  if (byteLength(write(entries)) <= room) return write(entries);

  const reserved = byteLength(leftOutLine(total));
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
  return clip(write(shown), room);
}

/** For a log: each failing test with its message and stack, in whole lines. Empty if there is nothing to say. */
export function failureText(result: CheckResult): string {
  const [failures] = failuresOf([result]);
  return failures ? `${formatFailures(failures)}\n` : "";
}
