import type { Attention, RunView } from "../../api/views.ts";
import { oneLine, plural } from "../../text.ts";
import { isTrialStop } from "../decide/breakers.ts";
import type { Decision } from "../decide/decide.ts";
import { landsPartway } from "../decide/next-phase.ts";
import { awaitedApproval, type Step } from "../decide/next-step.ts";
import type { RunFacts } from "../facts/facts.ts";
import type { LoopFacts } from "../facts/loop.ts";
import { raceGoesOn } from "../facts/race.ts";
import { SERVICE_FAULT } from "../work/services.ts";
import { finishedTasksPhrase } from "./landed-tasks.ts";
import { isPublished } from "./landing.ts";
import { outageMessages } from "./outages.ts";
import { pullAttention } from "./pull-request.ts";
import { pickAttention, picksDue } from "./race-view.ts";
import { runCommand } from "./run-command.ts";
import { continueCommand, stopAdvice } from "./stop-advice.ts";

export function pauseOf(run: RunFacts, decision: Decision): RunView["pause"] {
  const { state, steps } = decision;
  if (state === "finished") return null;
  if (run.trouble) return { cause: run.trouble.cause, message: run.trouble.message };
  if (state !== "paused") return null;
  const red = [...steps.values()].find((step) => step.kind === "await-branch");
  if (red) return { cause: "branch-red", message: red.message };
  const pauses = new Set(
    [...run.loops.values()].map(({ name, person }) => steps.get(name)?.kind === "paused" && person.paused),
  );
  const left = entryLeftByTrial(run, decision);
  if (left && !pauses.has("by-name"))
    return {
      cause: "suspended",
      message: `The race ${left.spec.race} is not decided, since --passes stopped ${left.name}.`,
    };
  if (run.suspended || (pauses.has("with-run") && !pauses.has("by-name")))
    return { cause: "suspended", message: "The run was interrupted. Nothing is lost." };
  return { cause: "user", message: "The run is paused." };
}

/** An entry that `run --passes` has stopped, and that its race waits for. */
function entryLeftByTrial(run: RunFacts, { steps }: Decision): LoopFacts | undefined {
  return [...run.loops.values()].find((loop) => {
    const step = steps.get(loop.name);
    return (
      step?.kind === "stopped" && isTrialStop(loop, step) && raceGoesOn(run, loop.spec.race, (name) => steps.get(name))
    );
  });
}

/** What needs a person, the most pressing first. */
export function attentionOf(run: RunFacts, decision: Decision): Attention[] {
  if (run.cleaned) return [];
  const items: Attention[] = [];
  const pause = pauseOf(run, decision);
  if (pause) {
    const selfHealing = pause.cause === "branch-red" && !run.suspended;
    // The gate's service may need an edit to the manifest, which `resume` would not read.
    const afterEdit = pause.message.startsWith(SERVICE_FAULT) ? [continueCommand(run)] : [];
    // `resume` would lift the suspension, but leave the cap that `run --passes` set.
    const goOn =
      pause.cause === "suspended" && entryLeftByTrial(run, decision) ? runCommand(run) : "loopyard resume --all";
    items.push({
      kind: "paused",
      loop: null,
      message: pause.message,
      commands: selfHealing ? [] : [...(run.trouble?.commands ?? afterEdit), goOn],
    });
  }
  for (const { message } of outageMessages(run, decision))
    items.push({ kind: "outage", loop: null, message, commands: [] });
  if (run.forgeOutage && !pause && decision.state !== "finished")
    items.push({ kind: "outage", loop: null, message: run.forgeOutage.message, commands: [] });
  items.push(...picksDue(run, decision).map(pickAttention));
  for (const loop of run.loops.values()) {
    const step = decision.steps.get(loop.name);
    if (step?.kind === "stopped" && raceGoesOn(run, loop.spec.race, (name) => decision.steps.get(name))) continue;
    if (step) items.push(...loopAttention(run, loop, step));
  }
  const { publication } = run;
  if (!isPublished(run) && run.spec.source.kind === "pushed") {
    const message = "The work that landed is on the server, and is not on your branch yet.";
    items.push({ kind: "unpublished", loop: null, message, commands: [`loopyard pull ${run.id}`] });
  } else if (publication && publication.kind !== "published" && decision.gate.kind === "idle" && !run.merge.attempt) {
    items.push({ kind: "unpublished", loop: null, message: publication.why, commands: [publication.command] });
  }
  for (const { count, text, cause } of run.undelivered.values()) {
    const message = `${plural(count, "notification")} could not be delivered. ${cause} The last one said: ${text}`;
    items.push({ kind: "undelivered", loop: null, message, commands: [] });
  }
  return items;
}

function loopAttention(run: RunFacts, loop: LoopFacts, step: Step): Attention[] {
  const { name } = loop;
  const item = (kind: Attention["kind"], message: string, commands: string[] = []): Attention => ({
    kind,
    loop: name,
    message,
    commands,
  });
  if (step.kind === "done") return pullAttention(loop, step);
  const items = [...loop.refusedHosts.values()].map((message) =>
    item("network", `${name}: ${message}`, [continueCommand(run)]),
  );
  if (loop.plan.parked.length > 0) {
    items.push(
      item(
        "parked",
        `${name} parked (set aside) tasks on which it made no progress: ${oneLine(loop.plan.parked.map(({ title }) => title).join("; "), 400)}`,
      ),
    );
  }
  const commit = awaitedApproval(step)?.slice(0, 10);
  if (commit) {
    const commands = [
      `loopyard diff ${name}`,
      ...(loop.head?.checks.some(({ artifacts }) => artifacts) ? [`loopyard artifacts ${name}`] : []),
      `loopyard approve ${name} --commit ${commit}`,
      `loopyard reject ${name} --commit ${commit} "…"`,
    ];
    const standing = landsPartway(loop) ? finishedTasksPhrase(loop) : "is green";
    items.unshift(item("approval", `${name} ${standing} and waits for approval of ${commit}.`, commands));
  }
  if (step.kind === "stopped" && step.reason !== "dependency") {
    const { message, commands } = stopAdvice(run, loop, step);
    items.unshift(item("stopped", message, commands));
  }
  return items;
}
