// Writing a run's result, and its loops' refs, to the user's repository.
import { isOffBranch, loopBranch, messageOf, type Publication, passRef, resultBranch } from "@loopyard/core";
import { failedWith, mirrorRefs, publish, sourceRefs } from "@loopyard/git";
import pRetry from "p-retry";
import type { Context } from "../context.ts";
import { headsHolding } from "./history.ts";
import type { Run } from "./run.ts";
import { lastSeenHeads, locationOf, lookAtBranches, type Reading, readUpstream } from "./source.ts";
import { sourceName } from "./source-name.ts";

/** Moves the result branch to the tip, and offers the tip to the user's repository. */
export function publishTip(context: Context, run: Run): Promise<void> {
  return run.source.add(async (signal) => {
    // A read that was ahead in the queue may have found a rewrite.
    if (!run.decide().publish) return;
    const { tip: commit } = run.facts;
    const repo = await run.repo();
    await repo.updateRefs([{ ref: `refs/heads/${resultBranch(run.id)}`, to: commit }]);
    const publication = await offer(context, run, commit, signal).catch((error: unknown) =>
      signal.aborted ? undefined : failure(run, commit, error),
    );
    if (publication) await recordPublication(run, publication);
  });
}

/** Returns undefined if the commit is no longer the run's result. */
async function offer(
  context: Context,
  run: Run,
  commit: string,
  signal: AbortSignal,
): Promise<Publication | undefined> {
  const { spec } = run.facts;
  const repo = await run.repo();
  const location = locationOf(context.home, spec);
  const fallbackBranch = resultBranch(run.id);
  const heldBack = async (reading: Reading): Promise<Publication | undefined> => {
    if (reading.kind === "failed") throw reading.error;
    if (reading.kind !== "deleted") return undefined;
    if (spec.source.kind === "local") await mirrorRefs(repo, location, [`refs/heads/${fallbackBranch}`]);
    const { message, commands = [] } = reading.trouble;
    const command = [...commands, resumeCommand(run)].join(" && ");
    return { commit, kind: "waiting", why: message, command, unsent: spec.source.kind !== "local" };
  };

  // The compare-and-swap on `merge.into` would miss a change to `branch`, and a landing that was added and removed
  // unseen.
  const twoBranches = spec.merge.into !== spec.branch;
  if (twoBranches || spec.source.kind === "local") {
    const reading = await readUpstream(context, run, signal);
    if (reading.kind === "failed" ? twoBranches : reading.kind !== "none") return heldBack(reading);
  }

  const { into: lastSeen } = await lastSeenHeads(run);
  const result = await pRetry(
    () => publish(repo, location, { commit, branch: spec.merge.into, fallbackBranch, lastSeen }),
    {
      retries: 2,
      shouldRetry: ({ error }) => !failedWith(error, "timeout") && !signal.aborted,
    },
  );
  if (result.kind === "published" || result.kind === "waiting") return { commit, ...result };
  const reading = await readUpstream(context, run, signal);
  if (result.kind !== "diverged" || reading.kind === "rewritten") return heldBack(reading);
  const unread =
    reading.kind === "failed" ? ` The branch's new commits could not be fetched. ${messageOf(reading.error)}` : "";
  return { commit, ...result, why: result.why + unread };
}

function failure(run: Run, commit: string, error: unknown): Publication {
  const why = `What has landed could not be published to ${sourceName(run.facts.spec)}: ${messageOf(error)}`;
  return { commit, kind: "waiting", why, command: `loopyard pull ${run.id}`, unsent: true };
}

function resumeCommand(run: Run): string {
  return `loopyard resume --all --run ${run.id}`;
}

async function recordPublication(run: Run, publication: Publication): Promise<void> {
  const seen = publication.kind === "published" && run.facts.spec.source.kind !== "pushed";
  const branches = seen ? await headsHolding(await run.repo(), run.facts, publication.commit) : undefined;
  await run.note({ type: "published", publication, branches });
}

/**
 * For an unpublished result in a local repository: detects that the user has merged it, or has rewritten the branch so
 * that it must not be merged as it is.
 */
export async function recheckPublished(context: Context, run: Run): Promise<void> {
  if (run.facts.spec.source.kind !== "local") return;
  await run.source.add(async () => {
    const { tip: commit, publication, cleaned } = run.facts;
    if (cleaned || publication?.commit !== commit || publication.kind === "published") return;
    const found = await lookAtBranches(context, run).catch(() => undefined);
    if (found?.now.into && (await (await run.repo()).isAncestor(commit, found.now.into))) {
      await recordPublication(run, { commit, kind: "published" });
    } else if (found?.change.kind === "rewritten" && publication.command !== resumeCommand(run)) {
      const why = `${found.change.branch} has been rewritten, so the run's result has to be rebuilt on the new history.`;
      await recordPublication(run, { commit, kind: "waiting", why, command: resumeCommand(run) });
    }
  });
}

/** Records that the user's own branch has the commit. */
export function recordPull({ home }: Context, run: Run, commit: string): Promise<void> {
  return run.source.add(async () => {
    const { spec, cleaned } = run.facts;
    if (cleaned || spec.source.kind !== "pushed") return run.note({ type: "pulled", commit });
    await lastSeenHeads(run);
    const repo = await run.repo();
    const ref = `refs/heads/${spec.merge.into}`;
    const copy = (await sourceRefs(locationOf(home, spec), ref)).get(ref);
    // The server's copy may lag behind the pull, which must not look like a rewrite.
    const onCopy = copy && (await repo.isAncestor(commit, copy).catch(() => false));
    await run.note({
      type: "pulled",
      commit,
      branches: onCopy ? await headsHolding(repo, run.facts, commit) : undefined,
    });
  });
}

/** Copies loops' branches, and the pass commits that are on no branch, to a local repository. */
export async function mirrorLoops({ log }: Context, run: Run, names: string[]): Promise<void> {
  const { source } = run.facts.spec;
  const loops = names.map((name) => run.loop(name));
  const mirrored = loops.map(({ name, generation }) => ({ name, ticket: generation }));
  if (source.kind === "local") {
    const refs = loops.flatMap(({ name, head, passes }) => [
      ...(head ? [`refs/heads/${loopBranch(run.id, name)}`] : []),
      ...passes.filter(isOffBranch).map(({ number }) => passRef(run.id, name, number)),
    ]);
    // A failure loses nothing. The yard repo has all the refs: `pull` fetches them from there, and `clean` looks for a
    // copy of each before it deletes the yard repo.
    await mirrorRefs(await run.repo(), source.path, refs).catch((error: unknown) => {
      log.warn({ run: run.id, error: messageOf(error) }, "could not copy refs to the user's repository");
    });
  }
  await run.note({ type: "mirrored", loops: mirrored });
}
