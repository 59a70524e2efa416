import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Api, runPath } from "@loopyard/client";
import { InputError, type PullGuard, plural, type RunSummary, type RunView } from "@loopyard/core";
import {
  fetchLfsFor,
  inspectSource,
  mirrorRefs,
  publish,
  Repo,
  readSource,
  removeTree,
  revivalBy,
  shellLine,
  sourceRefs,
} from "@loopyard/git";
import { Connection } from "../client/connection.ts";
import { namedRun, type OnRun } from "../client/named-run.ts";
import { EXIT } from "../failure.ts";
import { say } from "../terminal/output.ts";

export async function pull(argument: string | undefined, options: OnRun): Promise<number> {
  const named = namedRun(argument, options);
  await using connection = await Connection.open();
  const { api } = connection;
  const run = await api.run(await api.pick(named), 0);
  if (run.cleaned) throw new InputError(`${run.id} has been cleaned, so there is nothing to pull.`);
  const guard = await api.json<PullGuard>(`${runPath(run.id)}/pull-guard`);
  const root = await repositoryOf(api, run, guard);
  const dir = await mkdtemp(join(tmpdir(), "loopyard-pull-"));
  try {
    return await bringBack(api, run, await Repo.open(join(dir, "pull.git")), root, guard);
  } finally {
    await removeTree(dir);
  }
}

/** The current repository, if the run comes from it. A server's latest run may be anybody's. */
async function repositoryOf(api: Api, run: RunView, { seen }: PullGuard): Promise<string> {
  const { root } = await inspectSource(process.cwd(), run.branch);
  // The base may have been purged since.
  for (const commit of [run.base, ...seen.map((each) => each.commit)]) if (await hasCommit(root, commit)) return root;
  // A scheduled run starts from what the previous run landed, which may not have been pulled.
  for (const { id, name } of await api.json<RunSummary[]>("/runs")) {
    const other = name === run.name ? await api.run(id, 0) : undefined;
    if (other?.source.location === run.source.location && (await hasCommit(root, other.base))) return root;
  }
  throw new InputError(
    `${root} lacks ${run.base.slice(0, 10)}, the commit that ${run.id} started from. Nothing was changed. ` +
      "Pull in that run's repository, fetch the commit first, or name another run.",
  );
}

function hasCommit(root: string, commit: string): Promise<boolean> {
  return readSource(root, commit)
    .listFiles(commit)
    .then(
      () => true,
      () => false,
    );
}

async function bringBack(api: Api, run: RunView, repo: Repo, root: string, guard: PullGuard): Promise<number> {
  const hadBase = await hasCommit(root, run.base);
  const prefixes = [`refs/heads/loopyard/${run.id}/`, `refs/loopyard/${run.id}/`];
  const result = `refs/heads/${run.resultBranch}`;
  // Every refspec is a pattern, since a plain name that the server lacks fails the fetch.
  const refspecs = [...prefixes, result, "refs/upstream/base", "refs/replaced/"].map(
    (prefix) => `+${prefix}*:${prefix}*`,
  );
  const yard = { url: `${api.url}/git/runs/${run.id}.git`, token: api.token };
  await repo.fetch(yard, refspecs);
  await fetchLfsFor(root, repo, yard);

  const refs: string[] = [];
  for (const prefix of prefixes) refs.push(...(await repo.listRefs(prefix)).keys());
  const left = await mirrorRefs(repo, root, refs);
  for (const ref of left) say(`${ref} was left as it is: it is checked out, or has commits that the run lacks.`);
  say(
    `Fetched ${plural(refs.length - left.length, "ref")} of ${run.id}. Its loops' branches are loopyard/${run.id}/LOOP.`,
  );

  if (run.forge) {
    say(`${run.into} is left as it is. To get the work that has been merged on the forge, use \`git pull\`.`);
    return EXIT.done;
  }
  const commit = (await repo.resolve(result)) ?? run.base;
  if (commit === run.base && hadBase) {
    say("Nothing has landed.");
    return EXIT.done;
  }
  const offer = { commit, branch: run.into, fallbackBranch: run.resultBranch };
  const lastSeen = (await sourceRefs(root, `refs/heads/${run.into}`)).get(`refs/heads/${run.into}`);
  const refusal = await refusalOf(run, repo, root, commit, guard);
  if (refusal) {
    say(refusal);
    return EXIT.short;
  }
  const outcome = await publish(repo, root, { ...offer, lastSeen });
  if (outcome.kind === "rewritten" || outcome.kind === "deleted") {
    say(`${run.into} was ${outcome.kind} during the pull, and is left as it is. Pull again.`);
    return EXIT.short;
  }
  if (outcome.kind !== "published") {
    say(`${outcome.why}\nGet the work that landed with this command, then pull again:\n  ${outcome.command}`);
    return EXIT.short;
  }
  await api.post(`${runPath(run.id)}/pulled`, { commit });
  say(`${run.into} has all that landed, up to ${commit.slice(0, 10)}.`);
  return EXIT.done;
}

/** Why the result must not go onto the user's branch as it is, and what to do. */
async function refusalOf(
  run: RunView,
  repo: Repo,
  root: string,
  result: string,
  guard: PullGuard,
): Promise<string | undefined> {
  const again = run.source.kind === "pushed" ? "loopyard run --continue" : `loopyard resume --all --run ${run.id}`;
  const remake = `${run.into} is left as it is. Use this command to move the loops' own changes onto that branch, then pull again:\n  ${again}`;
  if (guard.rewritten) return `${guard.rewritten} has been rewritten since the result was made, so ${remake}`;
  const revival = await revivalBy(repo, root, { result, into: run.into, branch: run.branch, seen: guard.seen });
  if (!revival) return undefined;
  const { kind, branch, commit } = revival;
  if (kind === "deleted")
    return `The branch ${branch} is gone, and Loopyard does not make it again. Create the branch with this command, then pull again:\n  ${shellLine(["git", "branch", branch, commit])}`;
  const lacks = `The result holds ${commit.slice(0, 10)}, which ${branch} had and no longer has, so`;
  // The run reads the URL, where the commit still is.
  if (run.source.kind === "url") return `${lacks} ${run.into} is left as it is. Each loop's work is on its branch.`;
  return `${lacks} ${remake}`;
}
