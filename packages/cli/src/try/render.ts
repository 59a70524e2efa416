import { formatDuration, formatScore, plural } from "@loopyard/core";
import { rows } from "../terminal/rows.ts";
import type { Tried, TriedCheck, TriedGroup } from "./findings.ts";
import { namesOf } from "./groups.ts";

const FAILING_SHOWN = 3;

export function renderTried({ ok, base, log, groups }: Tried): string[] {
  const broken = groups.filter((group) => !group.ok);
  const blocking = broken.filter(({ after }) => after.length === 0).map(({ title }) => title);
  const red = groups.some(({ checks }) => checks.some(({ status, ran }) => ran && status === "red"));
  const fine = `Setup works and the checks run${broken.length > 0 ? ", except in loops that wait for others" : ""}.`;
  return [
    "",
    `Tried on ${base.slice(0, 10)}, with no agent. The full output is in ${log}`,
    ...groups.flatMap((group) => ["", group.title, ...renderGroup(group)]),
    "",
    ok
      ? `${fine}${red ? " What is red is for the agents to turn green." : ""}`
      : `Not ready: setup or a check cannot run for ${namesOf(blocking)}. Fix that first, unless fixing it is the agent's task.`,
  ];
}

/** Advice comes before the program's output, whose last lines often do not show the cause. */
function renderGroup(group: TriedGroup): string[] {
  const { refusedHosts, missing, setupFailure, checks, steps, after } = group;
  const [why, ...printed] = setupFailure?.split("\n") ?? [];
  const parts = steps.map(({ what, durationMs }) => `${formatDuration(durationMs)} for ${what}`);
  return [
    ...rows(
      "refused",
      refusedHosts.map(({ message }) => message),
    ),
    ...rows(
      "missing",
      missing.map(({ message }) => message),
    ),
    ...rows("setup", [why]),
    ...quoted(printed),
    ...checks.flatMap(renderCheck),
    ...rows("time", [`${formatDuration(group.durationMs)} in all`, ...parts]),
    ...rows("note", [
      !group.ok &&
        after.length > 0 &&
        `In a run, this loop starts after ${namesOf(after)}, whose work may supply what is missing here.`,
      group.alreadyGreen &&
        "Every check is green already, so a run would do no work. Add a check that fails, or `minPasses: 1`.",
    ]),
  ];
}

function renderCheck({
  label,
  status,
  ran,
  problem,
  tests,
  score,
  spread,
  leastGain,
  warning,
  failing = [],
  output,
}: TriedCheck): string[] {
  const counts =
    tests &&
    `${plural(tests.passed + tests.failed + tests.skipped, "test")}: ${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped`;
  // The counts have said how many failed.
  const why = tests ? problem?.replace(/^\d+ tests? failed(; |$)/, "") : problem;
  const scored = score !== undefined && `score ${formatScore({ score, spread })}`;
  const noise =
    leastGain !== undefined &&
    `Noise hides a gain of less than about ${leastGain}. Raise \`samples\` to detect smaller gains.`;
  const failures = failing.slice(0, FAILING_SHOWN).map((test) => `FAIL ${test}`);
  return [
    ...rows(ran ? status : "cannot run", [label, counts, scored, noise, why, warning, ...failures]),
    ...quoted(output?.split("\n") ?? []),
  ];
}

/** A program's lines are marked, so that none can pass for one of Loopyard's. */
function quoted(lines: string[]): string[] {
  return rows(
    "",
    lines.map((line) => `| ${line}`),
  );
}
