import { join, posix } from "node:path";
import { agentForPass, composePrompt, loopBranch, type PassOrder } from "@loopyard/core";
import type { Task } from "@loopyard/plans";
import type { Protection } from "@loopyard/runners";
import { type Mount, type PreparedImage, SetupError, WORKSPACE } from "@loopyard/sandbox";
import type { Assignment } from "../agent/session.ts";
import type { Job } from "../job.ts";
import { bareImage } from "../run-cache/containers.ts";
import { protectionOf } from "./own-files.ts";
import { taskOf } from "./plan-edit.ts";
import { layOut, type Workspace } from "./workspace.ts";

export interface PreparedPass {
  assignment: Assignment;
  workspace: Workspace;
  protection: Protection;
  /** The tree that the agent starts from. */
  start: string;
  task?: Task;
}

/**
 * An agent has to be able to mend a broken setup. So if setup fails, it gets the base's setup, or else the bare image.
 */
export async function workingImage(job: Job<PassOrder>, commit: string): Promise<PreparedImage> {
  const { runCache, order } = job;
  const { environment } = runCache.loopSpec(order.specName);
  const { base } = order.head;
  for (const candidate of new Set([commit, base])) {
    try {
      return (await job.setups.imageFor(job, environment, { commit: candidate, base }, "likely")).prepared;
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      job.output.say(error.message);
    }
  }
  return bareImage(job, environment);
}

/** Brings the worktree to the head of the branch, and gathers what the agent is given. */
export async function prepare(job: Job<PassOrder>): Promise<PreparedPass> {
  const { runCache, order } = job;
  const { head, loop } = order;
  const spec = runCache.loopSpec(order.specName);
  const loopWorkspace = job.loopWorkspaces.get(loop);
  const start = await runCache.repo.treeOf(head.commit);
  const protection = await protectionOf(job, head.base, head.merging?.conflicts);
  const [prepared, task, worktree, mounts, folders] = await Promise.all([
    workingImage(job, head.commit),
    taskOf(job),
    loopWorkspace.worktree(),
    protectedMounts(job, protection),
    loopWorkspace.passFolders.take(),
  ]);
  const branch = loopBranch(order.runId, loop);
  const workspace = await layOut(
    runCache,
    worktree,
    { commit: head.commit, branch, gitDir: folders.git },
    prepared,
    spec.environment,
    () => job.setups.outputsOnBase(job, spec.environment, head.base),
  );

  const { agent, prompt: text } = agentForPass(spec, order);
  const prompt = composePrompt(text, order, {
    protectedPaths: protection.describe(),
    submodules: await runCache.checkouts.submodulesOf(head.commit),
    services: spec.environment.services,
    planFile: spec.plan?.file,
    taskBody: task?.body,
  });
  const assignment = {
    agent,
    mode: order.mode,
    prompt,
    prepared,
    worktree,
    commit: head.commit,
    mounts,
    exchangeDir: folders.exchange,
  };
  return { assignment, workspace, protection, start, task };
}

async function protectedMounts({ runCache, order }: Job<PassOrder>, protection: Protection): Promise<Mount[]> {
  // A person may have edited a protected file on the loop's pull request. A mount would hide that from the agent.
  const edited = runCache.spec.forge ? await runCache.changes(order.head.base, order.head.commit) : [];
  const mounts = protection.mounts.filter((mount) => !edited.some(({ path }) => `${path}/`.startsWith(`${mount}/`)));
  if (mounts.length === 0) return [];
  const dir = await runCache.export(await runCache.checkouts.filesOf(order.head.base), mounts);
  return mounts.map((path) => ({ source: join(dir, path), target: posix.join(WORKSPACE, path), readOnly: true }));
}
