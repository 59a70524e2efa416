// Reading the user's repository. A `location` is a path (a checkout, a linked worktree or a bare one) or a URL.
import { join } from "node:path";
import { InputError } from "@loopyard/core";
import { tar } from "../repo/export.ts";
import { scratchOver } from "../repo/layout.ts";
import { listFiles, readFile } from "../repo/objects.ts";
import { listRefs, resolve } from "../repo/refs.ts";
import type { Repo } from "../repo/repo.ts";
import { isUrl, listRemote, remoteHead } from "../repo/transport.ts";
import { branchRef, operand } from "../run/arguments.ts";
import type { Place } from "../run/environment.ts";
import { GitFailure, withoutCredentials } from "../run/errors.ts";
import { byteStream, git, runForLine } from "../run/run.ts";
import { withoutOwnFilters } from "./filters.ts";
import { type LocalRepo, openLocal } from "./local.ts";
import { NO_SHA256, refuseUnsupportedClone } from "./unsupported.ts";

interface Source {
  /** The top level, or the URL. */
  root: string;
  branch: string;
  commit: string;
  /** Whether the checkout has uncommitted edits or untracked files, which a run does not see. */
  dirty: boolean;
}

const HEADS = "refs/heads/";

export async function inspectSource(location: string, branch?: string): Promise<Source> {
  if (branch !== undefined) branchRef(branch);
  if (isUrl(location)) return inspectRemote(location, branch);
  const { place, bare } = await openLocal(location);
  await refuseUnsupportedClone(place);
  const head = await runForLine(place, ["symbolic-ref", "--quiet", "HEAD"], { answers: [1] });
  const chosen = chooseBranch(place.cwd, await listRefs(place, HEADS), branch ?? head.slice(HEADS.length));
  return { root: place.cwd, ...chosen, dirty: !bare && (await isDirty(place)) };
}

async function isDirty(place: Place): Promise<boolean> {
  // To look inside a submodule, git would run that repository's filters.
  const status = ["status", "--porcelain", "--ignore-submodules=dirty"];
  return (await runForLine(await withoutOwnFilters(place), status)) !== "";
}

async function inspectRemote(url: string, branch: string | undefined): Promise<Source> {
  const shown = withoutCredentials(url);
  const [refs, chosenName] = await Promise.all([listRemote(url, HEADS), branch ?? remoteHead(url)]).catch(
    (error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      const advice =
        error.kind === "credentials" ? "\nLoopyard never prompts: set up a credential helper or an ssh key." : "";
      throw new InputError(`git cannot read ${shown}: ${error.reason}${advice}`);
    },
  );
  const chosen = chooseBranch(shown, refs, chosenName);
  if (chosen.commit.length !== 40) throw new InputError(NO_SHA256);
  return { root: url, ...chosen, dirty: false };
}

function chooseBranch(where: string, heads: Map<string, string>, branch?: string): Pick<Source, "branch" | "commit"> {
  if (heads.size === 0) throw new InputError(`${where} has no commits on any branch. Commit your files first.`);
  if (!branch)
    throw new InputError(`${where} has a detached HEAD. Switch to a branch, or set \`branch\` in the manifest.`);
  const commit = heads.get(branchRef(branch));
  if (commit) return { branch, commit };
  const names = [...heads.keys()].map((ref) => ref.slice(HEADS.length)).filter((name) => !name.startsWith("loopyard/"));
  throw new InputError(
    `${where} has no branch ${branch}. Set \`branch\` to one that it has: ${names.slice(0, 10).join(", ")}.`,
  );
}

/** A read-only view of a local repository. The same commit always gives the same tar. */
export function readSource(root: string, commit: string): Pick<Repo, "listFiles" | "readFile" | "tar"> {
  let opened: Promise<LocalRepo> | undefined;
  const local = (): Promise<LocalRepo> => (opened ??= openLocal(root));

  async function* archive(treeish: string, paths?: string[]): AsyncGenerator<Buffer> {
    const { place, commonDir } = await local();
    const oid = await git(place, ["rev-parse", "--verify", operand(treeish)]);
    // In the repository itself, its attributes and config would change the bytes.
    await using scratch = await scratchOver(join(commonDir, "objects"));
    yield* tar(scratch, join(commonDir, "objects"), oid, paths);
  }

  return {
    listFiles: async (treeish = commit) => listFiles((await local()).place, treeish),
    readFile: async (treeish = commit, path, maxBytes) => readFile((await local()).place, treeish, path, maxBytes),
    tar: (treeish = commit, paths) => byteStream(archive(treeish, paths)),
  };
}

/** Whether any commit in the branch's history held a file at or below `path`. */
export async function everTracked(root: string, branch: string, path: string): Promise<boolean> {
  const { place } = await openLocal(root);
  const tip = await resolve(place, branchRef(branch));
  return (
    tip !== undefined && (await runForLine(place, ["rev-list", "-1", "--full-history", tip, "--", path || "."])) !== ""
  );
}

export async function sourceRefs(location: string, prefix: string): Promise<Map<string, string>> {
  if (isUrl(location)) return listRemote(location, operand(prefix));
  return listRefs((await openLocal(location)).place, prefix);
}
