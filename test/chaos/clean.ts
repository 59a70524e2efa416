// `loopyard clean`, and whether it lost any work.
import { existsSync, renameSync } from "node:fs";
import type { Subject } from "./audit.ts";
import type { Cluster } from "./cluster.ts";
import { git, lines } from "./project.ts";

/** What may have become of a finished run's repository, so that `clean` cannot count on the copies that it once made. */
const MISHAPS = [
  async (_repo: string) => () => {},
  async function moved(repo: string) {
    renameSync(repo, `${repo}-moved`);
    return () => renameSync(`${repo}-moved`, repo);
  },
  async function branchesDeleted(repo: string) {
    for (const ref of await refsOf(repo, "refs/heads/loopyard/")) await git(repo, "update-ref", "-d", ref);
    return () => {};
  },
];

/** Cleans all that can be cleaned, and returns a sentence for each loop whose accepted passes are then under no ref. */
export async function clean(cluster: Cluster, subjects: Subject[], random: () => number) {
  const kept = subjects.filter(({ cleaned }) => !cleaned);
  const before = await Promise.all(kept.map(({ runId }) => acceptedWork(cluster.yardRepo(runId), runId)));
  const undo = [];
  for (const { repo, audited } of kept) {
    if (audited) undo.push(await MISHAPS[Math.floor(random() * MISHAPS.length)](repo));
  }
  await cluster.loopyard(cluster.dir, "clean");
  for (const each of undo) each();

  const broken = [];
  for (const [index, subject] of kept.entries()) {
    subject.cleaned = !existsSync(cluster.yardRepo(subject.runId));
    if (subject.cleaned) broken.push(...(await lostToClean(subject, before[index])));
  }
  return broken;
}

/** Each accepted pass adds a file to its loop's folder, on its loop's branch. */
export function acceptedWork(yard: string, runId: string) {
  return workUnder(yard, `refs/heads/loopyard/${runId}/`);
}

export async function lostToClean({ repo, runId }: Subject, accepted: Set<string>) {
  const present = await workUnder(repo, "refs/");
  const lost = [...accepted].filter((file) => !present.has(file));
  return [...new Set(lost.map((file) => `clean lost work of ${file.split("/")[1]} in ${runId}.`))];
}

async function workUnder(repo: string, prefix: string) {
  const files = new Set<string>();
  for (const ref of await refsOf(repo, prefix)) {
    for (const file of lines(await git(repo, "ls-tree", "-r", "--name-only", ref, "work"))) files.add(file);
  }
  return files;
}

async function refsOf(repo: string, prefix: string) {
  return lines(await git(repo, "for-each-ref", "--format=%(refname)", prefix));
}
