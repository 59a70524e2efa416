// The commands that ask the controller to do one thing, and print its answer.

import { existsSync } from "node:fs";
import { runPath } from "@loopyard/client";
import { InputError, listOf, type ResumeRequest, type Secrets } from "@loopyard/core";
import { Connection } from "../client/connection.ts";
import type { OnRun } from "../client/named-run.ts";
import { EXIT, reportFailure } from "../failure.ts";
import { say } from "../terminal/output.ts";

type OnLoops = OnRun & { all?: boolean };

export function pause(loops: string[], options: OnLoops): Promise<number> {
  return act("pause", loops, options);
}

export function resume(loops: string[], options: OnLoops & Omit<ResumeRequest, "secrets">): Promise<number> {
  const { passes, budgetUsd, runBudgetUsd } = options;
  return act("resume", loops, options, { passes, budgetUsd, runBudgetUsd });
}

export function kill(loops: string[], options: OnLoops): Promise<number> {
  if (loops.length === 0 && !options.all) throw new InputError("Name the loop to kill, or give --all.");
  return act("kill", loops, options);
}

export function steer(loop: string, text: string, options: OnRun & { clear?: boolean }): Promise<number> {
  if (Boolean(options.clear) === (text.trim() !== "")) throw new InputError("Give either the text or --clear.");
  return act("steer", [loop], options, { text: options.clear ? "" : text });
}

export function approve(loop: string, options: OnRun & { commit?: string }): Promise<number> {
  return act("approve", [loop], options, { commit: options.commit });
}

export function reject(
  loop: string,
  text: string,
  options: OnRun & { commit?: string; takeBack?: boolean },
): Promise<number> {
  if (options.takeBack) {
    if (text !== "") throw new InputError("Give either the reason or --take-back.");
    return act("unreject", [loop], options, { commit: options.commit });
  }
  if (text.trim() === "") throw new InputError("Give a reason for the rejection. The next pass is told that reason.");
  return act("reject", [loop], options, { text, commit: options.commit });
}

export function pick(loop: string, options: OnRun & { commit?: string }): Promise<number> {
  return act("pick", [loop], options, { commit: options.commit });
}

export function draft(loop: string, options: OnRun): Promise<number> {
  return act("draft", [loop], options);
}

async function act(action: string, loops: string[], { run, all }: OnLoops, body: object = {}): Promise<number> {
  if (all && loops.length > 0) throw new InputError("Name loops or give --all, not both.");
  await using connection = await Connection.open();
  const { api } = connection;
  const id = await api.pick(run);
  const names = [...new Set(loops)];
  // Check every name first, so that a typo in one name leaves all the loops unchanged.
  if (names.length > 1) {
    const { races } = await api.run(id, 0);
    for (const name of names) if (!races.some((race) => race.name === name)) await api.loop(id, name);
  }
  const startsPasses = ["resume", "approve", "reject", "unreject", "pick"].includes(action);
  const request = startsPasses || action === "draft" ? { ...body, secrets: await secretsFor(connection) } : body;

  // All at once, because `kill` answers only when its pass has ended.
  const paths = names.length > 0 ? names.map((name) => runPath(id, name)) : [runPath(id)];
  const replies = await Promise.allSettled(paths.map((path) => api.post(`${path}/${action}`, request)));
  let status: number = EXIT.done;
  for (const reply of replies) {
    if (reply.status === "fulfilled") say(reply.value.message);
    else status = reportFailure(reply.reason);
  }
  if (startsPasses && status === EXIT.done) await tellWhatIsLeft(connection, id, action === "resume");
  return status;
}

/** The loops that are still paused and, after `resume`, the edits to the manifest that the run does not have. */
async function tellWhatIsLeft({ api }: Connection, id: string, resumed: boolean): Promise<void> {
  const run = await api.run(id, 0);
  const paused = run.loops.filter(({ state }) => state === "paused").map(({ name }) => name);
  if (paused.length > 0) say(`Still paused: ${listOf(paused)}. \`loopyard resume --all --run ${id}\` lets them go on.`);
  if (!resumed) return;
  const { findManifest, loadManifest } = await import("../manifest/load.ts");
  const file = run.manifest ?? findManifest(process.cwd());
  if (!file || !existsSync(file)) return;
  try {
    const { key, spec } = await loadManifest(file, process.cwd());
    const { message } = await api.post(`${runPath(id)}/unapplied`, { key, spec });
    if (message) say(message);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    say(`The run goes on as it was started. Its manifest cannot be used as it is now: ${error.message}`);
  }
}

export async function secretsFor({ isLocal }: Connection): Promise<Secrets> {
  return isLocal ? (await import("../client/secrets.ts")).secretsIn(process.env) : {};
}
