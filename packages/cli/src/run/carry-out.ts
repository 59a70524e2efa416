import { runPath } from "@loopyard/client";
import {
  formatUsd,
  messageOf,
  plural,
  type RunView,
  runCommand,
  type SubmitReply,
  unlessAborted,
} from "@loopyard/core";
import { Connection } from "../client/connection.ts";
import { serverUrl } from "../client/server.ts";
import { EXIT } from "../failure.ts";
import { Display } from "../terminal/display.ts";
import { printJson, tell } from "../terminal/output.ts";
import { destination } from "../terminal/words.ts";
import { follow } from "./follow.ts";
import { preflight } from "./preflight.ts";
import { type Manifest, prepareRequest, type RunOptions, rejoin, urlNamesOf } from "./submit.ts";

interface Errand {
  manifest: Manifest;
  options: RunOptions;
  /** Where the server's address and the secrets are looked up. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** What to type after an interruption. */
  wayBack: string;
}

/** For the steps before a run exists. A failure after Ctrl-C is caused by the Ctrl-C, since git gets the signal too. */
export async function interruptible(signal: AbortSignal, act: () => Promise<number>): Promise<number> {
  try {
    return await act();
  } catch (error) {
    if (!signal.aborted) throw error;
    tell("Interrupted. Nothing is lost: give the same command to go on.");
    return EXIT.interrupted;
  }
}

/** Submits the manifest, follows its run, and returns the exit status. */
export async function carryOut(errand: Errand): Promise<number> {
  const { manifest, options, env, signal } = errand;
  const stream = options.json ? process.stderr : process.stdout;
  const display = new Display(stream);
  signal.throwIfAborted();
  if (!serverUrl(env)) await unlessAborted(preflight(manifest.spec, env), signal);
  for (const warning of manifest.warnings) tell(`warning: ${warning}`);

  await using connection = await Connection.open({ env, urlNames: urlNamesOf(manifest), signal });
  const request = await unlessAborted(prepareRequest(connection, manifest, options, env, signal), signal);
  signal.throwIfAborted();
  // Not cut short by Ctrl-C: only the reply says which run to suspend.
  const reply = await connection.api.post<SubmitReply>("/runs", request);
  for (const notice of reply.notices) display.say(notice);
  const { id, schedule } = reply;
  if (schedule) {
    display.say(`${manifest.spec.name} is scheduled (${schedule.cron}). Its next run is at ${schedule.nextAt}.`);
    display.say(`\`${runCommand(manifest, "--new")}\` runs it now, and \`loopyard schedules\` lists the schedules.`);
  }
  if (id === null) {
    if (options.json) printJson(reply);
    return EXIT.done;
  }

  const atStart = await connection.api.run(id);
  if (reply.joined) display.news.skipPast(atStart);
  display.say(openingLine(atStart, reply.joined));
  let link = dashboardLink(connection, id, stream);
  display.say(`Dashboard: ${link}`);
  if (options.detach && !signal.aborted) {
    display.say(
      `The run goes on in the background. \`loopyard status\` shows it, and \`${runCommand(manifest)}\` follows it.`,
    );
    if (options.json) printJson(atStart);
    return EXIT.done;
  }

  try {
    const run = await follow({
      connection,
      id,
      display,
      signal,
      async rejoin() {
        await rejoin(connection, id, request);
        const before = link;
        link = dashboardLink(connection, id, stream);
        if (link !== before) display.say(`The dashboard has moved: ${link}`);
      },
    });
    display.finish(run);
    if (options.json) printJson(run);
    return run.loops.every(({ state }) => state === "done") ? EXIT.done : EXIT.short;
  } catch (error) {
    if (!signal.aborted) throw error;
    await suspend(connection, atStart, display, errand);
    return EXIT.interrupted;
  }
}

async function suspend(connection: Connection, atStart: RunView, display: Display, errand: Errand): Promise<void> {
  const { api, session } = connection;
  display.say("Interrupted. Saving the work of the running passes.");
  const said = await api.post(`${runPath(atStart.id)}/suspend`, { hold: session.id }).then(
    ({ message }) => message,
    (error: unknown) => `${messageOf(error)} ${connection.isLocal ? "The work is kept." : "The run may be going on."}`,
  );
  const run = await api.run(atStart.id).catch(() => atStart);
  display.finish({ ...run, attention: run.attention.filter(({ kind }) => kind !== "paused") });
  display.say(`\n${said}\n${errand.wayBack}`);
  if (errand.options.json) printJson(run);
}

function openingLine({ id, loops, into, forge, spendUsd, budgetUsd }: RunView, joined: boolean): string {
  const spent = spendUsd > 0 ? `, of which ${formatUsd(spendUsd)} is spent` : "";
  const what = `${plural(loops.length, "loop")}, ${destination(into, forge)}`;
  return `${joined ? "Going on with" : "Started"} ${id}: ${what}. It can spend at most ${formatUsd(budgetUsd)}${spent}.`;
}

/** Piped output is often a CI log, where a server's token must not end up. */
function dashboardLink({ api, isLocal }: Connection, id: string, stream: NodeJS.WriteStream): string {
  const link = `${api.url}/login?next=/runs/${id}`;
  return isLocal || stream.isTTY ? `${link}#token=${encodeURIComponent(api.token)}` : link;
}
