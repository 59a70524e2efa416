import { isUnfollowed, type LoopFacts, outracedBy, type ResumeRequest, resumeEvents } from "@loopyard/core";
import type { Context } from "../context.ts";
import { admit } from "../forge/access.ts";
import { keepGoing, loopsNamed, namesOf } from "./control.ts";
import type { Run } from "./run.ts";
import { refreshUpstream } from "./source.ts";
import { refuseMissingKeys } from "./submit.ts";

/** Lifts a pause, raises caps, and lets stopped loops go on. With no names, it is for the whole run. */
export async function resume(
  context: Context,
  run: Run,
  names: string[] | undefined,
  request: ResumeRequest,
): Promise<string> {
  const followsAgain = (loop: LoopFacts): boolean => names !== undefined && isUnfollowed(loop);
  const hasMore = run.facts.trouble || run.decide().state !== "finished" || run.view(0).counts.stopped > 0;
  if (hasMore || [...run.facts.loops.values()].some(followsAgain))
    await admit(
      context,
      { spec: run.facts.spec, secrets: { ...run.secrets, ...request.secrets } },
      { despiteOutage: true },
    );
  const message = await run.exclusive(async () => {
    const { secrets, ...raises } = request;
    const { facts } = run;
    const decision = run.decide();
    const name = names?.join(", ");
    const loops = names ? [...new Set(names.flatMap((each) => loopsNamed(run, each)))] : loopsNamed(run, undefined);
    const winner = loops.length === 1 && loops[0] && outracedBy(loops[0]);
    if (winner) return `${name} lost its race to ${winner}, so there is nothing to resume.`;
    const allDone = loops.every((loop) => decision.steps.get(loop.name)?.kind === "done" && !followsAgain(loop));
    if (allDone && decision.state === "finished" && facts.publication?.kind !== "waiting") {
      return `${name ?? run.id} is done, so there is nothing to resume.`;
    }
    const named = name === undefined ? undefined : loops;
    const { events, resumed } = resumeEvents(facts, decision, run.spend, { ...raises, named });
    refuseMissingKeys(context, facts.spec, { ...run.secrets, ...secrets });
    const where = keepGoing(context, run, secrets);
    for (const event of events) await run.record(event);
    return `Resumed ${name === undefined || resumed.length === 0 ? run.id : namesOf(resumed)}.${where}`;
  });
  if (run.decide().state === "finished") return message;
  // The branch may have been rewritten or deleted meanwhile, so it is read before any pass is paid for.
  await refreshUpstream(context, run);
  const { trouble } = run.facts;
  if (trouble?.cause !== "branch") return message;
  return [`${run.id} is paused. ${trouble.message}`, ...(trouble.commands ?? [])].join("\n  ");
}
