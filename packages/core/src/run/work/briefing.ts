import { LIMITS } from "../../limits.ts";
import { byteLength, share } from "../../share.ts";
import type { Environment } from "../../spec/spec.ts";
import { clip, oneLine, plainText } from "../../text.ts";
import { failuresOf, formatFailures, leftOutLine } from "../../verdict/failure-text.ts";
import { formatScore } from "../../verdict/noise.ts";
import type { CheckFailures, CheckSummary } from "../../verdict/summary.ts";
import { isPersons } from "../facts/proposal.ts";
import { briefOnCause } from "./pass-agent.ts";
import { pastApprovals, pastRejections } from "./past-decisions.ts";
import type { PassOrder } from "./protocol.ts";
import { searchAssignment, triedTable } from "./search-briefing.ts";
import { briefOnServices } from "./services.ts";

/** What the briefing needs beyond the order. */
interface BriefingContext {
  protectedPaths: string[];
  submodules?: string[];
  services?: Environment["services"];
  planFile?: string;
  /** The task's description, acceptance criteria and check. */
  taskBody?: string;
}

interface Section {
  title: string;
  text: string;
  keep?: "start" | "end";
  /** Shortens the text better than a cut at one end does. */
  within?(bytes: number): string;
  /** Beyond this many bytes, the section gets only the room that no other section wants. */
  modestBytes?: number;
}

/** What the rest of the briefing gets, however much a person has said. */
const LEAST_ROOM_BYTES = 2_500;
const APPROVALS_BYTES = 1_000;
const CHECKS_SHOWN = 4;
const ANSWERING =
  "The pull request's description shows your notes. Use your notes to answer a question, or to say why you changed nothing.";
/** A check's output mostly repeats its report's failures. */
const OUTPUT_BESIDE_FAILURES_BYTES = 1_000;

/** The user's prompt comes first and unchanged, so that the provider's cache holds from pass to pass. */
export function composePrompt(prompt: string, order: PassOrder, context: BriefingContext): string {
  const opening = `

---
# Briefing from Loopyard
Loop: ${order.loop}. Pass: ${order.number}. Mode: ${order.mode}.
You start with an empty context. When you exit, your changes become one commit and are checked from outside; only those checks end the loop.
Add what later passes should know to the file $LOOPYARD_NOTES_FILE. That file is kept even if this pass is rejected.
If the work cannot be done honestly, write why to the file $LOOPYARD_BLOCKED_FILE and exit: the loop stops as blocked and a person reads your reason.
`;
  const said = [
    ...issueSection(order),
    ...requests(order),
    { title: "From the user", text: order.steer ?? "" },
    { title: "A person rejected the work", text: order.rejected ?? "" },
  ];
  // A person's words are never cut.
  const start = opening + fit(said, Number.MAX_SAFE_INTEGER);
  const sections: Section[] = [
    { title: "Why this pass", text: briefOnCause(order) },
    { title: "This pass", text: assignment(order, context) },
    { title: "Answering on your pull request", text: order.feedback ? ANSWERING : "" },
    ...redJobs(order),
    ...whatWasTried(order),
    {
      title: `The plan for ${order.task ? "this task" : "the work"} (whole in $LOOPYARD_PLAN_FILE)`,
      text: order.taskPlan ?? "",
    },
    { title: "The last pass", text: lastPass(order) },
    { title: "Unfinished work, which is not in your checkout", text: unfinishedWork(order) },
    { title: "Protected: a pass that changes these is rejected", text: context.protectedPaths.join("\n") },
    {
      title: "Submodules: you cannot move or edit these, and any change to them or to .gitmodules is undone",
      text: context.submodules?.join("\n") ?? "",
    },
    { title: "Services", text: briefOnServices(context.services) },
    {
      title: "Checks on the commit that you start from",
      text: order.verdict.map(({ summary }) => checkLine(summary)).join("\n"),
    },
    ...failingTests(order),
    ...failingOutput(order),
    {
      title: "Work that people approved in earlier runs",
      text: order.past ? pastApprovals(order.past) : "",
      keep: "end",
      modestBytes: APPROVALS_BYTES,
    },
    { title: "Notes from earlier passes", text: order.notes, keep: "end" },
  ];
  // Past rejections have a size limit of their own. They are in every briefing of a scheduled loop, and must not crowd
  // out the failing tests.
  const past = [{ title: "Work that people rejected before", text: order.past ? pastRejections(order.past) : "" }];
  return (
    prompt +
    start +
    fit(past, Number.MAX_SAFE_INTEGER) +
    fit(sections, Math.max(LEAST_ROOM_BYTES, LIMITS.briefingBytes - byteLength(start)))
  );
}

