import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Api, runPath } from "@loopyard/client";
import { InputError, plural, type RunSummary, type RunView } from "@loopyard/core";
import { fetchLfsFor, inspectSource, mirrorRefs, publish, Repo, readSource, removeTree } from "@loopyard/git";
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
  const root = await repositoryOf(api, run);
  const dir = await mkdtemp(join(tmpdir(), "loopyard-pull-"));
  try {
    return await bringBack(api, run, await Repo.open(join(dir, "pull.git")), root);
  } finally {
    await removeTree(dir);
  }
}

/** The repository here, if the run comes from it. The latest run of a server may be anybody's. */
async function repositoryOf(api: Api, run: RunView): Promise<string> {
  const { root } = await inspectSource(process.cwd(), run.branch);
  if (await hasCommit(root, run.base)) return root;
  // A scheduled run starts from what the one before it landed, which may not have been pulled.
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

async function bringBack(api: Api, run: RunView, repo: Repo, root: string): Promise<number> {
  const hadBase = await hasCommit(root, run.base);
  const prefixes = [`refs/heads/loopyard/${run.id}/`, `refs/loopyard/${run.id}/`];
  const result = `refs/heads/${run.resultBranch}`;
  // Patterns all, since a plain name that the server lacks fails the fetch.
  const refspecs = [...prefixes, result, "refs/upstream/base"].map((prefix) => `+${prefix}*:${prefix}*`);
  const yard = { url: `${api.url}/git/runs/${run.id}.git`, token: api.token };
  await repo.fetch(yard, refspecs);
  await fetchLfsFor(root, repo, yard);

  const refs: string[] = [];
  for (const prefix of prefixes) refs.push(...(await repo.listRefs(prefix)).keys());
  if (refs.length > 0) await mirrorRefs(repo, root, refs);
  say(`Fetched ${plural(refs.length, "ref")} of ${run.id}. Its loops' branches are loopyard/${run.id}/LOOP.`);

  const commit = (await repo.resolve(result)) ?? run.base;
  if (commit === run.base && hadBase) {
    say("Nothing has landed.");
    return EXIT.done;
  }
  const outcome = await publish(repo, root, { commit, branch: run.into, fallbackBranch: run.resultBranch });
  if (outcome.kind !== "published") {
    say(`${outcome.why}\nTake what landed, then pull again:\n  ${outcome.command}`);
    return EXIT.short;
  }
  await api.post(`${runPath(run.id)}/pulled`, { commit });
  say(`${run.into} has all that landed, up to ${commit.slice(0, 10)}.`);
  return EXIT.done;
}
