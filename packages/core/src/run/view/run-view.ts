import type { RunSummary, RunView } from "../../api/views.ts";
import { poolSpends, runBudgetUsd, type Spend } from "../decide/caps.ts";
import type { Decision } from "../decide/decide.ts";
import { mergeQueue } from "../decide/next-batch.ts";
import { keptLandings } from "../facts/each-task.ts";
import type { RunFacts } from "../facts/facts.ts";
import { resultBranch } from "../work/refs.ts";
import { attentionOf, pauseOf } from "./attention.ts";
import { isPublished } from "./landing.ts";
import { iso, type Live, loopView } from "./loop-view.ts";
import { raceViews } from "./race-view.ts";

export function runSummary(run: RunFacts, decision: Decision, spend: Spend): RunSummary {
  const count = (kind: string): number => [...decision.steps.values()].filter((step) => step.kind === kind).length;
  return {
    id: run.id,
    name: run.spec.name,
    state: run.trouble && decision.state === "running" ? "paused" : decision.state,
    spendUsd: spend.totalUsd,
    budgetUsd: runBudgetUsd(run),
    published: isPublished(run),
    createdAt: iso(run.createdAt),
    finishedAt: decision.state === "finished" ? iso(run.updatedAt) : null,
    counts: {
      loops: run.loops.size,
      done: count("done"),
      stopped: count("stopped"),
      attention: attentionOf(run, decision).length,
    },
  };
}

export function runView(run: RunFacts, decision: Decision, live: Live, lastPasses?: number): RunView {
  const { source, branch, merge } = run.spec;
  const pause = pauseOf(run, decision);
  const work = run.merge.attempt?.work;
  const gating = work?.kind === "gate" ? work.loops : [];
  // If the branch is red and no person has committed since the run began, nobody is around to fix it, so clients need
  // not wait.
  const leftRed = pause?.cause === "branch-red" && !run.takenIn;
  const poolSpendOf = poolSpends(run, live.spend);
  const loops = [...run.loops.values()].flatMap((loop) => {
    const step = decision.steps.get(loop.name);
    return step ? loopView(run, loop, step, live, { lastPasses, poolSpendOf }) : [];
  });
  return {
    ...runSummary(run, decision, live.spend),
    source: {
      kind: source.kind,
      location: source.kind === "local" ? source.path : source.kind === "url" ? source.url : source.id,
    },
    manifest: run.file ?? null,
    branch,
    into: merge.into,
    forge: run.spec.forge ?? null,
    base: run.base,
    landedCommit: landedCommitOf(run) ?? null,
    resultBranch: resultBranch(run.id),
    pause,
    atRest:
      decision.state === "finished" ||
      (decision.state === "paused" && (run.suspended || leftRed || pause?.cause === "suspended")),
    cleaned: run.cleaned,
    attention: attentionOf(run, decision),
    warnings: run.merge.retry ? [`The gate could not run: ${run.merge.retry.message}`] : [],
    mergeQueue: {
      waiting: mergeQueue(run, decision.steps).filter((name) => !gating.includes(name)),
      gating,
      gateRuns: run.merge.gateRuns,
    },
    loops,
    races: raceViews(run, decision, loops),
  };
}

function landedCommitOf({ spec, loops, tip, lastMerge }: RunFacts): string | undefined {
  if (spec.forge) return lastMerge;
  return [...loops.values()].some((loop) => loop.gate.inResult ?? keptLandings(loop).length > 0) ? tip : undefined;
}
