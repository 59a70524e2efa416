// The user's repository, as a run reads it and writes to it.
import { join } from "node:path";
import { isOffBranch, loopBranch, messageOf, passRef, type RunSpec, resultBranch } from "@loopyard/core";
import { mirrorRefs, publish, type Repo, takeIn } from "@loopyard/git";
import pRetry from "p-retry";
import type { Context } from "../context.ts";
import type { Run } from "./run.ts";

const queuedReads = new WeakMap<Run, Promise<void>>();

export function pushedSourceDir(home: string, id: string): string {
  return join(home, "sources", `${id}.git`);
}

export function locationOf(home: string, { source }: RunSpec): string {
  if (source.kind === "pushed") return pushedSourceDir(home, source.id);
  return source.kind === "local" ? source.path : source.url;
}

/** Fetches the branch, and `merge.into` if that is another and exists. */
export async function fetchBranches(
  home: string,
  repo: Repo,
  spec: RunSpec,
  landed?: string,
): Promise<{ branch?: string; into?: string }> {
  const location = locationOf(home, spec);
  const branch = await takeIn(repo, location, spec.branch, "refs/upstream/branch", landed);
  if (spec.merge.into === spec.branch) return { branch };
  return { branch, into: await takeIn(repo, location, spec.merge.into, "refs/upstream/into", landed) };
}

/** Records a person's new commits. A repository that is out of reach holds nothing up: publishing says so. */
export function refreshUpstream(context: Context, run: Run): Promise<void> {
  // A read that has not begun serves all who ask before it does.
  const read =
    queuedReads.get(run) ??
    run.atSource(async () => {
      queuedReads.delete(run);
      await readUpstream(context, run);
    });
  queuedReads.set(run, read);
  return read;
}

/** Gives the reason if the user's commits could not be taken in. */
async function readUpstream({ home, log }: Context, run: Run): Promise<string | undefined> {
  const repo = await run.repo();
  const fetched = await fetchBranches(home, repo, run.facts.spec, run.facts.tip).catch((error: unknown) => {
    log.warn({ run: run.id, error: messageOf(error) }, "could not read the user's branch");
    return messageOf(error);
  });
  if (typeof fetched === "string") return fetched;
  await run.exclusive(async () => {
    const { tip, upstream } = run.facts;
    const heads: string[] = [];
    for (const head of new Set([fetched.into, fetched.branch])) {
      if (head && head !== tip && !(await repo.isAncestor(head, tip))) heads.push(head);
    }
    if (heads.join() !== upstream.join()) await run.record({ type: "upstream-moved", heads });
  });
  return undefined;
}

/** Moves the result branch to the tip, by compare-and-swap, and offers the tip to the user's repository. */
export function publishTip(context: Context, run: Run): Promise<void> {
  return run.atSource(async () => {
    const { tip: commit, spec } = run.facts;
    const repo = await run.repo();
    const fallbackBranch = resultBranch(run.id);
    const ref = `refs/heads/${fallbackBranch}`;
    await repo.updateRefs([{ ref, to: commit, from: (await repo.resolve(ref)) ?? null }]);

    const offer = { commit, branch: spec.merge.into, fallbackBranch };
    const result = await pRetry(() => publish(repo, locationOf(context.home, spec), offer), { retries: 2 }).catch(
      (error: unknown) => ({
        kind: "waiting" as const,
        why: `What has landed could not be published: ${messageOf(error)}`,
        command: `loopyard pull ${run.id}`,
      }),
    );
    if (result.kind === "diverged") {
      const failure = await readUpstream(context, run);
      if (failure) result.why += ` They could not be taken in. ${failure}`;
    }
    await run.note({ type: "published", publication: { commit, ...result } });
  });
}

/** Notices that the user has taken a result which was waiting for them. */
export function recheckPublished({ home }: Context, run: Run): Promise<void> {
  return run.atSource(async () => {
    const { tip, spec, publication, cleaned } = run.facts;
    if (cleaned || spec.source.kind !== "local" || publication?.commit !== tip || publication.kind === "published")
      return;
    const repo = await run.repo();
    const fetched = await fetchBranches(home, repo, spec, tip).catch(() => undefined);
    const target = spec.merge.into === spec.branch ? fetched?.branch : fetched?.into;
    if (target && (await repo.isAncestor(tip, target))) {
      await run.note({ type: "published", publication: { commit: tip, kind: "published" } });
    }
  });
}

/** Copies loops' branches, and the commits that are on none, to a local repository. */
export function mirrorLoops({ log }: Context, run: Run, names: string[]): Promise<void> {
  return run.atSource(async () => {
    const { source } = run.facts.spec;
    const loops = names.map((name) => run.loop(name));
    const event = {
      type: "mirrored" as const,
      loops: loops.map(({ name, generation }) => ({ name, ticket: generation })),
    };
    if (source.kind === "local") {
      const refs = loops.flatMap(({ name, head, passes }) => [
        ...(head ? [`refs/heads/${loopBranch(run.id, name)}`] : []),
        ...passes.filter(isOffBranch).map(({ number }) => passRef(run.id, name, number)),
      ]);
      // The yard repo still has them all, and `pull` fetches them from there.
      await mirrorRefs(await run.repo(), source.path, refs).catch((error: unknown) => {
        log.warn({ run: run.id, error: messageOf(error) }, "could not copy refs to the user's repository");
      });
    }
    await run.note(event);
  });
}
