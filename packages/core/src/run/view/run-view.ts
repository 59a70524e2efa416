import type { RunSummary, RunView, SeriesPoint } from "../../api/views.ts";
import { totalTests } from "../../verdict/index.ts";
import type { TestCounts } from "../../verdict/summary.ts";
import { runBudgetUsd, type Spend } from "../decide/caps.ts";
import type { Decision } from "../decide/decide.ts";
import { mergeQueue } from "../decide/next-batch.ts";
import { keptLandings } from "../facts/each-task.ts";
import type { RunFacts } from "../facts/facts.ts";
import { resultBranch } from "../work/refs.ts";
import { attentionOf, pauseOf } from "./attention.ts";
import { isPublished } from "./landing.ts";
import { iso, type Live, loopView } from "./loop-view.ts";
import { raceViews } from "./race-view.ts";

const SERIES_POINTS = 300;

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
  // A branch that was red from the start has nobody at hand to mend it, so there is no point in waiting.
  const leftRed = pause?.cause === "branch-red" && !run.takenIn;
  const loops = [...run.loops.values()].flatMap((loop) => {
    const step = decision.steps.get(loop.name);
    return step ? loopView(run, loop, step, live, lastPasses) : [];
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
    base: run.base,
    landedCommit: [...run.loops.values()].some((loop) => loop.gate.inResult ?? keptLandings(loop).length > 0)
      ? run.tip
      : null,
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

export function runSeries(run: RunFacts): SeriesPoint[] {
  const loops = [...run.loops.values()];
  // The parts of a split plan run the same tests, which count once. So do the entries of a race, at their best.
  const standing = new Map<string, TestCounts | null>();
  for (const loop of loops.toReversed()) {
    const pool = loop.spec.race ?? loop.spec.name;
    if (loop.baseChecks && !standing.get(pool)) standing.set(pool, totalTests(loop.baseChecks));
  }
  let spendUsd = 0;
  const point = (at: number): SeriesPoint => {
    const counts = [...standing.values()].filter((each) => each !== null);
    const testsPassing = counts.reduce((sum, { passed }) => sum + passed, 0);
    return {
      at: iso(at),
      spendUsd,
      testsPassing,
      tests: counts.reduce((sum, { failed }) => sum + failed, testsPassing),
    };
  };

  const passes = loops.flatMap((loop) => loop.passes.map((pass) => ({ spec: loop.spec, pass })));
  passes.sort((a, b) => a.pass.endedAt - b.pass.endedAt);
  const stride = Math.ceil(passes.length / SERIES_POINTS);
  const points = [point(run.createdAt)];
  for (const [index, { spec, pass }] of passes.entries()) {
    spendUsd += pass.spendUsd;
    const tests = totalTests(pass.checks);
    const isBehind = spec.race !== undefined && (tests?.passed ?? 0) < (standing.get(spec.race)?.passed ?? 0);
    if (pass.outcome === "accepted" && pass.checks.length > 0 && !isBehind) standing.set(spec.race ?? spec.name, tests);
    if ((passes.length - 1 - index) % stride === 0) points.push(point(pass.endedAt));
  }
  return points;
}
