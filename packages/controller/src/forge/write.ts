// Carrying out one write to the forge. Each looks for what an earlier try left, so a kill at any point does no harm.
import {
  type ForgeWrite,
  isBehindBranch,
  type LoopFacts,
  loopBranch,
  loopSpendUsd,
  mainOf,
  type RunEvent,
  type Shown,
  type Step,
  stackOf,
} from "@loopyard/core";
import {
  ensureComment,
  ensurePull,
  ForgeError,
  type Pull,
  type PullChange,
  section,
  withSection,
} from "@loopyard/forge";
import { pushBranch } from "@loopyard/git";
import { changesOf } from "../runs/changes.ts";
import { answersComment, progressComment } from "./comments.ts";
import { description, statusOf, titleOf } from "./description.ts";
import { checkIssue, notePushed, pullFacts, refresh } from "./look.ts";
import type { Visit } from "./visit.ts";

export async function carryOut(visit: Visit, loop: LoopFacts, write: ForgeWrite): Promise<void> {
  switch (write.kind) {
    case "push":
      return push(visit, loop, write.shown);
    case "status":
      await visit.forge.setStatus(write.shown.commit, statusOf(write.shown));
      return visit.run.note({ type: "forge-written", loop: loop.name, written: { status: write.shown.key } });
    case "describe":
      return describe(visit, loop, write.shown);
    case "retarget":
      return retarget(visit, loop, write.base);
    case "comment":
      return comment(visit, loop, write);
  }
}

/** What to record of a write that is not tried again. */
export function refusalOf({ name: loop }: LoopFacts, write: ForgeWrite, message: string): RunEvent {
  return write.kind === "comment"
    ? { type: "comment-written", loop, comment: write.comment, key: write.key, refusal: message }
    : { type: "work-refused", loop, message };
}

async function push(visit: Visit, loop: LoopFacts, { commit, key, offer }: Shown): Promise<void> {
  const { run, forge } = visit;
  const { name, proposal } = loop;
  const branch = loopBranch(run.id, name);
  if (offer) await checkIssue(visit, loop);
  const remote = (await refresh(visit, [loop]))(loop);
  const write = run.decide().writes.find((each) => each.loop === loop)?.write;
  if (write?.kind !== "push" || write.shown.key !== key || run.facts.trouble) return;

  const { pull, head, shared, regated } = proposal;
  if (pull && !remote)
    return run.note({
      type: "pull-closed",
      loop: name,
      pull: { ...pull, state: "closed" },
      message: `The branch of its pull request #${pull.number} was deleted.`,
    });
  if (isBehindBranch(proposal)) return run.note({ type: "offer-overtaken", loop: name, by: "person" });
  if (offer?.main && offer.main !== mainOf(run.facts) && !regated)
    return run.note({ type: "offer-overtaken", loop: name, by: "main" });
  const repo = await run.repo();
  if (remote && (remote !== head || (shared && !(await repo.isAncestor(remote, commit)))))
    throw new ForgeError(
      "refused",
      `The branch ${branch} on the forge has commits that the loop lacks, and Loopyard does not overwrite them. Rename or delete that branch.`,
    );

  // Another installation may once have had a run of this name, and its merged pull request is not this loop's.
  const earlier = pull || proposal.sending ? undefined : await forge.findPull(branch, run.facts.createdAt);
  await run.note({
    type: "push-begun",
    loop: name,
    commit,
    former: earlier?.state === "open" ? undefined : earlier?.number,
  });
  if (remote !== commit) await visit.git((url) => pushBranch(repo, url, branch, commit, remote));
  await notePushed(run, loop, commit);
}

/**
 * Keeps what a person has set: the title, text around Loopyard's part of the description, the base and the draft mark.
 */
async function describe(visit: Visit, loop: LoopFacts, shown: Shown): Promise<void> {
  const { run, forge } = visit;
  const { name, proposal } = loop;
  const { facts } = run;
  const evidence = {
    changes: await changesOf(run, name),
    notes: await run.files.read(name, "notes.md"),
    spendUsd: loopSpendUsd(run.spend, name),
  };
  const body = section(description(facts, loop, shown, evidence));
  const chosen = { base: stackOf(facts, loop).base, draft: shown.stop !== undefined };
  const wanted = { branch: loopBranch(run.id, name), title: titleOf(loop), body, ...chosen };
  const found = proposal.pull
    ? await forge.getPull(proposal.pull.number)
    : await ensurePull(forge, wanted, { since: facts.createdAt, former: proposal.former });
  const pull = await update(visit, found, {
    body: withSection(found.body, body),
    ...(chosen.base !== proposal.written.base && { base: chosen.base }),
    ...(chosen.draft !== proposal.written.draft && { draft: chosen.draft }),
  });
  await noteWritten(visit, loop, pull, { written: { ...chosen, description: shown.key }, offer: shown.offer?.verdict });
}

async function retarget(visit: Visit, loop: LoopFacts, base: string): Promise<void> {
  const pull = await update(visit, await visit.forge.getPull(loop.proposal.pull?.number ?? 0), { base });
  await noteWritten(visit, loop, pull, { written: { base } });
}

async function update({ forge }: Visit, pull: Pull, wanted: PullChange): Promise<Pull> {
  const changes = Object.entries(wanted).filter(([field, value]) => pull[field as keyof PullChange] !== value);
  return pull.state === "open" && changes.length > 0
    ? forge.updatePull(pull.number, Object.fromEntries(changes))
    : pull;
}

/**
 * If the pull request was closed or merged, `refresh` records that, after reading the branches and pull requests that
 * are affected.
 */
async function noteWritten(
  visit: Visit,
  loop: LoopFacts,
  pull: Pull,
  what: Pick<Extract<RunEvent, { type: "forge-written" }>, "written" | "offer">,
): Promise<void> {
  await visit.run.note({
    type: "forge-written",
    loop: loop.name,
    ...what,
    pull: { ...pullFacts(pull), state: "open" },
  });
  if (pull.state !== "open") await refresh(visit, [loop]);
}

async function comment(
  { run, forge }: Visit,
  loop: LoopFacts,
  { comment, key }: Extract<ForgeWrite, { kind: "comment" }>,
): Promise<void> {
  const { name, issue, proposal } = loop;
  const step = run.decide().steps.get(name) as Step;
  const wasPosted = proposal.posted.includes(comment);
  let labelling: string | undefined;
  if (comment === "progress" && issue) {
    // A label that was put on again while the loop was at work asks for no second loop.
    const hasEnded = step.kind === "done" || (step.kind === "stopped" && step.reason !== "closed");
    if (hasEnded && !proposal.labellingIsFinal)
      labelling = (await forge.labelling(issue.number, issue.label))?.id ?? issue.labelling;
    const body = progressComment(run.facts, loop, step, {
      labelling: labelling ?? issue.labelling,
      spendUsd: loopSpendUsd(run.spend, name),
    });
    // Once a later run has taken the issue again, the comment belongs to that run.
    await ensureComment(forge, issue.number, {
      key: comment,
      body,
      wasPosted,
      owner: `${run.id}/${run.facts.createdAt}`,
    });
  } else if (proposal.pull) {
    await ensureComment(forge, proposal.pull.number, {
      key: comment,
      body: answersComment(loop, step),
      wasPosted,
    });
  }
  await run.note({ type: "comment-written", loop: name, comment, key, labelling });
}
