import { once } from "node:events";
import { type CleanRequest, type CopiesWanted, InputError, messageOf, plural, resultBranch } from "@loopyard/core";
import { checkedOutIn, deleteSourceRefs, heldBy, removeTree, sourceRefs } from "@loopyard/git";
import type { Context } from "../context.ts";
import { blobsOf } from "./blobs.ts";
import { changesToKeep } from "./changes.ts";
import { copiesWanted, HEADS, nameOf, secureCopies, unfinishedRefs } from "./copies.ts";
import { keepNotes } from "./memory.ts";
import { recheckPublished } from "./publish.ts";
import type { Run } from "./run.ts";

/** A worker that has just started needs a moment to send in the work that a crash left on its disk. */
const HAND_IN_MS = 10_000;

type Outcome = { cleaned: true; lines: string[] } | { cleaned: false; why: string };

function candidates({ runs }: Context, runId: string | undefined): Run[] {
  return (runId === undefined ? runs.current() : [runs.get(runId)]).filter((run) => !run.facts.cleaned);
}

/** The commits of the runs that `clean` would remove, for the client to look for in its repository. */
export function wantedBeforeClean(context: Context, runId: string | undefined): Promise<CopiesWanted[]> {
  return context.runs.exclusive(async () => {
    const wanted: CopiesWanted[] = [];
    for (const run of candidates(context, runId))
      if (run.decide().state === "finished") wanted.push(await copiesWanted(run));
    return wanted;
  });
}

/** Frees the disk of finished runs whose work the user's repository has. Their facts move to the archive. */
export function clean(context: Context, request: CleanRequest): Promise<string> {
  return context.runs.exclusive(async () => {
    const { runs, blobs, roster, state } = context;
    const { runId, caches, force } = request;
    if (force && runId === undefined) throw new InputError("--force loses work, so it needs --run to name the run.");
    const cleaned: Run[] = [];
    const lines: string[] = [];
    const asked = candidates(context, runId);
    for (const run of asked) {
      if (run.facts.spec.forge) run.secrets = { ...request.secrets, ...run.secrets };
      const outcome = await cleanRun(context, run, request);
      if (outcome.cleaned) cleaned.push(run);
      else if (runId !== undefined) throw new InputError(outcome.why);
      lines.push(...(outcome.cleaned ? outcome.lines : [outcome.why]));
    }
    // The folders of runs that were cleaned earlier are removed again, in case that `clean` was interrupted.
    const gone = runs.current().filter((run) => run.facts.cleaned);
    for (const run of gone) await removeTree(runs.dirOf(run.id));

    const specs = [...candidates(context, undefined).map((run) => run.facts), ...(await state.schedules.list())];
    const inUse = new Set(specs.flatMap(({ spec }) => [...blobsOf(spec)]));
    for (const run of cleaned) for (const id of blobsOf(run.facts.spec)) if (!inUse.has(id)) await blobs.remove(id);
    await archive(context, gone);
    const kept = new Set(runs.current().map(({ id }) => id));
    if (!(await roster.untilForgotten(runs.ids().filter((id) => !kept.has(id)))))
      lines.push("A worker has yet to remove its files of the cleaned runs.");
    if (caches) lines.push(await emptyCaches(context));

    const names = cleaned.map(({ id }) => id).join(", ");
    const none = asked.length > 0 ? "No run was cleaned." : caches ? "No run to clean." : "Nothing to clean.";
    return [cleaned.length > 0 ? `Cleaned ${plural(cleaned.length, "run")}: ${names}.` : none, ...lines].join("\n");
  });
}

async function archive({ runs, state, log }: Context, cleaned: Run[]): Promise<void> {
  if (cleaned.length === 0) return;
  for (const run of cleaned) await runs.moveToArchive(run);
  // A hosted Redis may refuse to compact, and then rewrites its append-only file when it sees fit.
  await state.archive
    .compact()
    .catch((error: unknown) => log.warn({ error: messageOf(error) }, "Redis did not rewrite its append-only file"));
}

async function emptyCaches({ roster }: Context): Promise<string> {
  const { emptied, late } = await roster.haveCachesEmptied();
  if (late > 0) return `${plural(late, "worker has", "workers have")} not emptied the caches. See the workers' logs.`;
  return emptied > 0 ? `Emptied the caches of ${plural(emptied, "worker")}.` : "No worker is up to empty its caches.";
}

