// One turn at a run's forge: a poll if one is due, and then the pending writes.
import { awakeMs, type ForgeWrite, type LoopFacts, lookIntervalMs, providerWaitMs } from "@loopyard/core";
import { ForgeError } from "@loopyard/forge";
import type { Context } from "../context.ts";
import type { Run } from "../runs/run.ts";
import { backOffMs, type Fault, faultOf, REFUSALS_BELIEVED, responseTo } from "./faults.ts";
import { look } from "./look.ts";
import { Interrupted, visitForge } from "./visit.ts";
import { carryOut, refusalOf } from "./write.ts";

/** A run whose loops have all ended waits no longer than this for the sake of a draft or a comment. */
const LAST_WRITES_MS = 10 * 60_000;

export async function tendForge(context: Context, run: Run): Promise<void> {
  // The command whose event woke the run may still hold the lock, and have yet to give the run the forge's token.
  await run.exclusive(() => {});
  const link = run.forge;
  const mayAsk = (): boolean => !run.facts.suspended && !run.facts.trouble && run.decide().state !== "finished";
  if (!mayAsk()) link.failing = undefined;
  if (!mayAsk() || (link.failing?.retryAt ?? 0) > Date.now()) return;

  const { signal } = link;
  const writers = run.decide().writes.map(({ loop }) => loop);
  const tasks = [() => lookIfDue(context, run), ...writers.map((loop) => () => writeAll(context, run, loop, mayAsk))];
  const faults: Fault[] = [];
  for (const task of tasks) {
    // One failure may concern one pull request, and must not hold up the others. Two mean that the forge is failing.
    if (faults.length > 1 || faults[0]?.retryAt) break;
    try {
      await task();
    } catch (error) {
      if (signal.aborted || error instanceof Interrupted) return;
      const fault = faultOf(error);
      if (!fault) throw error;
      faults.push(fault);
    }
  }
  const fault = faults.at(-1);
  await (fault ? noteFault(run, fault) : noteAnswer(run));
}

async function lookIfDue(context: Context, run: Run): Promise<void> {
  const { facts, forge: link } = run;
  const { steps } = run.decide();
  const now = Date.now();
  const watched = [...facts.loops.values()].filter(({ name, proposal, issue }) => {
    const hasEnded = ["done", "stopped"].includes(steps.get(name)?.kind ?? "");
    return proposal.pull?.state === "open" || (issue && !hasEnded);
  });
  const isDue = link.failing || now - link.lookedAt >= lookIntervalMs(now - facts.updatedAt, watched.length);
  const overdue = watched.filter(({ name }) => {
    const step = steps.get(name);
    return step?.kind === "await-review" && step.until <= now;
  });
  const loops = isDue ? watched : overdue;
  if (loops.length > 0) await look(visitForge(context, run), loops);
  if (isDue) link.lookedAt = Date.now();
}

async function writeAll(context: Context, run: Run, loop: LoopFacts, mayAsk: () => boolean): Promise<void> {
  const { refused } = run.forge;
  const next = (): ForgeWrite | undefined => run.decide().writes.find((each) => each.loop === loop)?.write;
  if ((refused.get(loop.name)?.retryAt ?? 0) > Date.now()) return;
  for (let write = next(); write && mayAsk(); write = next()) {
    try {
      await carryOut(visitForge(context, run), loop, write);
      refused.delete(loop.name);
    } catch (error) {
      // A locked conversation forbids comments, which does not mean that the token lacks a permission.
      const isLocked = write.kind === "comment" && error instanceof ForgeError && error.kind === "forbidden";
      const fault = faultOf(error);
      if (!fault || (fault.kind !== "refused" && !isLocked)) throw error;
      const tries = (refused.get(loop.name)?.tries ?? 0) + 1;
      refused.set(loop.name, { tries, retryAt: Date.now() + backOffMs(tries) });
      // The pull request may have just been closed.
      run.forge.lookedAt = 0;
      if (tries < REFUSALS_BELIEVED) return;
      refused.delete(loop.name);
      await run.note(refusalOf(loop, write, fault.message));
    }
  }
}

async function noteAnswer(run: Run): Promise<void> {
  if (run.forge.failing) run.emit("changed");
  run.forge.failing = undefined;
  if (run.facts.forgeOutage) await run.note({ type: "forge-outage" });
}

async function noteFault(run: Run, fault: Fault): Promise<void> {
  const { forge: link, facts } = run;
  const { since = awakeMs(), tries = 0, denials = 0 } = link.failing ?? {};
  const streak = { tries: tries + 1, denials: fault.kind === "passing" ? 0 : denials + 1 };
  const haveAllEnded = (): boolean =>
    [...run.decide().steps.values()].every(({ kind }) => kind === "done" || kind === "stopped");
  const boundMs = Math.min(providerWaitMs(facts.spec), haveAllEnded() ? LAST_WRITES_MS : Number.POSITIVE_INFINITY);
  const response = responseTo(fault, { ...streak, waitedMs: awakeMs() - since }, boundMs, Date.now());
  if (response.kind === "wait") {
    link.failing = { ...streak, since, retryAt: Date.now() + response.ms, message: fault.message };
    run.emit("changed");
    if (response.tell && !facts.forgeOutage) await run.note({ type: "forge-outage", message: link.warning });
    return;
  }
  link.failing = undefined;
  await run.exclusive(async () => {
    if (!haveAllEnded())
      return run.record({
        type: "troubled",
        cause: "fault",
        message: `${response.message} All work is kept. Fix the cause, then resume the run.`,
      });
    // There is nothing left to pause, so the run finishes, and says what it could not write.
    for (let [next] = run.decide().writes; next; [next] = run.decide().writes)
      await run.record(refusalOf(next.loop, next.write, response.message));
  });
}
