import { AwakeTimer, commitsOf, LOST_PASS, messageOf, type Order, oneLine } from "@loopyard/core";
import { fullDisk } from "@loopyard/disk";
import { ServiceError } from "@loopyard/sandbox";
import { takeBaseline } from "./baseline.ts";
import { Cancelled, type Handover, type Job } from "./job.ts";
import { coordinateMerge } from "./merge/coordinator.ts";
import { carryOutPass } from "./pass/pass.ts";

/** Once a report has taken this long, the status line says that the worker is waiting for the controller. */
const SLOW_MS = 3_000;

/** Carries out an order and reports it, whatever happens. */
export async function attempt(job: Job): Promise<void> {
  const { order, runCache, link } = job;
  const full = fullDisk(runCache.dir);
  if (full) return void (await handIn(job, Promise.reject(full)));
  if (order.kind === "gate") return void (await handIn(job, coordinateMerge({ ...job, order })));
  const uploadArtifact = (content: Buffer): Promise<unknown> => link.artifact(order.runId, content);
  if (order.kind === "baseline") return void (await handIn(job, takeBaseline({ ...job, order, uploadArtifact })));

  const loopWorkspace = job.loopWorkspaces.get(order.loop);
  await loopWorkspace.exclusive(async () => {
    const whole = await handIn(job, carryOutPass({ ...job, order, uploadArtifact }));
    // Unless the whole report was accepted, the worktree may hold work that the controller's repository lacks.
    await (whole ? loopWorkspace.reported() : loopWorkspace.salvage(link));
  });
}

/** Says whether the controller took a report with all of the attempt's work in it. */
async function handIn(job: Job, work: Promise<Handover>): Promise<boolean> {
  const { order, runCache, link, output } = job;
  const failed = (error: unknown): Handover => failure(job, order, error);
  const done = await work.catch(failed);
  // A failing controller may keep the attempt waiting here, and the status line must not show a finished activity.
  using _slow = new AwakeTimer(
    () => job.show({ text: "The worker waits for the controller to accept the result." }),
    SLOW_MS,
  );
  // On a full disk the agent could not write, so it is not to blame for the outcome of its pass.
  const full = fullDisk(runCache.dir);
  const handover = full ? spoiled(done, full) : done;
  const pushing = handover.push
    ? runCache.push(handover.push, commitsOf(order), job.signal).then(
        () => handover,
        (error: unknown) => spoiled(handover, error),
      )
    : handover;
  const [{ push: _, ...delivery }] = await Promise.all([pushing, output.close()]);
  const counted = await link.report(order, { ...delivery, contacts: job.providerHealth.contacts() });
  const { report } = delivery;
  return counted && report.kind === "pass" && delivery.outputs !== undefined;
}

function failure({ log, output }: Job, order: Order, error: unknown): Handover {
  if (error instanceof Cancelled) return { report: { kind: "abandoned" } };
  log.error(
    { run: order.runId, token: order.token, error: error instanceof Error ? error.stack : error },
    "an attempt failed",
  );
  output.say(messageOf(error));
  // A service's message ends with lines of its log, and is bounded already.
  const fault = error instanceof ServiceError ? error.message : oneLine(messageOf(error), 500);
  return { report: { kind: "abandoned", fault } };
}

/**
 * Replaces the report of work that cannot be pushed or trusted. A pass's work stays in its worktree, to be salvaged.
 */
function spoiled({ report }: Handover, error: unknown): Handover {
  const fault = oneLine(messageOf(error), 500);
  return {
    report:
      report.kind === "pass"
        ? { kind: "pass", result: LOST_PASS, fault, refusedHosts: [], waitedMs: 0 }
        : { kind: "abandoned", fault },
  };
}
