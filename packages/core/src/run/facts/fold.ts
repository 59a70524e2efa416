import { endAttempt } from "./attempt-ended.ts";
import { amend, halt, resume, startTrial } from "./control.ts";
import type { EventOf, Stamped } from "./events.ts";
import { type LoopFacts, laneOf, newLoop, type RunFacts } from "./facts.ts";

export function newRun(event: EventOf<"created">): RunFacts {
  const run: RunFacts = {
    id: event.id,
    key: event.key,
    spec: event.spec,
    revision: 0,
    base: event.base,
    tip: event.base,
    upstream: [],
    takenIn: false,
    loops: new Map(),
    merge: { ticket: 0, faults: 0, suspects: [], gateRuns: 0, overtaken: 0 },
    suspended: false,
    delays: {},
    notified: new Set(),
    cleaned: false,
    createdAt: event.at,
    updatedAt: event.at,
  };
  amend(run, event.spec, event.at);
  return run;
}

export function foldEvents([first, ...rest]: Stamped[]): RunFacts {
  if (first?.type !== "created") throw new Error("A run's events must begin with its creation.");
  const run = newRun(first);
  for (const event of rest) applyEvent(run, event);
  return run;
}

/** Adds an event to the facts, in place. One that is stale or repeated changes nothing that counts. */
export function applyEvent(run: RunFacts, event: Stamped): void {
  const named = (names: (string | null)[]): LoopFacts[] => names.flatMap((name) => run.loops.get(name ?? "") ?? []);
  const [loop] = "loop" in event ? named([event.loop]) : [];

  switch (event.type) {
    case "amended":
      amend(run, event.spec, event.at);
      break;
    case "attended":
      run.suspended = false;
      startTrial(run, event.trialPasses);
      resume(run, [], { revive: false, raise: {} });
      break;
    case "suspended":
      run.suspended = true;
      for (const { attempt } of [run.merge, ...run.loops.values()]) if (attempt) attempt.cancel ??= "suspended";
      break;
    case "attempt-started": {
      const lane = laneOf(run, event.loop);
      if (!lane || lane.attempt || lane.ticket !== event.ticket) break;
      lane.ticket += 1;
      lane.attempt = { ...event.attempt, startedAt: event.at };
      lane.retry = undefined;
      if (loop) loop.lastWorker = event.attempt.worker;
      if (loop && event.attempt.work.kind === "baseline") loop.outdated = false;
      for (const each of named(event.attempt.work.kind === "gate" ? event.attempt.work.loops : []))
        each.gates.push({ number: lane.ticket, afterPass: each.passes.length, startedAt: event.at });
      break;
    }
    case "attempt-ended":
      endAttempt(run, event);
      break;
    case "salvaged": {
      const pass = loop?.passes.findLast(({ token }) => token === event.token);
      if (!loop || !pass || pass.commit) break;
      Object.assign(pass, { commit: event.commit, filesChanged: event.filesChanged });
      loop.unmirrored = true;
      break;
    }
    case "plan-read":
      if (loop?.head?.commit !== event.head) break;
      loop.plan = loop.lastPlan = event.plan;
      if (event.plan.exists) loop.tasksAtStart ??= event.plan.open;
      break;
    case "parts-added":
      if (loop) addParts(run, loop, event);
      break;
    case "halted":
      halt(run, named(event.loops), event.halt);
      break;
    case "paused":
      for (const each of named(event.loops)) each.paused = true;
      break;
    case "resumed":
      run.suspended = false;
      run.raisedBudgetUsd = event.runBudgetUsd ?? run.raisedBudgetUsd;
      resume(run, named(event.loops), event);
      break;
    case "steered":
      if (loop) loop.steer = event.text || undefined;
      break;
    case "approved":
      if (loop) Object.assign(loop, { approved: event.commit, readyAt: event.at });
      break;
    case "rejected":
      if (loop) loop.rejected = { commit: event.commit, text: event.text };
      break;
    case "upstream-moved":
      run.upstream = event.heads;
      run.takenIn ||= event.heads.length > 0;
      return;
    case "published":
      run.publication = event.publication;
      return;
    case "pulled":
      run.pulled = event.commit;
      return;
    case "mirrored":
      for (const { name, ticket } of event.loops) {
        const mirrored = run.loops.get(name);
        if (mirrored?.ticket === ticket) mirrored.unmirrored = false;
      }
      return;
    case "notified":
      for (const key of event.keys) run.notified.add(key);
      return;
    case "cleaned":
      run.cleaned = true;
      return;
  }
  // Bookkeeping has returned above: it must not move the time at which the run finished.
  run.updatedAt = event.at;
}

function addParts(run: RunFacts, parent: LoopFacts, event: EventOf<"parts-added">): void {
  for (const { name, role, waitsFor } of event.parts) {
    if (run.loops.has(name)) continue;
    const part = newLoop(name, role, parent.spec, event.at);
    run.loops.set(name, { ...part, waitsFor, paused: parent.paused, trialEnd: run.trialPasses });
    parent.waitsFor.push(name);
  }
  parent.split ||= event.split;
}