function assignment(
  { mode, role, task, gateFailure, head, search, beforeLanding }: PassOrder,
  { planFile, taskBody }: BriefingContext,
): string {
  const described = task ? `${task.title} (id: ${task.id})\n${taskBody ?? ""}` : "";
  if (mode === "resolve" && gateFailure) {
    const conflicts = head.merging?.conflicts ?? [];
    return [
      "Your work could not land. It has been merged with the target branch here: make the result work, keeping both sides' intent.",
      ...(conflicts.length > 0
        ? ["Resolve the conflicts, and leave no markers, in:", ...conflicts.map((path) => `- ${path}`)]
        : []),
      ...gateFailure.failures.map(({ problem }) => `At the gate: ${problem}`),
    ].join("\n");
  }
  if (mode === "plan") {
    return task || !planFile
      ? `Plan ${task ? "this task" : "the rest of the work"}, without doing it. Write the plan to the file $LOOPYARD_PLAN_FILE; the next pass gets it. Changes to the tree are undone.\n${described}`
      : `Add the tasks that remain to ${planFile}, each small enough for one pass. ${taskFormat(planFile)} Any other change is undone.`;
  }
  if (search) return searchAssignment(search);
  if (beforeLanding)
    return "Your last task is ticked, but has not landed yet. Do what the user or the negative control asks of that work, and start no other task.";
  if (!task) return planFile ? `Every task of ${planFile} is done. Do what the checks or the user still ask for.` : "";
  const allowed =
    role.kind === "task"
      ? "Other agents are doing the other tasks. Every other edit to the plan is undone."
      : "You may add notes to your task and add new tasks; other edits to the plan are undone.";
  return `Do this one task of ${planFile}, and tick it there once it is done. ${allowed}\n${described}`;
}

function issueSection({ issue }: PassOrder): Section[] {
  return issue ? [{ title: `The issue to resolve, #${issue.number}`, text: `${issue.title}\n\n${issue.text}` }] : [];
}

function requests({ feedback = [] }: PassOrder): Section[] {
  return feedback
    .filter(isPersons)
    .map(({ kind, from, text }) => ({ title: `A ${kind} by ${oneLine(from)} on your pull request, to act on`, text }));
}

function redJobs({ feedback = [] }: PassOrder): Section[] {
  const jobs = feedback.filter(({ kind }) => kind === "ci");
  const others = jobs.slice(CHECKS_SHOWN).map(({ from }) => oneLine(from, 80));
  return [
    ...jobs.slice(0, CHECKS_SHOWN).map(({ from, text }) => ({
      title: `The CI job ${oneLine(from, 80)} is red on your pull request. Mend what makes it fail`,
      text,
      keep: "end" as const,
    })),
    { title: "Other CI jobs that are red", text: others.join("\n") },
  ];
}

function whatWasTried({ search }: PassOrder): Section[] {
  if (!search) return [];
  return [{ title: "What was tried", text: triedTable(search), within: (bytes) => triedTable(search, bytes) }];
}

function taskFormat(planFile = ""): string {
  if (/\.(jsonl|ndjson)$/i.test(planFile))
    return 'Write each on one line, like the tasks that are there, with at least {"id", "title", "status": "open"}.';
  return /\.(jsonc?|ya?ml)$/i.test(planFile)
    ? 'Write them like the tasks that are there; a new file is a list of {"id", "title", "description", "dependsOn": [ids], "passes": false}.'
    : 'Write each as "- [ ] title", with its details indented beneath.';
}

function lastPass({ previous }: PassOrder): string {
  if (!previous) return "";
  const { number, outcome, rejection, commit, remarks, ending } = previous.pass;
  const lines = [...remarks];
  if (outcome === "unchanged") lines.unshift(`Pass ${number} changed nothing.`);
  if (ending.kind !== "exit") lines.unshift(`Pass ${number} was cut short (${ending.kind}).`);
  if (commit && (outcome === "tampered" || outcome === "regressed" || outcome === "dropped")) {
    lines.unshift(
      `Pass ${number} was ${outcome === "dropped" ? outcome : `rejected as ${outcome}`}${rejection ? `: ${rejection}` : "."}`,
      `To save its good parts, see \`git show ${commit}\`.`,
    );
  }
  return lines.join("\n");
}

