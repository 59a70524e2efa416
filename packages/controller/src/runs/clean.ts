import {
  hasWork,
  InputError,
  isOffBranch,
  isPublished,
  loopBranch,
  messageOf,
  passRef,
  plural,
  resultBranch,
} from "@loopyard/core";
import { deleteSourceRefs, removeTree } from "@loopyard/git";
import type { Context } from "../context.ts";
import { blobsOf } from "./blobs.ts";
import type { Run } from "./run.ts";
import { recheckPublished } from "./source.ts";

/** Frees the disk of finished runs. Their facts stay, and so does whatever has not reached the user's branch. */
export function clean(context: Context, { runId, caches }: { runId?: string; caches?: boolean }): Promise<string> {
  return context.runs.exclusive(async () => {
    const { runs, blobs, roster, state } = context;
    const candidates = (runId === undefined ? runs.all() : [runs.get(runId)]).filter((run) => !run.facts.cleaned);
    const cleaned: Run[] = [];
    const lines: string[] = [];
    for (const run of candidates) {
      await recheckPublished(context, run);
      const obstacle = await markCleaned(run, runId !== undefined);
      if (obstacle && runId !== undefined) throw new InputError(obstacle);
      if (obstacle) lines.push(obstacle);
      else cleaned.push(run);
    }
    for (const run of cleaned) lines.push(...(await cleanSource(run)));
    // Runs that were cleaned before are swept again, in case that was cut short.
    const gone = runs.all().filter((run) => run.facts.cleaned);
    for (const run of gone) await removeTree(runs.dirOf(run.id));

    const specs = [
      ...runs
        .all()
        .filter((run) => !run.facts.cleaned)
        .map((run) => run.facts),
      ...(await state.schedules.list()),
    ];
    const inUse = new Set(specs.flatMap(({ spec }) => [...blobsOf(spec)]));
    for (const run of cleaned) for (const id of blobsOf(run.facts.spec)) if (!inUse.has(id)) await blobs.remove(id);
    if (!(await roster.untilForgotten(gone.map(({ id }) => id)))) lines.push("A worker has yet to remove its files.");
    if (caches) lines.push(await emptyCaches(context));

    const names = cleaned.map(({ id }) => id).join(", ");
    return [
      cleaned.length > 0
        ? `Cleaned ${plural(cleaned.length, "run")}: ${names}.`
        : caches
          ? "No run to clean."
          : "Nothing to clean.",
      ...lines,
    ].join("\n");
  });
}

async function emptyCaches({ roster }: Context): Promise<string> {
  const { emptied, late } = await roster.haveCachesEmptied();
  if (late > 0) return `${plural(late, "worker has", "workers have")} not emptied the caches. See the workers' logs.`;
  return emptied > 0 ? `Emptied the caches of ${plural(emptied, "worker")}.` : "No worker is up to empty its caches.";
}

/** Marks the run, or says why it has to stay. */
function markCleaned(run: Run, named: boolean): Promise<string | undefined> {
  return run.exclusive(async () => {
    if (run.decide().state !== "finished")
      return `Kept ${run.id}, which has not finished. \`loopyard kill --all --run ${run.id}\` ends it.`;
    if (!named && run.facts.spec.source.kind !== "local" && !isPublished(run.facts)) {
      return `Kept ${run.id}, whose result you have not pulled. \`loopyard clean --run ${run.id}\` removes it even so.`;
    }
    await run.record({ type: "cleaned" });
    return undefined;
  });
}

async function cleanSource({ id, facts }: Run): Promise<string[]> {
  const { source } = facts.spec;
  if (source.kind !== "local") return [];
  const published = isPublished(facts);
  const loops = [...facts.loops.values()];
  const kept = loops.filter((loop) => hasWork(loop) && !(loop.gate.inResult && published));
  const refs = [
    ...(published ? [`refs/heads/${resultBranch(id)}`] : []),
    ...loops.filter((loop) => !kept.includes(loop)).map(({ name }) => `refs/heads/${loopBranch(id, name)}`),
    ...loops.flatMap(({ name, passes }) => passes.filter(isOffBranch).map(({ number }) => passRef(id, name, number))),
  ];
  const lines = kept.map(
    ({ name }) => `Kept the branch ${loopBranch(id, name)}, whose work is not on ${facts.spec.merge.into}.`,
  );
  await deleteSourceRefs(source.path, refs).catch((error: unknown) =>
    lines.push(`The refs of ${id} were left: ${messageOf(error)}`),
  );
  return lines;
}
