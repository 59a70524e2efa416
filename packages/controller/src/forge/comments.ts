// Loopyard's one comment on an issue, and its one comment on a pull request. Only Loopyard's own words are markup.
import { type Feedback, formatUsd, type LoopFacts, plural, type RunFacts, type Step, stageOf } from "@loopyard/core";
import { inertBlock, inertSpan, marker } from "@loopyard/forge";

const MOST_NAMED = 5;
const MOST_ROUNDS = 50;

/** A hidden marker. It outlasts the run, and so tells any later run that the issue has been taken. */
export function takenMarker(labelling: string): string {
  return marker(`taken/${labelling}`);
}

export function progressComment(
  run: RunFacts,
  loop: LoopFacts,
  step: Step,
  { labelling, spendUsd }: { labelling: string; spendUsd: number },
): string {
  const { name, passes, proposal } = loop;
  const { pull } = proposal;
  const used = `${plural(passes.length, "pass", "passes")} and ${formatUsd(spendUsd)} so far`;
  const hasEnded = step.kind === "stopped" || (step.kind === "done" && step.reason === "already-green");
  return [
    takenMarker(labelling),
    standing(loop, step),
    pull && `Its ${pull.draft ? "draft" : "pull request"} is #${pull.number}.`,
    `The loop ${inertSpan(name)} of the run ${inertSpan(run.id)} has had ${used}.`,
    hasEnded && "To have the issue tried again from the start, remove its label and add it again.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

function standing({ proposal }: LoopFacts, step: Step): string {
  if (step.kind === "stopped") return stopText(step);
  if (step.kind === "done" && step.reason === "landed") return "**Loopyard's work on this issue was merged.**";
  if (step.kind === "done" && step.reason !== "proposed")
    return "**Loopyard has nothing to propose**, since the branch has its changes already.";
  const stage = step.kind === "done" ? "in-review" : stageOf(step);
  return {
    "at-work": `**Loopyard has taken this issue**${proposal.rounds.length > 0 ? ", and is answering feedback." : "."}`,
    paused: "**Loopyard has taken this issue**, and the work is paused.",
    approval: "**Loopyard's work on this issue is green**, and waits for a person's approval in Loopyard.",
    "in-review": "**Loopyard's work on this issue passed its gate**, and is ready for review.",
  }[stage];
}

function stopText({ reason, message }: Extract<Step, { kind: "stopped" }>): string {
  return `**Loopyard stopped (${reason}).**${inertBlock(message, 2_000).trimEnd()}`;
}

export function answersComment({ proposal: { rounds } }: LoopFacts, step: Step): string {
  const items = rounds.map(({ feedback, answer }, index) => {
    const named = [...new Set(feedback.map(nameOf))];
    const causes = [...named.slice(0, MOST_NAMED), ...(named.length > MOST_NAMED ? ["more"] : [])];
    const isMerge = feedback.every(({ kind }) => kind === "conflict");
    const outcome = !answer
      ? step.kind === "stopped"
        ? "not answered"
        : "being answered"
      : answer.changed || isMerge
        ? `answered with ${answer.commit}, which passed the gate`
        : "the agent changed nothing. Its notes are in the description";
    return `- Round ${index + 1}, for ${new Intl.ListFormat("en-GB").format(causes)}: ${outcome}.`;
  });
  const isUsedUp = step.kind === "done" && step.reason === "proposed" && step.unanswered;
  return [
    "**Loopyard's answers**",
    items.slice(-MOST_ROUNDS).join("\n"),
    step.kind === "stopped" && stopText(step),
    isUsedUp && `Loopyard has used its ${plural(rounds.length, "round")}. Later feedback is not answered.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function nameOf({ kind, from }: Feedback): string {
  const start = { review: "a review by", comment: "a comment by", ci: "the red job", conflict: "a conflict with" }[
    kind
  ];
  return `${start} ${inertSpan(from, 80)}`;
}