function unfinishedWork({ unfinished, takenBack = [] }: PassOrder): string {
  const where = (commit: string): string =>
    `See it with \`git show ${commit}\`, or take it with \`git cherry-pick -n ${commit}\`.`;
  return [
    ...takenBack.map(
      (commit) => `An earlier pass at this task did not finish it, and its work was taken back. ${where(commit)}`,
    ),
    ...unfinished.map(
      ({ number, commit }) => `Pass ${number} was interrupted, and its work was not checked. ${where(commit)}`,
    ),
  ].join("\n");
}

function checkLine({ status, label, problem, tests, score, spread, failing }: CheckSummary): string {
  const facts = [
    problem,
    tests && `${tests.passed} passed, ${tests.failed} failed`,
    score !== undefined && `score ${formatScore({ score, spread })}`,
    failing?.length && `failing: ${failing.join("; ")}`,
  ].filter(Boolean);
  return `- ${status}: ${oneLine(label)}${facts.length > 0 ? ` (${facts.join(". ")})` : ""}`;
}

/** Why tests fail: on a commit that was rejected, at the gate, and on the commit that the pass starts from. */
function failingTests({ verdict, previous, gateFailures = [] }: PassOrder): Section[] {
  const standing = failuresOf(verdict);
  // A test that fails in the same way on the starting commit is listed only once, under that commit.
  const unlikeStanding = (check: CheckFailures): CheckFailures | [] => {
    const told = standing.find(({ id }) => id === check.id)?.tests ?? [];
    const tests = check.tests.filter((a) => !told.some((b) => a.test === b.test && a.message === b.message));
    return tests.length > 0 ? { ...check, tests } : [];
  };
  const all = [
    ...(previous?.failures ?? []).flatMap(unlikeStanding).map((check) => ({ check, when: " in the last pass" })),
    ...gateFailures.flatMap(unlikeStanding).map((check) => ({ check, when: " at the gate" })),
    ...standing.map((check) => ({ check, when: "" })),
  ];
  const unshown = all.slice(CHECKS_SHOWN).reduce((sum, { check }) => sum + check.tests.length + check.leftOut, 0);
  return [
    ...all.slice(0, CHECKS_SHOWN).map(({ check, when }) => ({
      title: `Failures of ${oneLine(check.label, 80)}${when}`,
      text: formatFailures(check),
      within: (bytes: number) => formatFailures(check, bytes),
    })),
    { title: "Failures of other checks", text: leftOutLine(unshown) },
  ];
}

/** What the red checks printed, including the checks that a rejected commit broke. */
function failingOutput({ verdict, previous }: PassOrder): Section[] {
  const red = (summary: CheckSummary): boolean => summary.status === "red";
  const standing = verdict.filter(({ summary }) => red(summary));
  const extra = (previous?.pass.checks ?? [])
    .filter(
      (summary) =>
        red(summary) &&
        (previous?.pass.outcome === "regressed" || !standing.some((each) => each.summary.id === summary.id)),
    )
    .map((summary) => ({ summary, output: previous?.outputs[summary.id] ?? "", when: " in the last pass" }));
  return [...extra, ...standing.map((result) => ({ ...result, when: "" }))]
    .slice(0, CHECKS_SHOWN)
    .map(({ summary, output, when }) => ({
      title: `Output of ${oneLine(summary.label, 80)}${when}`,
      text: output,
      keep: summary.kind === "review" ? "start" : "end",
      modestBytes: summary.failing ? OUTPUT_BESIDE_FAILURES_BYTES : undefined,
    }));
}

/** Shares the room evenly. What a short section leaves goes to the longer sections. */
function fit(all: Section[], room: number): string {
  const sections = all
    .map((section) => ({ ...section, heading: `\n## ${section.title}\n`, text: plainText(section.text).trim() }))
    .filter(({ text }) => text !== "")
    .map((section) => ({ ...section, bytes: 0 }));
  let left = room - sections.reduce((sum, { heading }) => sum + byteLength(heading) + 1, 0);
  const grant = (mostOf: (section: Section) => number): void => {
    const wants = sections.map((each) => Math.min(byteLength(each.text), mostOf(each)) - each.bytes);
    const shares = share(wants, left);
    for (const [index, section] of sections.entries()) section.bytes += shares[index] ?? 0;
    left -= shares.reduce((sum, each) => sum + each, 0);
  };
  grant(({ modestBytes = Infinity }) => modestBytes);
  grant(() => Infinity);
  return sections
    .map(({ heading, text, keep, within, bytes }) => `${heading}${within?.(bytes) ?? clip(text, bytes, keep)}\n`)
    .join("");
}
