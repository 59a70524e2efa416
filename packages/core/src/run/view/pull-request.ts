// How views describe a loop's pull request.
import type { Attention, LoopView } from "../../api/views.ts";
import { formatTime, oneLine, plural } from "../../text.ts";
import type { Step } from "../decide/next-step.ts";
import type { RunFacts } from "../facts/facts.ts";
import type { LoopFacts } from "../facts/loop.ts";
import { isOfferShown, openRound } from "../facts/proposal.ts";
import { roundsAllowed } from "../pulls/follow.ts";
import { loopBranch } from "../work/refs.ts";

export function forgeViews({ proposal: { pull }, issue }: LoopFacts): Pick<LoopView, "pullRequest" | "issue"> {
  const draft = pull?.draft && pull.state === "open";
  return {
    pullRequest: pull && { number: pull.number, url: pull.url, state: pull.state, ...(draft && { draft }) },
    issue: issue && { number: issue.number, url: issue.url, title: oneLine(issue.title) },
  };
}

export function proposingSentence({ proposal }: LoopFacts): string {
  return `It passed the gate, and its pull request is being ${proposal.pull ? "updated" : "opened"}.`;
}

export function awaitingReviewSentence({ proposal: { pull } }: LoopFacts, until: number, now: number): string {
  const followed = until > now ? `, and is followed until ${formatTime(until, now)}` : "";
  return `Its pull request #${pull?.number} waits for review${followed}.`;
}

export function proposedSentence({ proposal: { pull } }: LoopFacts): string {
  return `It passed the gate. Its pull request #${pull?.number} was open when last seen, and is no longer followed.`;
}

/** For a loop that has passed the gate. `subject` starts the sentence. */
export function unmergedSentence({ proposal: { pull } }: LoopFacts, subject: string): string {
  const standing = pull
    ? `its pull request #${pull.number} was ${pull.state} when last seen`
    : "has no pull request yet";
  return `${subject} passed the gate, and ${standing}.`;
}

/** `subject` starts the sentence. */
export function mergedSentence(
  { id, spec }: RunFacts,
  { name, proposal, gate, passes }: LoopFacts,
  subject: string,
): string {
  const { pull, pushedVerdict, pushedAfterPass } = proposal;
  const merged = gate.seen
    ? `${subject} landed on ${spec.merge.into}, as pull request #${pull?.number}.`
    : `${subject} was merged into ${pull?.base} as pull request #${pull?.number}, and has not been seen on ${spec.merge.into}.`;
  return [
    merged,
    !pushedVerdict && "A person merged its draft, which had not passed the gate.",
    passes.slice(pushedAfterPass).some(({ outcome }) => outcome === "accepted") &&
      `The loop's later work was not part of that merge, and is on ${loopBranch(id, name)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Adds the round of feedback to the detail of a loop that is working again. */
export function withRound({ spec }: RunFacts, loop: LoopFacts, step: Step, detail: string): string {
  const { proposal } = loop;
  if (!openRound(proposal) || !proposal.pull || step.kind === "done" || step.kind === "stopped") return detail;
  return `${detail} This is round ${proposal.rounds.length} of ${roundsAllowed(spec, loop)} on #${proposal.pull.number}.`;
}

export function refusalWarnings({ proposal }: LoopFacts): string[] {
  const { work, answers, progress } = proposal.refusals;
  // If the forge refuses a loop's offer, the loop stops, and the stop's message gives the refusal.
  const stopsLoop = proposal.offer !== undefined && !isOfferShown(proposal);
  return [
    work && !stopsLoop && `Its pull request could not be written. ${work}`,
    answers && `The comment on its pull request could not be written. ${answers}`,
    progress && `The comment on its issue could not be written. ${progress}`,
  ].flatMap((warning) => warning || []);
}

export function unansweredSentence({ name, proposal }: LoopFacts): string {
  return `${name} has used its ${plural(proposal.rounds.length, "round")}, and its pull request #${proposal.pull?.number} has feedback that is still unanswered.`;
}

/** A loop that is done, or waits for review, needs a person only on the forge. */
export function pullAttention(loop: LoopFacts, step: Step): Attention[] {
  if (step.kind !== "done" || step.reason !== "proposed" || !step.unanswered) return [];
  const message = `${unansweredSentence(loop)}\nResuming the loop allows one more round of answers.`;
  return [{ kind: "feedback", loop: loop.name, message, commands: [`loopyard resume ${loop.name}`] }];
}
