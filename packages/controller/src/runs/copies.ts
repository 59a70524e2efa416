// The work that must survive when a run is cleaned, and whether the user's repository has that work at this moment.

import {
  type CopiesWanted,
  hasWork,
  type LoopFacts,
  loopBranch,
  messageOf,
  oneLine,
  passRef,
  resultBranch,
  unfinishedPasses,
} from "@loopyard/core";
import {
  addedLfs,
  checkedOutIn,
  fetchTips,
  heldBy,
  mirrorRefs,
  restoreLfs,
  shellLine,
  sourceRefs,
} from "@loopyard/git";
import type { Context } from "../context.ts";
import { onForge } from "../forge/access.ts";
import type { Run } from "./run.ts";
import { lookAtBranches } from "./source.ts";
import { sourceName } from "./source-name.ts";

export const HEADS = "refs/heads/";

interface Work {
  ref: string;
  commit: string;
}

export type Copies =
  /** `restored`: the refs that had to be copied now. */
  | { kind: "seen"; restored: string[] }
  /** The work was seen on the remote or in the repository where `clean` was run, and not at the run's local path. */
  | { kind: "seen-elsewhere" }
  | { kind: "missing"; why: string };

/** The refs of the passes that a loop which has not landed would go on from: cut short, or with conflicts left. */
export function unfinishedRefs(runId: string, loop: LoopFacts): string[] {
  if (loop.gate.inResult) return [];
  const resolving = loop.passes.filter(({ commit }) => loop.head?.merging && commit === loop.head.commit);
  return [...unfinishedPasses(loop), ...resolving].map(({ number }) => passRef(runId, loop.name, number));
}

/** Each loop's branch and unfinished passes, and a result that the user has never had. */
async function workOf(run: Run): Promise<Work[]> {
  const { id, loops, unseen, tip } = run.facts;
  const present = await (await run.repo()).listRefs("refs/");
  const refs = [...loops.values()].flatMap((loop) => [
    ...(hasWork(loop) || loop.plan.landings ? [HEADS + loopBranch(id, loop.name)] : []),
    ...unfinishedRefs(id, loop),
  ]);
  const result = HEADS + resultBranch(id);
  if (unseen.length > 0 && present.get(result) === tip) refs.push(result);
  return refs.flatMap((ref) => {
    const commit = present.get(ref);
    return commit ? { ref, commit } : [];
  });
}

/** What a client has to find in its repository, if the controller cannot look there itself. */
export async function copiesWanted(run: Run): Promise<CopiesWanted> {
  const commits = (await workOf(run)).map(({ commit }) => commit);
  return { id: run.id, commits, lfs: await addedLfs(await run.repo(), commits, [run.facts.base]) };
}

/** Looks for all of the run's work, and copies what a local repository lacks. The client has just seen `copied`. */
export function secureCopies(context: Context, run: Run, copied: Set<string>): Promise<Copies> {
  return run.source.add(async (): Promise<Copies> => {
    const { source } = run.facts.spec;
    const work = await workOf(run);
    const rest = work.filter(({ commit }) => !copied.has(commit));
    const pull = `Run \`loopyard pull ${run.id}\` and then \`loopyard clean\`, both in your repository.`;
    try {
      if (source.kind === "local") return await inLocalRepository(context, run, source.path, work);
      const [first] =
        source.kind === "url" ? await onForge(context, run.access, () => notAtUrl(run, source.url, rest)) : rest;
      if (!first) return { kind: "seen-elsewhere" };
      return { kind: "missing", why: `${nameOf(first.ref)} was not seen in your repository. ${pull}` };
    } catch (error) {
      if (rest.length === 0) return { kind: "seen-elsewhere" };
      const what = `its work could not be checked in ${sourceName(run.facts.spec, source)}: ${oneLine(messageOf(error), 300)}`;
      return {
        kind: "missing",
        why: `${what}\n${source.kind === "local" ? "If the repository has moved, move it back. Or: " : ""}${pull}`,
      };
    }
  });
}

export function nameOf(ref: string): string {
  return ref.startsWith(HEADS) ? `the branch ${ref.slice(HEADS.length)}` : ref;
}

async function notAtUrl(run: Run, url: string, work: Work[]): Promise<Work[]> {
  if (work.length === 0) return [];
  const { branch, merge } = run.facts.spec;
  const repo = await run.repo();
  const proposed = [...run.facts.loops.values()].filter(({ proposal }) => proposal.pushed);
  const branches = [merge.into, branch, resultBranch(run.id), ...proposed.map(({ name }) => loopBranch(run.id, name))];
  const tips = await fetchTips(repo, url, branches);
  const commits = work.map(({ commit }) => commit);
  const absent = new Set(await repo.commitsIn(commits, [...tips.values()]));
  return work.filter(({ commit }) => absent.has(commit));
}

async function inLocalRepository(context: Context, run: Run, path: string, all: Work[]): Promise<Copies> {
  const repo = await run.repo();
  const result = HEADS + resultBranch(run.id);
  const absent = async (work: Work[]): Promise<Work[]> => {
    const own = new Set([result, ...work.map(({ ref }) => ref)]);
    // Only lasting refs count. A remote-tracking ref may go at any fetch, and another run's refs go when that run is
    // cleaned.
    const lasting = (ref: string): boolean => own.has(ref) || /^refs\/(tags\/|heads\/(?!loopyard\/))/.test(ref);
    const refs = [...(await sourceRefs(path, "refs/")).keys()].filter(lasting);
    const held = await heldBy(
      path,
      refs,
      work.map(({ commit }) => commit),
    );
    return work.filter(({ commit }) => !held.has(commit));
  };

  let missing = await absent(all);
  if (missing.some(({ ref }) => ref === result) && (await lookAtBranches(context, run)).change.kind === "rewritten") {
    // Merging that result would bring back what the user dropped. The loops' branches have the same work.
    missing = missing.filter(({ ref }) => ref !== result);
  }
  await mirrorRefs(
    repo,
    path,
    missing.map(({ ref }) => ref),
  );
  const [stuck] = missing.length > 0 ? await absent(missing) : [];
  if (stuck) return { kind: "missing", why: await whyStuck(path, stuck.ref) };
  const commits = all.map(({ commit }) => commit);
  await restoreLfs(repo, path, await addedLfs(repo, commits, [run.facts.base]));
  return { kind: "seen", restored: missing.map(({ ref }) => ref) };
}

async function whyStuck(path: string, ref: string): Promise<string> {
  const checkout = await checkedOutIn(path, ref);
  const lacks = `${nameOf(ref)} lacks some of the run's work`;
  if (checkout) {
    const leave = shellLine(["git", "-C", checkout, "switch", "--detach"]);
    return `${lacks}, and cannot be moved while it is checked out. Leave the branch, as with \`${leave}\`, and clean again.`;
  }
  const name = ref.replace(/^refs\/(heads\/)?/, "");
  const mine = name.replace(/^loopyard\//, "mine/");
  const rename = ref.startsWith(HEADS)
    ? shellLine(["git", "-C", path, "branch", "-m", name, mine])
    : `${shellLine(["git", "-C", path, "branch", mine, ref])} && ${shellLine(["git", "-C", path, "update-ref", "-d", ref])}`;
  return `${lacks}, and has other commits that moving it would lose. Rename it with \`${rename}\`, and clean again.`;
}
