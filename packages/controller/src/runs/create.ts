// A new run: its name, its yard repo, and the commit that it starts from.
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type BranchHeads,
  InputError,
  type IssueLoop,
  type RunSpec,
  refuseTrackedFiles,
  upstreamOf,
} from "@loopyard/core";
import { fillByBorrowing, Repo, refuseCaseCollisions, removeTree, sourceRefs } from "@loopyard/git";
import type { Context } from "../context.ts";
import { type Access, onForge, patiently } from "../forge/access.ts";
import { refuseBadPlans } from "../reconcile/plans.ts";
import { firstLoopsOf, handOnNotes } from "./memory.ts";
import type { Run } from "./run.ts";
import { RunFiles } from "./run-files.ts";
import { fetchBranches, locationOf } from "./source.ts";
import { sourceName } from "./source-name.ts";

export async function createRun(
  context: Context,
  access: Access,
  { key, file, issues }: { key: string; file?: string; issues?: IssueLoop[] },
): Promise<Run> {
  const { spec } = access;
  const reading = <T>(work: () => Promise<T>): Promise<T> =>
    spec.forge ? patiently(() => onForge(context, access, work)) : work();
  const id = await reading(() => freeId(context, spec));
  const dir = context.runs.dirOf(id);
  await removeTree(dir);
  try {
    const lenders = {
      kind: JSON.stringify([upstreamOf(spec), spec.branch]),
      dirs: () => context.runs.current().map((run) => join(context.runs.dirOf(run.id), "yard.git")),
    };
    const fill = (repo: Repo): ReturnType<typeof takeInBase> => reading(() => takeInBase(context.home, repo, spec));
    const { base, branches } = await fillByBorrowing(await Repo.open(join(dir, "yard.git")), lenders, fill);
    await handOnNotes(context, key, spec, new RunFiles(dir), [...firstLoopsOf(spec), ...(issues ?? [])]);
    return await context.runs.create({ type: "created", id, key, file, spec, base, branches, issues, at: Date.now() });
  } catch (error) {
    await removeTree(dir);
    throw error;
  }
}

/** A run with pull requests starts from the forge's branch, and the user's local branch may be ahead of that. */
export async function unpushedWork(run: Run): Promise<string[]> {
  const { spec, base } = run.facts;
  if (!spec.forge || spec.source.kind !== "local") return [];
  const ref = `refs/heads/${spec.branch}`;
  const local = (await sourceRefs(spec.source.path, ref)).get(ref);
  if (!local || (await (await run.repo()).has(local))) return [];
  return [
    `Your ${spec.branch} has commits that are not on the forge. The run starts from the forge's ${spec.branch}, at ${base.slice(0, 10)}, without those commits.`,
  ];
}

/**
 * Fills a new yard repo, and finds the commit that a run of this spec starts from. Throws if that commit is unusable.
 */
export async function takeInBase(
  home: string,
  repo: Repo,
  spec: RunSpec,
): Promise<{ base: string; branches: BranchHeads }> {
  const branches = await fetchBranches(home, repo, spec);
  const { branch, into } = branches;
  if (!branch)
    throw new InputError(`${spec.forge ? sourceName(spec) : "The repository"} has no branch "${spec.branch}".`);
  const base = into && (await repo.isAncestor(branch, into)) ? into : branch;
  await refuseCaseCollisions(repo, base, home);
  await refuseBadPlans(repo, base, spec);
  refuseTrackedFiles(spec, await repo.listFiles(base));
  await repo.updateRefs([{ ref: "refs/upstream/base", to: base }]);
  return { base, branches };
}

/** Another home may have left branches in the same repository, so the run numbers in their names count as taken. */
async function freeId({ home, runs }: Context, spec: RunSpec): Promise<string> {
  const name = spec.name.slice(0, 100);
  const prefix = "refs/heads/loopyard/";
  const ids = [...runs.ids()];
  for (const location of new Set([spec.source, upstreamOf(spec)].map((source) => locationOf(home, { source }))))
    for (const ref of (await sourceRefs(location, prefix)).keys()) ids.push(ref.slice(prefix.length));
  const numbers = ids
    .filter((id) => id.startsWith(`${name}-`))
    .map((id) => /^(\d+)(?:$|\/|-landed$)/.exec(id.slice(name.length + 1))?.[1]);
  let next = Math.max(0, ...numbers.map((number) => Number(number ?? 0))) + 1;
  // If Redis has lost a run, its folder may hold the only copy of its work, and the archive the only copy of its
  // report.
  const isTaken = (id: string): boolean => existsSync(join(runs.dirOf(id), "loops")) || runs.isInArchive(id);
  while (isTaken(`${name}-${next}`)) next += 1;
  return `${name}-${next}`;
}
