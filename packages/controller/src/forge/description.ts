// What a pull request says of its work. Only Loopyard's own words are markup: all other text is escaped.
import {
  type CheckSummary,
  controlLine,
  formatScore,
  formatUsd,
  type LoopChanges,
  type LoopFacts,
  plural,
  type RunFacts,
  type Shown,
  stackOf,
  type TestCounts,
  totalTests,
} from "@loopyard/core";
import { type CommitStatus, inertBlock, inertSpan, inertTitle } from "@loopyard/forge";
import { STATUS_CONTEXT } from "./feedback.ts";

// With these limits, the description stays well within the 65,536 characters that a forge accepts.
const GOAL_BYTES = 4_000;
const NOTES_BYTES = 8_000;
const MOST_ROWS = 30;

interface Evidence {
  changes: LoopChanges;
  notes: string;
  spendUsd: number;
}

export function titleOf({ name, issue, spec }: LoopFacts): string {
  const goal = spec.prompt.split("\n").find((line) => /\p{L}/u.test(line)) ?? "";
  return inertTitle(issue?.title ?? `${name}: ${goal.replace(/^\W*#+\s*/, "")}`);
}

export function statusOf({ offer, stop }: Shown): CommitStatus {
  const context = STATUS_CONTEXT;
  if (!offer)
    return {
      context,
      state: "failure",
      description: `The loop stopped (${stop.reason}). This commit has not passed the gate.`,
    };
  const tests = totalTests(offer.checks);
  const green = offer.checks.filter(({ status }) => status === "green").length;
  const counts = `${green} of ${plural(offer.checks.length, "check")} green${tests ? `, ${plural(tests.passed, "test")} passing` : ""}`;
  return { context, state: "success", description: `Passed the gate: ${counts}.` };
}

export function description(
  run: RunFacts,
  loop: LoopFacts,
  shown: Shown,
  { changes, notes, spendUsd }: Evidence,
): string {
  const { name, issue, spec, passes, baseChecks = [] } = loop;
  const checks = checksOf(loop, shown);
  const [before, after] = [baseChecks, checks.filter(({ id }) => id.startsWith(`${spec.name}#`))].map(totalTests);
  const { filesChanged, insertions, deletions } = changes;
  return [
    verdictSentence(run, loop, shown),
    issue && `${shown.offer ? "Closes" : "Unfinished work on"} #${issue.number}`,
    "### Goal",
    inertBlock(issue ? issue.title : spec.prompt, GOAL_BYTES).trim(),
    "### Checks",
    [
      "| check | before | now |",
      "| --- | --- | --- |",
      ...rows(
        checks,
        (check) => checkRow(check, baseChecks),
        (more) => `| and ${more} more | | |`,
      ),
    ].join("\n"),
    ...checks
      .slice(0, MOST_ROWS)
      .flatMap(({ control, label }) => (control ? inertSpan(controlLine(control, label), 300) : [])),
    shown.offer && spec.checks.some(({ kind }) => kind === "approve") && "A person approved this work in Loopyard.",
    "### Tests",
    before || after
      ? `Before: ${countsOf(before)}. After: ${countsOf(after)}.`
      : "No check writes a report, so no tests were counted.",
    changes.tests.length === 0 ? "No existing test was edited." : "Existing tests that were changed:",
    rows(changes.tests, ({ path, status }) => `- ${inertSpan(path)} was ${status}`).join("\n"),
    changes.dependencies.length > 0 && "### New dependencies",
    rows(
      changes.dependencies,
      ({ name, version, file }) => `- ${inertSpan(`${name} ${version}`, 100)} in ${inertSpan(file, 100)}`,
    ).join("\n"),
    "### Cost",
    `${formatUsd(spendUsd)} in ${plural(passes.length, "pass", "passes")} of the loop ${inertSpan(name)}, in the run ${inertSpan(run.id)}. ` +
      `${plural(filesChanged, "file")} changed, +${insertions} −${deletions}.`,
    notes.trim() &&
      `### The agent's notes\n\nThese are the agent's own words, and nothing has checked them.${inertBlock(notes, NOTES_BYTES, "end").trimEnd()}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function verdictSentence(run: RunFacts, loop: LoopFacts, { commit, offer, stop }: Shown): string {
  if (!offer)
    return `**This work has not passed Loopyard's gate.** Its loop stopped (${stop.reason}):${inertBlock(stop.message, 2_000).trimEnd()}`;
  const into = inertSpan(run.spec.merge.into);
  const { open, on } = stackOf(run, loop);
  const earlier = new Intl.ListFormat("en-GB").format(open.map(({ proposal }) => `#${proposal.pull?.number}`));
  return [
    `**${commit} passed Loopyard's gate**${offer.main ? `, merged with ${into} at ${offer.main}.` : "."}`,
    open.length > 0 &&
      (on ? `It is stacked on ${earlier}.` : `It also holds the commits of ${earlier}. Merge that work first.`),
    !offer.main && `It was not tried with the latest ${into}, which conflicts with that work.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The gate runs no review, so the reviews' results come from the loop's last pass. */
function checksOf({ head }: LoopFacts, { offer }: Shown): CheckSummary[] {
  const all = new Map((head?.checks ?? []).map((check) => [check.id, check]));
  for (const check of offer?.checks ?? []) all.set(check.id, { ...check, control: all.get(check.id)?.control });
  return [...all.values()];
}

function checkRow(check: CheckSummary, baseChecks: CheckSummary[]): string {
  const before = baseChecks.find(({ id }) => id === check.id);
  const problem = check.status === "red" && check.problem ? `: ${inertSpan(check.problem)}` : "";
  return `| ${check.kind === "review" ? "review: " : ""}${inertSpan(check.label)} | ${resultOf(before)} | ${resultOf(check)}${problem} |`;
}

function resultOf(check: CheckSummary | undefined): string {
  if (!check || check.status === "pending") return "not run";
  const { status, tests, score, spread, flaky } = check;
  const facts = [
    status,
    tests && `${tests.passed} of ${tests.passed + tests.failed} tests`,
    score !== undefined && `score ${formatScore({ score, spread })}`,
    flaky?.length && "flaky",
  ];
  return facts.filter(Boolean).join(", ");
}

function countsOf(tests: TestCounts | null | undefined): string {
  if (!tests) return "not counted";
  return `${tests.passed} passed, ${tests.failed} failed${tests.skipped > 0 ? `, ${tests.skipped} skipped` : ""}`;
}

function rows<T>(
  items: T[],
  row: (item: T) => string,
  rest = (more: number): string => `- and ${more} more`,
): string[] {
  return [...items.slice(0, MOST_ROWS).map(row), ...(items.length > MOST_ROWS ? [rest(items.length - MOST_ROWS)] : [])];
}
