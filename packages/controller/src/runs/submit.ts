import { providersOf } from "@loopyard/agents";
import {
  InputError,
  MissingError,
  messageOf,
  type RunSpec,
  runCommand,
  type Secrets,
  type SubmitReply,
  type SubmitRequest,
} from "@loopyard/core";
import {
  credentialsOf,
  mergeSecrets,
  missingKeyMessage,
  missingToken,
  tokenVariablesIn,
  upstreamsFrom,
} from "@loopyard/gateway";
import type { Context } from "../context.ts";
import { admit } from "../forge/access.ts";
import { hasNothingToDo, newIssues } from "../forge/issues.ts";
import { blobsOf } from "./blobs.ts";
import { createRun, unpushedWork } from "./create.ts";
import { handOnNotes } from "./memory.ts";
import type { Run } from "./run.ts";
import { refreshUpstream } from "./source.ts";
import { amendRun, continueRun, leftBehind, nothingNew, runToContinue } from "./take-up.ts";

/** Starts a run of a manifest, joins the manifest's unfinished run, or puts the manifest on its schedule. */
export function submit(context: Context, request: SubmitRequest): Promise<SubmitReply> {
  return context.runs.exclusive(async () => {
    const { spec, key } = request;
    const { schedules } = context.state;
    refuseBrokenSpec(context, spec);
    if (request.fresh && request.continue) throw new InputError("Give --new or --continue, not both.");
    const notices: string[] = [];

    const [latest] = context.runs.ofManifest(key);

    // A run with `--passes` starts at once: as a schedule it would lose that cap.
    if (spec.schedule && !context.whileNeeded && !request.fresh && !request.continue && request.passes === undefined) {
      refuseMissingKeys(context, spec, {});
      await admit(context, { spec, secrets: {} });
      await schedules.set({ key, spec }, spec.schedule).catch((cause: unknown) => {
        throw new InputError(`The schedule "${spec.schedule}" cannot be kept: ${messageOf(cause)}`, { cause });
      });
      const schedule = (await schedules.list()).find((each) => each.key === key)?.view ?? null;
      return { id: null, joined: false, notices: await leftBehind(context, latest), schedule };
    }
    if (spec.schedule && context.whileNeeded)
      notices.push("`schedule` needs a server (`loopyard serve`), so this is a single run.");
    if (!spec.schedule && (await schedules.remove(key)))
      notices.push("The manifest has no `schedule` any more, so its schedule is removed.");

    const unfinished = !request.fresh && latest && isUnfinished(latest) ? latest : undefined;
    const joined = request.continue ? runToContinue(latest) : unfinished;
    const secrets = { ...joined?.secrets, ...request.secrets };
    refuseMissingKeys(context, spec, secrets);
    // Where a run's work goes is fixed when it starts.
    const access = { spec: { ...spec, forge: (joined?.facts.spec ?? spec).forge }, secrets };
    await admit(context, access, { despiteOutage: joined !== undefined });
    const issues = await newIssues(context, access, joined);
    notices.push(...issues.notices);
    // An empty run would become the latest run, and `--continue` could no longer reach the run before it.
    if (!joined && hasNothingToDo(spec, issues))
      return { id: null, joined: false, notices: [...notices, nothingNew(latest)], schedule: null };
    if (!joined) notices.push(...(await leftBehind(context, latest)));
    const run = joined ?? (await createRun(context, access, { key, file: request.file, issues: issues.loops }));
    if (!joined) notices.push(...(await unpushedWork(run)));

    run.secrets = mergeSecrets(run.secrets, request.secrets);
    if (request.hold) context.clients.follow(request.hold, run);
    else context.clients.detach(run);
    await run.exclusive(async () => {
      notices.push(...(await (request.continue ? continueRun : amendRun)(run, spec)));
      if (joined && issues.loops?.length) {
        await handOnNotes(context, key, run.facts.spec, run.files, issues.loops);
        await run.record({ type: "issues-taken", loops: issues.loops });
      }
      if (joined && request.passes === undefined && isOnTrial(run)) {
        notices.push(
          `${run.id} is capped by --passes, and keeps that cap. Once its loops have stopped, \`${runCommand(run.facts)}\` goes on without the cap.`,
        );
      } else await run.record({ type: "attended", trialPasses: request.passes });
    });
    if (joined) await refreshUpstream(context, run);
    return { id: run.id, joined: joined !== undefined, notices, schedule: null };
  });
}

/** Whether a run with `--passes` is under way. A client that joins to follow such a run must not lift its cap. */
function isOnTrial(run: Run): boolean {
  return run.facts.trialPasses !== undefined && !run.facts.suspended && run.decide().state === "running";
}

/** A run that only `--passes` has stopped counts as unfinished, so the next `run` goes on with it. */
function isUnfinished(run: Run): boolean {
  const { state, steps } = run.decide();
  const onTrial = [...run.facts.loops.values()].some((loop) => {
    const step = steps.get(loop.name);
    return step?.kind === "stopped" && step.reason === "pass-limit" && loop.caps.passesUsed === loop.caps.trialEnd;
  });
  return !run.facts.cleaned && (state !== "finished" || onTrial);
}

/** With no worker up, the keys cannot be checked. A worker that later turns out to lack a key pauses the run. */
export function refuseMissingKeys({ roster, whileNeeded }: Context, spec: RunSpec, secrets: Secrets): void {
  const workers = roster.live();
  if (workers.length === 0 && !whileNeeded) return;
  const sent = upstreamsFrom(secrets);
  const missing = spec.loops
    .flatMap(providersOf)
    .find((provider) => !sent[provider] && !workers.some(({ providers }) => providers.includes(provider)));
  const variables = [...tokenVariablesIn(secrets), ...workers.flatMap(({ tokenVariables = [] }) => tokenVariables)];
  const lack = missing ? missingKeyMessage(missing) : missingToken(credentialsOf(spec), variables);
  if (lack) throw new MissingError(`${lack}${whileNeeded ? "" : " The server's workers need it."}`);
}

/** The CLI has checked all this with file and line. A program that calls the API gets the short form. */
function refuseBrokenSpec({ blobs }: Context, spec: RunSpec): void {
  const missing = [...blobsOf(spec)].find((id) => !blobs.has(id));
  if (missing) throw new InputError(`The blob ${missing} has not been uploaded.`);
  const placed = new Set<string>();
  for (let left = spec.loops; left.length > 0; left = left.filter(({ name }) => !placed.has(name))) {
    const ready = left.filter(({ after }) => after.every((name) => placed.has(name)));
    if (ready.length === 0)
      throw new InputError(`\`after\` of ${left[0]?.name} names an unknown loop or forms a cycle.`);
    for (const { name } of ready) placed.add(name);
  }
  if (placed.size < spec.loops.length) throw new InputError("Two loops have the same name.");
  if (!spec.forge && spec.loops.some(({ issues }) => issues)) throw new InputError("`issues` needs a `forge`.");
  const unchecked = spec.loops.find(({ checks }) => checks.length === 0);
  if (unchecked) throw new InputError(`${unchecked.name} has no check.`);
}
