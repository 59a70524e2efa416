// What a person can do to a run's loops. With no name, an action is for all of them.

import {
  type ApproveRequest,
  awaitedApproval,
  awaitedPick,
  entriesOf,
  InputError,
  isCommitSeen,
  keepOthersPaused,
  type LoopFacts,
  MissingError,
  pauseEvent,
  pickEvent,
  plural,
  type RejectRequest,
  type RunEvent,
  rejectionText,
  runCommand,
  type Secrets,
  steererOf,
  takeBackEvent,
  unfinishedSentence,
} from "@loopyard/core";
import { mergeSecrets } from "@loopyard/gateway";
import type { Context } from "../context.ts";
import { filesDecidedOn } from "./memory.ts";
import type { Run } from "./run.ts";

const STOP_TIMEOUT_MS = 30_000;

function refuseCleaned({ id, facts }: Run): void {
  if (facts.cleaned) throw new InputError(`${id} has been cleaned. \`${runCommand(facts)}\` starts a new run.`);
}

/**
 * The name of a split plan's loop also means its parts. A race's name means its entries, and the name of a loop with
 * `plan.issues` means the loops of its issues.
 */
export function loopsNamed(run: Run, name: string | undefined): LoopFacts[] {
  refuseCleaned(run);
  if (name === undefined) return [...run.facts.loops.values()];
  const entries = run.facts.loops.has(name)
    ? []
    : [...run.facts.loops.values()].filter(({ spec }) => spec.race === name || spec.name === name);
  if (entries.length > 0) return entries;
  const loop = run.loop(name);
  return loop.role.kind === "parent" ? [loop, ...loop.waitsFor.map((part) => run.loop(part))] : [loop];
}

export function namesOf(loops: LoopFacts[]): string {
  return loops.length > 4 ? plural(loops.length, "loop") : loops.map(({ name }) => name).join(", ");
}

/** A loop that stopped only because a loop that it waits for stopped may yet go on, so it has not ended. */
function unended(run: Run, name: string | undefined): LoopFacts[] {
  const { steps } = run.decide();
  return loopsNamed(run, name).filter((loop) => {
    const step = steps.get(loop.name);
    return step?.kind !== "done" && (step?.kind !== "stopped" || (step.reason === "dependency" && name !== undefined));
  });
}

export function pause(run: Run, name?: string): Promise<string> {
  return run.exclusive(async () => {
    const loops = unended(run, name);
    if (loops.length === 0) return `${name ?? run.id} has ended, so there is nothing to pause.`;
    await run.record(pauseEvent(run.facts, loops));
    const inHand = loops.some(({ attempt }) => attempt?.work.kind === "pass");
    return `Paused ${namesOf(loops)}.${inHand ? " A running pass finishes first; `kill` ends it at once." : ""}`;
  });
}

export async function kill(run: Run, name?: string): Promise<string> {
  for (const { attempt } of unended(run, name)) if (attempt) run.cancelling.set(attempt.token, "killed");
  const loops = await run.exclusive(async () => {
    const open = unended(run, name);
    const halt = { reason: "killed" as const, message: "It was killed." };
    if (open.length > 0) await run.record({ type: "halted", loops: open.map((loop) => loop.name), halt });
    return open;
  });
  if (loops.length === 0) return `${name ?? run.id} has ended, so there is nothing to kill.`;
  const ended = await run.until(() => loops.every((loop) => !loop.attempt && !loop.unmirrored), STOP_TIMEOUT_MS);
  const going = loops.filter(({ attempt }) => attempt);
  if (going.length > 0)
    throw new MissingError(
      `The request to kill is stored, but the work on ${namesOf(going)} has not ended. See the controller's log.`,
    );
  if (!ended) return `Killed ${namesOf(loops)}. The work is kept, but has not been copied to your repository yet.`;
  const unfinished = loops.flatMap((loop) => unfinishedSentence(run.id, loop) || []);
  return [`Killed ${namesOf(loops)}. The work is kept.`, ...unfinished].join("\n");
}

export async function steer(run: Run, name: string, text: string): Promise<string> {
  // The parts of a split plan get their parent's steer, but a race has no parent loop, so each entry is steered.
  const loops = loopsNamed(run, name).filter((loop) => loop.name === name || loop.spec.race === name || loop.issue);
  for (const loop of loops) await run.note({ type: "steered", loop: loop.name, text: text.trim() });
  if (text.trim()) return `Every pass of ${name} gets this steer from now on, until you replace or clear it.`;
  const parent = loops[0] && steererOf(run.facts, loops[0]);
  return parent
    ? `${name} has no steer of its own now, and gets the steer of ${parent.name}.`
    : `${name} has no steer now.`;
}

interface Answer {
  event: Extract<RunEvent, { type: "approved" | "rejected" | "picked" }>;
  /** The loops that the answer lets go on. */
  loops: LoopFacts[];
  /** Called once the event is recorded, since the event may lift a pause. */
  reply(): string;
}

/** Records what a person said of a loop's commit, and returns the reply. `answerTo` throws if no answer is due. */
function answer(
  context: Context,
  run: Run,
  name: string,
  secrets: Secrets,
  answerTo: (loop: LoopFacts) => Answer,
): Promise<string> {
  return run.exclusive(async () => {
    refuseCleaned(run);
    const { event, loops, reply } = answerTo(run.loop(name));
    await run.record({ ...event, files: await filesDecidedOn(context, run, name) });
    return reply() + (await goOn(context, run, loops, secrets));
  });
}

