import { formatDuration, formatUsd, type LoopDetail, type PassView, plural } from "@loopyard/core";
import { landedLine } from "../terminal/summary.ts";
import { headline } from "../terminal/table.ts";
import { checksOf, passLine, stateOf } from "../terminal/words.ts";
import { fenced, inline } from "./markdown.ts";
import type { Report } from "./report.ts";

const TREND_POINTS = 20;

/** The morning report: what needs a person, what deserves a look, and then each loop. */
export function renderReport(report: Report): string {
  const needs = report.attention.map(({ message, commands }) =>
    [`- ${inline(message)}`, ...(commands.length > 0 ? [fenced(commands.join("\n"), "  ")] : [])].join("\n"),
  );
  const doubts = [
    ...report.warnings,
    ...report.loops.flatMap(({ name, warnings }) => warnings.map((warning) => `${name}: ${warning}`)),
    ...report.flags.map(({ loop, pass, message }) => `${loop}, pass ${pass}: ${message}`),
  ];
  const times = `Started ${report.createdAt}${report.finishedAt ? `, finished ${report.finishedAt}` : ""}.`;
  return [
    `# ${inline(headline(report))}`,
    inline(`${landedLine(report)} ${times}`),
    "## Needs you",
    needs.join("\n") || "Nothing.",
    ...(doubts.length > 0 ? ["## Worth a look", list(doubts)] : []),
    ...report.loops.flatMap((loop) => loopSection(loop, report.into)),
  ].join("\n\n");
}

function loopSection(loop: LoopDetail, into: string): string[] {
  const { plan, passes, landedCommit } = loop;
  const effort = `${plural(passes.length, "pass", "passes")} and ${formatDuration(loop.elapsedMs)}`;
  const trend = testsOverTime(loop);
  const facts = [
    landedCommit ? `Landed on ${into} as ${landedCommit.slice(0, 10)}.` : loop.detail,
    !landedCommit && loop.head !== loop.base && `Its work is on ${loop.branch}.`,
    `Cost: ${formatUsd(loop.spendUsd)} of ${formatUsd(loop.budgetUsd)}, in ${effort}, by ${loop.agent}.`,
    loop.checks.length > 0 && `Checks: ${checksOf(loop)}.`,
    ...loop.checks.map(({ status, label, problem }) => status === "red" && `Red: ${label}: ${problem ?? "it failed"}`),
    trend && `Tests passing: ${trend}`,
    plan && `Tasks: ${plan.done} of ${plan.total} done${plan.parked.length ? `, ${plan.parked.length} parked` : ""}.`,
    loop.steer && `Steer: ${loop.steer}`,
  ];
  return [
    `## ${inline(`${loop.name}: ${stateOf(loop)}`)}`,
    list(facts.flatMap((fact) => fact || [])),
    ...(passes.length > 0 ? ["### Passes", passes.map(passItem).join("\n")] : []),
    ...(loop.notes.trim() ? ["### The agent's notes", fenced(loop.notes)] : []),
  ];
}

function passItem(pass: PassView): string {
  const asides = [
    ...(pass.rejection ? [`Rejected: ${pass.rejection}`] : []),
    ...(pass.ref ? [`Kept at ${pass.ref}`] : []),
    ...(pass.task ? [`Task: ${pass.task.title}${pass.tick ? ` (tick ${pass.tick})` : ""}`] : []),
    ...pass.remarks,
  ];
  return [`- ${inline(passLine(pass))}`, ...asides.map((aside) => `  - ${inline(aside)}`)].join("\n");
}

/** From the base through each accepted pass, thinned so that the first and the last stay. */
function testsOverTime({ baseTests, passes }: LoopDetail): string {
  const accepted = passes.filter(({ outcome }) => outcome === "accepted").map(({ tests }) => tests);
  const counts = [baseTests, ...accepted].flatMap((tests) => tests?.passed ?? []);
  const stride = Math.ceil(counts.length / TREND_POINTS);
  return counts.filter((_, at) => at % stride === 0 || at === counts.length - 1).join(" → ");
}

function list(items: string[]): string {
  return items.map((item) => `- ${inline(item)}`).join("\n");
}
