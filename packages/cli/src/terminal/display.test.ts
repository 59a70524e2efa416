import { commandSentence, plainText } from "@loopyard/core";
import { expect, test } from "vitest";
import { aLoop, aPass, aRun } from "../../test/views.ts";
import { Display } from "./display.ts";
import { withRunNamed } from "./summary.ts";
import { renderTable } from "./table.ts";

function screen(terminal: object = {}, env = {}) {
  let written = "";
  const stream = { ...terminal, write: (text: string) => (written += text) };
  const take = () => {
    const text = written;
    written = "";
    return text;
  };
  return { display: new Display(stream as unknown as NodeJS.WriteStream, env), take };
}

const stopped = { kind: "stopped" as const, loop: "a", message: "a stopped.", commands: ["loopyard resume a"] };

function running(name: string, text: string, seconds: number, line: string | null = null, startedAt = "then") {
  const command = { text, startedAt, elapsedMs: seconds * 1000, line };
  return aLoop(name, { command, detail: commandSentence(command) });
}

test("the table shows each loop's state, pass, checks, spend and time", () => {
  const checks = [{ id: "1", kind: "command" as const, label: "npm test", status: "red" as const }];
  const run = aRun([aLoop("vue", { checks, tests: { passed: 14, failed: 6, skipped: 0 } })]);
  expect(renderTable(run, { columns: 100, rows: 24, color: false })).toEqual([
    "ports-1 running: 0 of 1 done, $2.50 of $50.00",
    "LOOP  STATE    PASS  CHECKS                  SPEND  TIME",
    "vue   running  2/30  0/1 green, 14/20 tests  $1.25  1m05s  The agent is at work.",
  ]);
});

test.each([
  [80, 24],
  [40, 10],
  [10, 2],
  [200, 60],
])("500 loops fit %i columns and %i rows", (columns, rows) => {
  const loops = Array.from({ length: 499 }, (_, n) =>
    aLoop(`${"long-".repeat(15)}${n}`, { detail: "word ".repeat(90) }),
  );
  const run = aRun([...loops, aLoop("last", { state: "stopped", reason: "stuck" })]);
  const lines = renderTable(run, { columns, rows, color: true }).map(plainText);
  expect(lines).toHaveLength(rows);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(columns);
  if (rows < 10) return;
  expect(lines.at(-2)).toMatch(/^last +stopped \(stuck\)/);
  expect(lines.at(-1)).toBe(`and ${503 - rows} more: ${503 - rows} running`);
});

test("a command is shown in its loop's row, or under the table if the row is too narrow", () => {
  const run = aRun([running("vue", "Running setup", 483, "added 397 packages"), aLoop("react")]);
  const at = (columns: number) => renderTable(run, { columns, rows: 24, color: false });
  expect(at(120)[2]).toMatch(/^vue .* {2}Running setup for 8m03s: added 397 packages$/);
  expect(at(75)[2]).toMatch(/^vue .* {2}Running setup for 8m03s: added…$/);
  expect(at(50).at(-1)).toBe("vue: Running setup for 8m03s: added 397 packages");
});

test.each(["npm test", `node --test ${"--long-flag ".repeat(10)}`, "検査".repeat(40)])(
  "no width cuts off the time of `%s`",
  (check) => {
    const run = aRun([running("port-vue", `Running the check \`${check}\``, 483, "line ".repeat(30))]);
    const at = (columns: number, rows: number) => renderTable(run, { columns, rows, color: false }).join("\n");
    for (let columns = 24; columns < 260; columns++) expect(at(columns, 24)).toContain(" for 8m03s");
    // With no line to spare, as long as the row has a place for the detail at all.
    for (let columns = 60; columns < 260; columns++) expect(at(columns, 3)).toContain(" for 8m03s");
  },
);

test("piped output tells of a command once, and then from time to time while it goes on", () => {
  const { display, take } = screen();
  for (let second = 0; second <= 660; second++)
    display.update(aRun([running("a", "Running setup", second, `${second}`)]));
  expect(take().match(/for \w+/g)).toEqual(
    ["0s", "30s", "1m00s", "2m00s", "5m00s", "10m00s"].map((age) => `for ${age}`),
  );
  for (let second = 0; second <= 40; second++)
    display.update(aRun([running("a", "Running setup", second, null, "later")]));
  expect(take()).toBe("a: running. Running setup for 30s.\n");
});

test("piped output says each pass, change, warning and call for attention once", () => {
  const { display, take } = screen();
  display.update(aRun([aLoop("a", { detail: "Pulling: 10%" })]));
  expect(take()).toBe("a: running. Pulling: 10%\n");

  const passes = [aPass(1, { outcome: "tampered", rejection: "It changed test/a.js." })];
  const later = aRun([aLoop("a", { passes, warnings: ["No report."] })], { attention: [stopped] });
  display.update(later);
  display.update(later);
  expect(take().split("\n")).toEqual([
    "a: pass 1 tampered ($0.50, 1m05s): It changed test/a.js.",
    "a: running. The agent is at work.",
    "warning: a: No report.",
    "a stopped.",
    "  loopyard resume a",
    "",
  ]);
  expect(display.news.missesPasses(aRun([aLoop("a", { passes: [aPass(2)] })]))).toBe(false);
  expect(display.news.missesPasses(aRun([aLoop("a", { passes: [aPass(3)] })]))).toBe(true);
});

test("on a terminal the table is redrawn in place, and the summary ends with what to do", () => {
  const { display, take } = screen({ isTTY: true, columns: 80, rows: 24 }, { NO_COLOR: "1" });
  display.update(aRun([aLoop("a")]));
  expect(take()).not.toContain("\u001b");
  display.finish(aRun([aLoop("a", { state: "stopped" })], { atRest: true, attention: [stopped] }));
  const closing = take();
  expect(closing.startsWith("\r\u001b[3A\u001b[J")).toBe(true);
  expect(closing.endsWith("\n\na stopped.\n  loopyard resume a\n")).toBe(true);
});

test("an agent's escape sequences never reach the terminal", () => {
  const text = "x\u001b[2J\u001b]0;title\u0007\r\u009by";
  const { display, take } = screen();
  const loop = aLoop("a", { detail: text, warnings: [text], passes: [aPass(1, { title: text, rejection: text })] });
  display.finish(aRun([loop], { attention: [{ ...stopped, message: text, commands: [text] }] }));
  const written = take();
  expect(written).toContain("xy");
  expect(written).toBe(plainText(written));
});

test("the commands for a run that was named name it too", () => {
  const attention = [{ ...stopped, commands: ['loopyard steer a "…" && loopyard resume a'] }];
  expect(withRunNamed(aRun([], { attention })).attention[0]?.commands).toEqual([
    'loopyard steer --run ports-1 a "…" && loopyard resume --run ports-1 a',
  ]);
});