function pausedNote({ person }: LoopFacts): string {
  return person.paused ? " It is paused, and goes on once it is resumed." : "";
}

export function approve(context: Context, run: Run, name: string, request: ApproveRequest): Promise<string> {
  return answer(context, run, name, request.secrets, (loop) => {
    const commit = awaitedCommit(run, name, request.commit, "approved");
    return {
      event: { type: "approved", loop: name, commit },
      loops: loopsNamed(run, name),
      reply: () => `Approved ${commit.slice(0, 10)} of ${name}.${pausedNote(loop)}`,
    };
  });
}

export function reject(context: Context, run: Run, name: string, request: RejectRequest): Promise<string> {
  return answer(context, run, name, request.secrets, (loop) => {
    const commit = awaitedCommit(run, name, request.commit, "rejected");
    return {
      event: { type: "rejected", loop: name, commit, text: rejectionText(request.text, request.comments, commit) },
      loops: loopsNamed(run, name),
      reply: () => `Rejected. The next pass of ${name} is told why.${pausedNote(loop)}`,
    };
  });
}

export function pick(context: Context, run: Run, name: string, request: ApproveRequest): Promise<string> {
  return answer(context, run, name, request.secrets, (loop) => {
    const event = pickEvent(run.facts, run.decide(), loop, request.commit);
    const next = (): string =>
      loop.person.paused ? "It is paused, and goes to the gate once it is resumed." : "It wins if it passes the gate.";
    return {
      event,
      loops: entriesOf(run.facts, loop.spec.race),
      reply: () => `Picked ${event.commit.slice(0, 10)} of ${name}. ${next()}`,
    };
  });
}

export async function takeBack(context: Context, run: Run, name: string, request: ApproveRequest): Promise<string> {
  const { commit, secrets } = request;
  refuseCleaned(run);
  const loop = run.loop(name);
  const { rejected, where } = await run.exclusive(async () => {
    await run.record(takeBackEvent(loop, commit));
    return { rejected: loop.head?.commit, where: await goOn(context, run, [loop], secrets) };
  });
  await run.until(() => !loop.attempt?.cancel, STOP_TIMEOUT_MS);
  const late =
    loop.head?.commit === rejected
      ? ""
      : " The pass after the rejection had already finished, so the loop has a newer commit.";
  return `The rejection of ${rejected?.slice(0, 10)} is taken back.${late}${where}`;
}

/** `seen` is the commit that the person was looking at, if the request names it. */
function awaitedCommit(run: Run, name: string, seen: string | undefined, verb: "approved" | "rejected"): string {
  const step = run.decide().steps.get(run.loop(name).name);
  // A green entry of a race can be sent back as well as picked.
  const toPick = awaitedPick(step);
  if (toPick && verb === "approved")
    throw new InputError(
      `${name} is not waiting for approval. \`loopyard pick ${name}\` picks it as the winner of its race.`,
    );
  const commit = awaitedApproval(step) ?? toPick;
  if (!commit) throw new InputError(`${name} is not waiting for approval.`);
  if (isCommitSeen(commit, seen)) return commit;
  const awaited = toPick ? "a pick" : "approval";
  throw new InputError(`${name} waits for ${awaited} of ${commit.slice(0, 10)}, not of ${seen}. Nothing was ${verb}.`);
}

export async function goOn(context: Context, run: Run, loops: LoopFacts[], secrets: Secrets): Promise<string> {
  const where = keepGoing(context, run, secrets);
  for (const event of keepOthersPaused(run.facts, run.decide(), loops)) await run.record(event);
  await liftSuspension(run);
  return where;
}

/** Detaches the run if no client follows it, so that it goes on. Returns a sentence that says so. */
export function keepGoing({ clients, whileNeeded }: Context, run: Run, secrets: Secrets): string {
  run.secrets = mergeSecrets(run.secrets, secrets);
  if (!whileNeeded || clients.follows(run)) return "";
  clients.detach(run);
  return ` The run goes on in the background; \`${runCommand(run.facts)}\` follows it.`;
}

/** Gives the run back its follower and its secrets, which a controller keeps only in memory. */
export function attach({ clients }: Context, run: Run, sessionId: string, secrets: Secrets): Promise<string> {
  return run.exclusive(async () => {
    run.secrets = mergeSecrets(run.secrets, secrets);
    clients.follow(sessionId, run);
    await liftSuspension(run);
    return `${run.id} goes on.`;
  });
}

async function liftSuspension(run: Run): Promise<void> {
  if (run.facts.suspended) await run.record({ type: "resumed", loops: [], revive: false, raise: {} });
}

/** Ends the running passes, keeping their work. */
export async function suspend(run: Run): Promise<void> {
  for (const { attempt } of run.attempts()) run.cancelling.set(attempt.token, "suspended");
  await run.exclusive(async () => {
    if (!run.facts.suspended && run.decide().state !== "finished") await run.record({ type: "suspended" });
  });
  await run.until(() => run.decide().state !== "running", STOP_TIMEOUT_MS);
}
