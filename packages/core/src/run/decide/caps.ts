import type { Account } from "../../spec/budget.ts";
import type { RunSpec } from "../../spec/spec.ts";
import type { RunFacts } from "../facts/facts.ts";
import type { LoopFacts } from "../facts/loop.ts";
import { budgetHolder, entriesOf } from "../facts/race.ts";

export const DEFAULT_PASSES = 30;

/** The default grows with the plan as it stood at the start, so that tasks an agent adds buy it no passes. */
export function passLimit(loop: LoopFacts): number {
  const perTask = loop.spec.planner?.when === "each-task" ? 3 : 2;
  const audits = 2 / (loop.spec.planner?.every ?? Number.POSITIVE_INFINITY);
  const grown = Math.max(DEFAULT_PASSES, Math.ceil((loop.plan.tasksAtStart ?? 0) * (perTask + audits)) + 10);
  return loop.caps.raised.passes ?? loop.spec.limits.passes ?? grown;
}

export function timeLeftMs(loop: LoopFacts): number {
  return (loop.spec.limits.durationMs ?? Number.POSITIVE_INFINITY) - (loop.caps.elapsedMs - loop.caps.raised.elapsedMs);
}

/** The parts of a split plan share their parent's budget, and the entries of a race share one too. */
export function loopBudgetUsd(run: RunFacts, loop: LoopFacts): number {
  const { caps, spec } = budgetHolder(run, loop);
  return caps.raised.budgetUsd ?? spec.limits.budgetUsd;
}

export function runBudgetUsd(run: RunFacts): number {
  const pools = [...run.loops.values()].filter((loop) => budgetHolder(run, loop) === loop);
  return run.raisedBudgetUsd ?? run.spec.budgetUsd ?? pools.reduce((sum, loop) => sum + loopBudgetUsd(run, loop), 0);
}

/** The most loops that can be spending together. A split plan, or a label, may become any number of them. */
export function loopsAtOnce({ parallel, loops }: RunSpec): number {
  return loops.some(({ plan, issues }) => plan?.split || issues) ? parallel : Math.min(parallel, loops.length);
}

export function accountOf(run: RunFacts, loop: LoopFacts, attempt: string): Account {
  const caps = {
    passUsd: loop.spec.limits.passBudgetUsd,
    poolUsd: loopBudgetUsd(run, loop),
    runUsd: runBudgetUsd(run),
    tokensPerHour: run.spec.tokensPerHour,
  };
  return { runId: run.id, loop: loop.name, attempt, pool: budgetHolder(run, loop).name, caps };
}

export interface Spend {
  totalUsd: number;
  byLoop: Record<string, number>;
}

export function loopSpendUsd(spend: Spend, loop: string): number {
  return Object.hasOwn(spend.byLoop, loop) ? (spend.byLoop[loop] ?? 0) : 0;
}

export function sharesBudget({ role, spec }: LoopFacts): boolean {
  return role.kind !== "whole" || spec.race !== undefined;
}

/** What has been spent of the loop's budget, by the loop itself and by the loops that share the budget. */
export function poolSpendUsd(run: RunFacts, loop: LoopFacts, spend: Spend): number {
  const { name, waitsFor, spec } = budgetHolder(run, loop);
  const members = new Set([name, ...waitsFor, ...entriesOf(run, spec.race).map((entry) => entry.name)]);
  return [...members].reduce((sum, name) => sum + loopSpendUsd(spend, name), 0);
}

export type PoolSpends = (loop: LoopFacts) => number;

/** `poolSpendUsd` for many loops. A split plan's thousand loops share one budget, which is then added up once. */
export function poolSpends(run: RunFacts, spend: Spend): PoolSpends {
  const byHolder = new Map<LoopFacts, number>();
  return (loop) => {
    const holder = budgetHolder(run, loop);
    const spent = byHolder.get(holder) ?? poolSpendUsd(run, holder, spend);
    byHolder.set(holder, spent);
    return spent;
  };
}
