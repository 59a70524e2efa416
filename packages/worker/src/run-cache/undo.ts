// Taking the work of a task that was given up off a loop's branch, so that it does not land with the next task.
import { type BaselineOrder, oneLine, upkeepMessage } from "@loopyard/core";
import { replant } from "@loopyard/git";
import type { Job } from "../job.ts";

/**
 * A commit on `head` that reverts `commits`, which stay in the history. The plan is not reverted, to keep the notes and
 * tasks that those commits added. Nor is a file whose later changes conflict with the revert.
 */
export async function undoCommits(job: Job<BaselineOrder>, head: string, commits: string[]): Promise<string> {
  const { runCache, order } = job;
  const { repo } = runCache;
  const planFile = runCache.loopSpec(order.specName).plan?.file ?? [];
  const message = upkeepMessage(order.runId, order.loop, "take back the work of an unfinished task");
  let current = head;
  for (const commit of commits.toReversed()) {
    const parent = (await repo.resolve(`${commit}^`)) ?? commit;
    const { tree, conflicts } = await replant(repo, { base: commit, head: parent }, current, []);
    const files = new Map((await runCache.filesAt(current)).map((entry) => [entry.path, entry]));
    const kept = [...new Set([conflicts, planFile].flat())].map((path) => ({ path, entry: files.get(path) ?? null }));
    current = await runCache.commit(await repo.editTree(tree, kept), [head], message);
    job.output.say(`The work of ${commit.slice(0, 10)} is reverted, since its task was not finished.`);
    const left = conflicts.filter((path) => path !== planFile);
    if (left.length > 0)
      job.output.say(
        `That commit's changes to ${oneLine(left.join(", "))} stay, since later work changed the same lines.`,
      );
  }
  return current;
}
