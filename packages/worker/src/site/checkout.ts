// One checkout for setups and judges: a commit's files, its repository, and the manifest's untracked `files`.
import { createReadStream } from "node:fs";
import { posix } from "node:path";
import type { Readable } from "node:stream";
import type { Environment } from "@loopyard/core";
import type { Workspace } from "@loopyard/sandbox";
import type { Site } from "./site.ts";

/** Fills an empty workspace. */
export async function checkOut(site: Site, workspace: Workspace, commit: string): Promise<void> {
  const [files, git] = await Promise.all([site.checkouts.filesOf(commit), site.gitFiles(commit)]);
  await workspace.apply({ remove: [], tar: site.repo.tar(files) });
  await workspace.makeRepository(git);
}

/** Takes a workspace from one commit to another. Whatever setup did to the other files stays. */
export async function moveCheckout(
  site: Site,
  workspace: Workspace,
  { from, to, except }: { from: string; to: string; except?: string },
): Promise<void> {
  if (from === to) return;
  const { checkouts, repo } = site;
  const [before, after] = await Promise.all([checkouts.filesOf(from), checkouts.filesOf(to)]);
  const [old, git] = await Promise.all([site.gitFiles(from), site.gitFiles(to)]);
  const left = except && posix.normalize(`${except}/`);
  const changes = (await site.changes(before, after)).filter(({ path }) => !left || !`${path}/`.startsWith(left));
  const remove = changes.filter(({ status }) => status === "deleted").map(({ path }) => path);
  const write = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
  await workspace.apply({ remove, tar: write.length > 0 ? repo.tar(after, write) : undefined });
  // Such as the list of tags, when the new commit has one more in its history.
  const changed = Object.entries(git.settings).filter(([path, text]) => old.settings[path] !== text);
  await workspace.makeRepository({ ...git, settings: Object.fromEntries(changed) });
}

/** Hands each of the manifest's `files` to `place`, as a tar whose names start at the repository's root. */
export async function placeFiles(
  site: Site,
  { files = [] }: Environment,
  place: (tar: Readable, at: string) => Promise<void>,
): Promise<void> {
  for (const { blob, at } of files) await place(createReadStream(await site.blobFile(blob)), at);
}
