import { join, posix } from "node:path";
import {
  type AgentSpec,
  composePrompt,
  loopBranch,
  type PassOrder,
  PLANNER_PROMPT,
  type Protection,
} from "@loopyard/core";
import type { Task } from "@loopyard/plans";
import { type Mount, SetupError, type Stage, WORKSPACE } from "@loopyard/sandbox";
import type { Assignment } from "../agent/session.ts";
import type { Job } from "../job.ts";
import { bareStage } from "../site/containers.ts";
import { taskOf } from "./plan-edit.ts";
import { layOut, type Workspace } from "./workspace.ts";

export interface Prepared {
  assignment: Assignment;
  workspace: Workspace;
  protection: Protection;
  /** The tree that the agent starts from. */
  start: string;
  task?: Task;
}

export function agentOf({ site, order }: Job<PassOrder>): AgentSpec {
  const { agent, planner } = site.loopSpec(order.specName);
  return order.mode === "plan" && planner ? planner.agent : agent;
}

/** An agent has to be able to mend a setup that is broken, so it then gets the base's, or none. */
export async function workingStage(job: Job<PassOrder>, commit: string): Promise<Stage> {
  const { site, order } = job;
  const { environment } = site.loopSpec(order.specName);
  const { base } = order.head;
  for (const candidate of new Set([commit, base])) {
    try {
      return (await site.setups.stageFor(job, environment, { commit: candidate, base }, "likely")).stage;
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      job.output.say(error.message);
    }
  }
  return bareStage(job, environment);
}

/** Brings the worktree to the head of the branch, and gathers what the agent is given. */
export async function prepare(job: Job<PassOrder>): Promise<Prepared> {
  const { site, order } = job;
  const { head, loop } = order;
  const spec = site.loopSpec(order.specName);
  const bench = site.bench(loop);
  const start = await site.repo.treeOf(head.commit);
  const protection = await site.protection(spec.name, head.base, head.merging?.conflicts);
  const [stage, task, worktree, mounts] = await Promise.all([
    workingStage(job, head.commit),
    taskOf(job),
    bench.worktree(),
    protectedMounts(job, protection),
  ]);
  const branch = loopBranch(order.runId, loop);
  const workspace = await layOut(site, worktree, { commit: head.commit, branch }, stage, spec.environment);

  const text =
    order.mode === "plan"
      ? (spec.planner?.prompt ?? `${PLANNER_PROMPT}\nThe builder's instructions, for context only:\n\n${spec.prompt}`)
      : spec.prompt;
  const prompt = composePrompt(text, order, {
    protectedPaths: protection.describe(),
    submodules: await site.checkouts.submodulesOf(head.commit),
    planFile: spec.plan?.file,
    taskBody: task?.body,
  });
  const exchangeDir = join(bench.dir, "exchange");
  const assignment = {
    agent: agentOf(job),
    mode: order.mode,
    prompt,
    stage,
    worktree,
    commit: head.commit,
    mounts,
    exchangeDir,
  };
  return { assignment, workspace, protection, start, task };
}

async function protectedMounts({ site, order }: Job<PassOrder>, { mounts }: Protection): Promise<Mount[]> {
  if (mounts.length === 0) return [];
  const dir = await site.export(await site.checkouts.filesOf(order.head.base), mounts);
  return mounts.map((path) => ({ source: join(dir, path), target: posix.join(WORKSPACE, path), readOnly: true }));
}
