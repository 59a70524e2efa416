import { InputError, MissingError, type Secrets, whyNoDraft } from "@loopyard/core";
import type { Context } from "../context.ts";
import { admit } from "../forge/access.ts";
import { goOn, loopsNamed } from "./control.ts";
import type { Run } from "./run.ts";

const OPEN_TIMEOUT_MS = 60_000;

/** Opens a stopped loop's work as a draft pull request. */
export async function draft(context: Context, run: Run, name: string, secrets: Secrets): Promise<string> {
  loopsNamed(run, name);
  const loop = run.loop(name);
  const { spec } = run.facts;
  if (!spec.forge) throw new InputError(`${run.id} does not have \`merge.via: pull-request\`, so it opens no draft.`);
  const refuse = (): void => {
    if (run.decide().steps.get(name)?.kind !== "stopped")
      throw new InputError(`${name} has not stopped. Only the work of a stopped loop is opened as a draft.`);
    const why = whyNoDraft(loop);
    if (why) throw new InputError(`${name} ${why}.`);
    if (run.facts.trouble)
      throw new InputError(`${run.id} is paused, and writes nothing to the forge. ${run.facts.trouble.message}`);
  };
  refuse();
  await admit(context, { spec, secrets: { ...run.secrets, ...secrets } });
  await run.exclusive(async () => {
    refuse();
    await goOn(context, run, [loop], secrets);
    await run.record({ type: "draft-asked", loop: name });
  });
  const isWritten = await run.until(() => run.decide().writes.every((each) => each.loop !== loop), OPEN_TIMEOUT_MS);
  const { pull, refusals } = loop.proposal;
  if (refusals.work) throw new MissingError(`The draft of ${name} could not be written. ${refusals.work}`);
  if (isWritten && pull) return `The draft of ${name} is ${pull.url}`;
  return `The draft of ${name} is not open yet. \`loopyard status\` says why, and shows the draft once it is open.`;
}