/** Marks the run as cleaned and deletes its refs in the user's repository, or says why it has to stay. */
async function cleanRun(context: Context, run: Run, { force, copied }: CleanRequest): Promise<Outcome> {
  const { id } = run;
  const keep = (why: string): Outcome => ({
    cleaned: false,
    why: `Kept ${id}: ${why}\n\`loopyard clean --run ${id} --force\` deletes the run and that work for good.`,
  });
  if (run.decide().state !== "finished")
    return { cleaned: false, why: `Kept ${id}, which has not finished. \`loopyard kill --all --run ${id}\` ends it.` };
  const unreported = force ? undefined : await unreportedWork(context, run);
  if (unreported) return keep(unreported);

  await recheckPublished(context, run);
  const looked = workState(run);
  const copies = await secureCopies(context, run, new Set(copied));
  if (copies.kind === "missing" && !force) return keep(copies.why);
  const changes = await changesToKeep(context, run);
  const marked = await run.exclusive(async () => {
    if (run.decide().state !== "finished" || workState(run) !== looked) return false;
    await keepNotes(context, run);
    await run.record({ type: "cleaned", changes });
    return true;
  });
  if (!marked) return { cleaned: false, why: `Kept ${id}, which changed while it was being checked. Clean again.` };

  const { source } = run.facts.spec;
  const lines =
    copies.kind === "seen"
      ? copies.restored.map((ref) => `Copied ${nameOf(ref)} to your repository, which lacked its work.`)
      : [];
  if (copies.kind === "missing") lines.push(`Deleted work of ${id} that was not seen in your repository.`);
  if (source.kind !== "local") return { cleaned: true, lines };
  if (copies.kind === "seen-elsewhere")
    return { cleaned: true, lines: [`No ref of ${id} was deleted, since ${source.path} could not be used.`] };
  const kept = await deleteRefs(run, source.path).catch((error: unknown) => [
    `No ref of ${id} was deleted from your repository: ${messageOf(error)}`,
  ]);
  return { cleaned: true, lines: [...lines, ...kept] };
}

/** Changes whenever the run gains a commit, as when a worker sends a commit late. */
function workState({ facts }: Run): string {
  const loops = [...facts.loops.values()].map(({ head, passes }) => [head?.commit, passes.map(({ commit }) => commit)]);
  return JSON.stringify([facts.tip, loops]);
}

/** Says which worker may still have, on its own disk only, the last work of a loop that has not landed. */
async function unreportedWork({ roster, state }: Context, run: Run): Promise<string | undefined> {
  const lost = (): { loop: string; number: number; token: string }[] =>
    [...run.facts.loops.values()].flatMap(({ name, passes, gate }) =>
      passes
        .slice(passes.findLastIndex(({ outcome }) => outcome === "accepted") + 1)
        .filter(({ ending, commit }) => !gate.inResult && ending.kind === "lost" && !commit)
        .map(({ number, token }) => ({ loop: name, number, token })),
    );
  if (lost().length === 0) return undefined;
  const attempts = (await state.journal.read(run.id)).flatMap((event) =>
    event.type === "attempt-started" ? event.attempt : [],
  );
  const workerOf = (token: string): string | undefined => attempts.find((each) => each.token === token)?.worker;
  const hasHandedIn = (worker: string | undefined): boolean =>
    roster
      .live()
      .some(
        ({ id, attempts, unreported }) =>
          id === worker && ![...attempts.map(({ runId }) => runId), ...(unreported ?? [])].includes(run.id),
      );

  const signal = AbortSignal.timeout(HAND_IN_MS);
  for (;;) {
    const pass = lost().find(({ token }) => !hasHandedIn(workerOf(token)));
    if (!pass) return undefined;
    if (signal.aborted)
      return `pass ${pass.number} of ${pass.loop} was cut short, and ${workerOf(pass.token)} has not sent that pass's work to the controller. Start that worker, and clean again.`;
    await once(roster, "beat", { signal }).catch(() => {});
  }
}

/**
 * Deletes the run's branches that are merged into the target branch, and the refs of its rejected passes. Returns a
 * line for each ref that stays.
 */
async function deleteRefs({ id, facts }: Run, path: string): Promise<string[]> {
  const { into } = facts.spec.merge;
  const refs = [...(await sourceRefs(path, "refs/"))];
  const branches = refs.filter(
    ([ref]) => ref.startsWith(`${HEADS}loopyard/${id}/`) || ref === HEADS + resultBranch(id),
  );
  const merged = await heldBy(
    path,
    [HEADS + into],
    branches.map(([, commit]) => commit),
  );
  const loops = [...facts.loops.values()];
  const unfinished = new Set(loops.flatMap((loop) => unfinishedRefs(id, loop)));
  const passes = refs.map(([ref]) => ref).filter((ref) => ref.startsWith(`refs/loopyard/${id}/`));
  const left = await deleteSourceRefs(path, [
    ...branches.flatMap(([ref, commit]) => (merged.has(commit) ? ref : [])),
    ...passes.filter((ref) => !unfinished.has(ref)),
  ]);

  const lines = branches.flatMap(([ref, commit]) =>
    merged.has(commit) ? [] : `Kept ${nameOf(ref)}, which has commits that are not on ${into}.`,
  );
  for (const ref of left) {
    const checkout = await checkedOutIn(path, ref);
    lines.push(
      `Kept ${nameOf(ref)}, which ${checkout ? `is checked out in ${checkout}` : "has commits that no other branch has"}.`,
    );
  }
  return [
    ...lines,
    ...passes.flatMap((ref) => (unfinished.has(ref) ? `Kept ${ref}, the work of an unfinished pass.` : [])),
  ];
}
