import { InputError } from "../../errors.ts";
import type { RunEvent } from "../facts/events.ts";
import { isRejected, type LoopFacts } from "../facts/loop.ts";
import { outracedBy } from "../facts/race.ts";
import { isCommitSeen } from "./pick.ts";

/**
 * A person withdraws their rejection. Throws an InputError if it is too late, or if the rejected commit is not `seen`.
 */
export function takeBackEvent(loop: LoopFacts, seen?: string): RunEvent {
  const { name, head, person } = loop;
  const refusal = (why: string): InputError => new InputError(`${why} Nothing was taken back.`);
  if (!head || !person.rejected) throw refusal(`${name} has no rejection.`);
  if (outracedBy(loop)) throw refusal(`${name} lost its race to ${outracedBy(loop)}.`);
  const latest = head.commit.slice(0, 10);
  if (!isRejected(loop)) throw refusal(`${name} has answered the rejection with a new commit, ${latest}.`);
  if (!isCommitSeen(head.commit, seen)) throw refusal(`The rejection is of ${latest}, not of ${seen}.`);
  return { type: "rejection-withdrawn", loop: name };
}
