// How what the user does changes the facts.
import type { RunSpec } from "../../spec/spec.ts";
import { passLimit } from "../decide/caps.ts";
import type { Raise } from "./events.ts";
import { type Halt, type LoopFacts, newLoop, type RunFacts } from "./facts.ts";

export function amend(run: RunFacts, spec: RunSpec, at: number): void {
  const runBudgetEdited = spec.budgetUsd !== run.spec.budgetUsd;
  if (runBudgetEdited) run.raisedBudgetUsd = undefined;
  run.spec = spec;
  run.revision += 1;
  const specs = new Map(spec.loops.map((loop) => [loop.name, loop]));

  for (const loop of run.loops.values()) {
    const before = loop.spec.limits;
    loop.spec = specs.get(loop.spec.name) ?? loop.spec;
    // A cap that the user has edited replaces what `resume` raised it to.
    const budgetEdited = before.budgetUsd !== loop.spec.limits.budgetUsd;
    if (before.passes !== loop.spec.limits.passes) loop.raised.passes = undefined;
    if (budgetEdited) loop.raised.budgetUsd = undefined;
    if (loop.halt?.reason === "budget" && (budgetEdited || runBudgetEdited)) loop.halt = undefined;
  }
  for (const loop of spec.loops) {
    if (run.loops.has(loop.name)) continue;
    run.loops.set(loop.name, newLoop(loop.name, { kind: loop.plan?.split ? "parent" : "whole" }, loop, at));
  }
}

export function startTrial(run: RunFacts, passes: number | undefined): void {
  run.trialPasses = passes;
  for (const loop of run.loops.values()) loop.trialEnd = passes === undefined ? undefined : loop.passesUsed + passes;
}

export function halt(run: RunFacts, loops: LoopFacts[], why: Halt): void {
  const gate = run.merge.attempt;
  for (const loop of loops) {
    if (loop.landed) continue;
    loop.halt = why;
    if (loop.attempt) loop.attempt.cancel = "killed";
    if (gate?.work.kind === "gate" && gate.work.loops.includes(loop.name)) gate.cancel = "killed";
  }
}

export function resume(run: RunFacts, loops: LoopFacts[], { revive, raise }: { revive: boolean; raise: Raise }): void {
  run.trouble = undefined;
  if (run.publication?.kind === "waiting") run.publication = undefined;
  for (const lane of [run.merge, ...run.loops.values()]) Object.assign(lane, { faults: 0, retry: undefined });

  for (const loop of loops) {
    loop.paused = false;
    loop.redBranch = undefined;
    if (raise.passes) loop.raised.passes = (revive ? loop.passesUsed : passLimit(loop)) + raise.passes;
    const pool = run.loops.get(loop.spec.name);
    if (pool && raise.budgetUsd) pool.raised.budgetUsd = raise.budgetUsd;
    if (!revive) continue;
    loop.resumes += 1;
    loop.halt = undefined;
    loop.trialEnd = undefined;
    loop.stall = { passes: 0, parked: 0 };
    loop.parked = [];
    loop.plan = undefined;
    loop.raised.elapsedMs = loop.elapsedMs;
  }
}
