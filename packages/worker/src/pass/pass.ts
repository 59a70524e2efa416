import { providersOf } from "@loopyard/agents";
import { agentName, describeCause, LOST_PASS, messageOf, type PassOrder, type PassReport } from "@loopyard/core";
import { missingKeyMessage, missingToken, tokenVariablesIn, upstreamsFrom } from "@loopyard/gateway";
import { ImageError, ServiceError } from "@loopyard/sandbox";
import { installAgent, runAgent, type Session } from "../agent/session.ts";
import { Cancelled, type Handover, type Job, refusedHostsOf } from "../job.ts";
import { ContainerJudges } from "../judge/container-judges.ts";
import { SetupBarred } from "../setup/refusals.ts";
import { type Assessment, assess, unjudged } from "./assess.ts";
import { conclude } from "./conclude.ts";
import { type PreparedPass, prepare } from "./prepare.ts";
import { Prewarmer } from "./prewarmer.ts";

/** One pass: an agent with an empty context, one snapshot, one verdict. The caller holds the loop's workspace. */
export async function carryOutPass(job: Job<PassOrder>): Promise<Handover> {
  const { runCache, order } = job;
  const { head } = order;
  await runCache.catchUp(order);
  const bare = (more: Partial<PassReport>): Handover => ({
    report: { kind: "pass", refusedHosts: refusedHostsOf(job), waitedMs: 0, ...more },
  });
  const refusal = missingKey(job);
  if (refusal) return bare({ refusal });

  const loopWorkspace = job.loopWorkspaces.get(order.loop);
  // The order was made before the controller knew of this work.
  const salvaged = await loopWorkspace.salvage(job.link);
  order.unfinished.push(...salvaged.filter(({ number }) => order.unfinished.every((each) => each.number !== number)));
  using prewarmer = new Prewarmer(job);
  let begun = false;
  try {
    const prepared = await prepare(job);
    const { assignment, workspace, protection } = prepared;
    const { environment, onStuck = [] } = runCache.loopSpec(order.specName);
    // Install rescue agents now, so that a failure shows at the start of the run rather than in the night.
    for (const rescue of onStuck) if (rescue.kind === "agent") await installAgent(job, rescue.agent);
    if (order.cause)
      job.output.say(`Pass ${order.number} is by ${agentName(assignment.agent)}, ${describeCause(order.cause)}.`);
    const exclude = workspace.neverCommitted;
    await using judges = new ContainerJudges(job, head.base, protection.files);
    if (order.mode !== "plan") judges.warmUp(environment, assignment.prepared, head.commit);
    const session = await runAgent(job, {
      ...assignment,
      async onOpen(box) {
        job.signal.throwIfAborted();
        loopWorkspace.sandbox = box;
        await loopWorkspace.begin({ token: order.token, number: order.number, head: head.commit, exclude });
        begun = true;
        job.link.prompt(order, assignment.prompt).catch(() => {});
        prewarmer.prepare(box, assignment.worktree.files);
      },
    });
    const { tree, oversize, undone } = await assignment.worktree.snapshot({ exclude: await workspace.exclusions() });
    const { halt, ...assessment } = await assessUnlessInterrupted(job, judges, prepared, session, tree);
    if (oversize.length > 0)
      assessment.remarks.push(`Files over 100 MB were left out of the commit: ${oversize.slice(0, 5).join(", ")}`);
    if (undone.length > 0)
      assessment.remarks.push(
        `A submodule cannot be moved or edited, so these changes were undone: ${undone.slice(0, 5).join(", ")}`,
      );
    const handover = await conclude(job, prepared, session, tree, assessment);
    if (halt && handover.report.kind === "pass") handover.report.halt ??= halt;
    prewarmer.settle(handover);
    return handover;
  } catch (error) {
    if (error instanceof ImageError && !begun) return bare({ halt: haltFor(job, error) });
    if (!begun) throw error;
    // The worktree still holds the work, and is salvaged as soon as possible.
    if (error instanceof Cancelled) return bare({ result: { ...LOST_PASS, ending: { kind: error.why } } });
    return bare({ result: LOST_PASS, fault: messageOf(error) });
  }
}

/** An interrupted pass keeps its commit, and does not count against the cap on passes. */
async function assessUnlessInterrupted(
  job: Job<PassOrder>,
  judges: ContainerJudges,
  prepared: PreparedPass,
  session: Session,
  tree: string,
): Promise<Assessment & Pick<PassReport, "halt">> {
  try {
    job.signal.throwIfAborted();
    if (session.halt?.kind === "closed") throw new Cancelled("lost");
    return await assess(job, judges, prepared, session, tree);
  } catch (error) {
    if (error instanceof ServiceError || error instanceof SetupBarred) {
      const remarks = [
        `The work could not be judged, since ${error instanceof SetupBarred ? "setup" : "a service"} failed.`,
      ];
      return { ...unjudged("interrupted", tree, { remarks }), halt: haltFor(job, error) };
    }
    if (!(error instanceof Cancelled)) throw error;
    session.ending = { kind: error.why };
    return unjudged("interrupted", tree);
  }
}

function haltFor({ output }: Job, { message }: ImageError): PassReport["halt"] {
  output.say(message);
  return { reason: "setup-failed", message };
}

/** Without its key or its tokens an agent would only burn passes. */
function missingKey({ runCache, order, secretsFor }: Job<PassOrder>): string | undefined {
  const secrets = secretsFor(order.runId);
  const loop = runCache.loopSpec(order.specName);
  const upstreams = upstreamsFrom(secrets);
  const missing = providersOf(loop).find((provider) => !upstreams[provider]);
  return missing ? missingKeyMessage(missing) : missingToken(loop.environment.credentials, tokenVariablesIn(secrets));
}
