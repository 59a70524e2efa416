import { byteLength, share } from "../share.ts";
import { clip, plural } from "../text.ts";
import type { CheckResult } from "./result.ts";
import type { CheckFailures, TestFailure } from "./summary.ts";

/** A message that is cut shorter than this says too little, so later failures are left out instead. */
const LEAST_MESSAGE_BYTES = 240;
const FIRST_FRAME_BYTES = 200;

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

/** A failure as it is written. Each part but the name is empty or begins with a line end. */
type Entry = Record<"name" | "message" | "frame" | "stack", string>;

function entryOf({ test, message, stack }: TestFailure): Entry {
  const [frame = "", ...rest] = stack.split("\n");
  return {
    name: `FAIL ${test}`,
    message: indented(message, "  "),
    frame: indented(frame, "    "),
    stack: indented(rest.join("\n"), "    "),
  };
}

/**
 * A check's failures in at most `room` bytes. Room goes first to names and the start of each message, then to each
 * first frame, which says where the test failed, then to the rest of the messages, and last to the rest of the stacks.
 */
export function formatFailures({ tests, leftOut }: CheckFailures, room = Infinity): string {
  const total = tests.length + leftOut;
  const write = (shown: Entry[]): string => {
    const lines = shown.map(({ name, message, frame, stack }) => name + message + frame + stack);
    return [...lines, leftOutLine(total - shown.length)].join("\n").trimEnd();
  };
  const entries = tests.map(entryOf);
  if (byteLength(write(entries)) <= room) return write(entries);

  const least = ({ message }: Entry): number => Math.min(byteLength(message), LEAST_MESSAGE_BYTES);
  let left = room - byteLength(leftOutLine(total));
  const take = (bytes: number): boolean => {
    if (bytes > left) return false;
    left -= bytes;
    return true;
  };
  const firstLeftOut = entries.findIndex((entry) => !take(byteLength(entry.name) + 1 + least(entry)));
  if (firstLeftOut === 0) return clip(write(entries.slice(0, 1)), room);
  const shown = firstLeftOut < 0 ? entries : entries.slice(0, firstLeftOut);
  for (const entry of shown) {
    entry.frame = clip(entry.frame, FIRST_FRAME_BYTES);
    if (!take(byteLength(entry.frame))) Object.assign(entry, { frame: "", stack: "" });
  }
  const grant = (part: "message" | "stack", granted: (entry: Entry) => number): void => {
    const shares = share(
      shown.map((entry) => byteLength(entry[part]) - granted(entry)),
      left,
    );
    for (const [index, entry] of shown.entries()) {
      const more = shares[index] ?? 0;
      // A stack is cut between frames.
      const cut = clip(entry[part], granted(entry) + more);
      entry[part] = part === "stack" && cut !== entry.stack ? cut.slice(0, Math.max(0, cut.lastIndexOf("\n"))) : cut;
      left -= more;
    }
  };
  grant("message", least);
  grant("stack", () => 0);
  return write(shown);
}

/** For a log: each failing test with its message and stack, in whole lines. Empty if there is nothing to say. */
export function failureText(result: CheckResult): string {
  const [failures] = failuresOf([result]);
  return failures ? `${formatFailures(failures)}\n` : "";
}
