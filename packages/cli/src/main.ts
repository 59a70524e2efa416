#!/usr/bin/env node
// Each command is imported when it is used, so that `--help` and the client commands start quickly.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { assetsDir } from "./assets.ts";
import { interruption, shutdown } from "./signals.ts";

/**
 * These commands only print, so they end when nobody reads their output any more. Every other command goes on, since
 * its exit status says whether its work succeeded.
 */
const END_WITH_THEIR_READER = ["status", "logs", "diff", "report", "tasks"];
/** These commands go on even if their output is lost for another reason, such as a full disk. */
const OUTLIVE_THEIR_OUTPUT = ["run", "goal", "demo", "serve", "worker", "pause", "resume", "kill", "pull"];

function whole(least: number, most = 1_000_000): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

function dollars(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give dollars above zero, such as 12.50.");
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

let status = 0;
const program = new Command("loopyard")
  .description("Runs coding agents in parallel, unattended loops, and lands only what passes its checks.")
  .version(JSON.parse(readFileSync(join(assetsDir, "package.json"), "utf8")).version)
  .exitOverride()
  .showHelpAfterError("(--help shows the usage)")
  .addHelpText(
    "after",
    "\nExit status: 0 done; 1 a loop stopped unfinished, or the command failed; 2 bad input;\n3 the machine lacks something; 130 interrupted.",
  );

function command(usage: string, summary: string): Command {
  return program.command(usage).description(summary);
}

function onRun(usage: string, summary: string): Command {
  return command(usage, summary).option("--run <run>", "the run (default: the latest)");
}

function startsRun(usage: string, summary: string): Command {
  return command(usage, summary)
    .option("--detach", "leave the run going in the background")
    .option("--continue", "go on with the latest run, including its stopped loops, and apply edits to the manifest")
    .option("--new", "start a new run even if one is unfinished")
    .option("--passes <n>", "stop each loop after this many passes, as a trial", whole(1))
    .option(...JSON_FLAG);
}

/** Makes the command's result the exit status. */
function does<Args extends unknown[]>(act: (...args: Args) => Promise<number>): (...args: Args) => Promise<void> {
  return async (...args) => {
    status = await act(...args);
  };
}

const JSON_FLAG = ["--json", "print one JSON document"] as const;
const SLOTS = ["--slots <n>", "how many jobs the worker takes at once", whole(1), 8] as const;
const control = () => import("./commands/control.ts");

program.commandsGroup("Start:");
command("demo", "run the example, with no key and no cost")
  .option("--live", "use a real model, with your key")
  .option(...JSON_FLAG)
  .action(
    does(async (options) => {
      const signal = interruption();
      return (await import("./commands/demo.ts")).demo(options, signal);
    }),
  );
command("init", "write a manifest for this repository").action(
  does(async () => (await import("./commands/init.ts")).init({})),
);
command("doctor", "check this machine").action(does(async () => (await import("./commands/doctor.ts")).doctor()));
command("validate [file]", "check a manifest, and show it expanded")
  .option("--try", "also run setup and the checks on the base, with no key and no agent")
  .option(...JSON_FLAG)
  .action(
    does(async (file, options) => {
      const signal = options.try ? interruption() : undefined;
      return (await import("./commands/validate.ts")).validate(file, options, signal);
    }),
  );
command("tasks <file>", "print a task file as it is understood")
  .option(...JSON_FLAG)
  .action(does(async (file, options) => (await import("./commands/tasks.ts")).tasks(file, options)));
startsRun("run [file]", "start or resume the manifest's run, and follow it").action(
  does(async (file, options) => {
    const signal = interruption();
    return (await import("./commands/run.ts")).run(file, options, signal);
  }),
);
startsRun("goal <text...>", "work towards a goal with no manifest, until the project's checks and a reviewer agree")
  .option("--check <command>", "a command that must pass too; may be given again", collect)
  .addOption(
    new Option("--agent <kind>", "the agent and its reviewer (default: claude)").choices([
      "claude",
      "codex",
      "gemini",
      "opencode",
      "copilot",
    ]),
  )
  .option("--model <name>", "the model (default: the agent's own)")
  .option("--budget-usd <usd>", "the most dollars that the run may spend (default: 25)", dollars)
  .option("--image <name>", "the container image (default: what `init` would choose)")
  .option("--try", "only run setup and the checks on the base, with no key and no agent")
  .action(
    does(async (words, options) => {
      const signal = interruption();
      return (await import("./commands/goal.ts")).goal(words.join(" "), options, signal);
    }),
  );

program.commandsGroup("Look:");
onRun("status [run]", "show where each loop stands")
  .option(...JSON_FLAG)
  .action(does(async (run, options) => (await import("./commands/status.ts")).status(run, options)));
onRun("logs <loop>", "print a loop's transcript")
  .option("-f, --follow", "go on until the loop ends")
  .option("--pass <n>", "only this pass; 0 is the preparation", whole(0))
  .action(does(async (loop, options) => (await import("./commands/logs.ts")).logs(loop, options)));
onRun("diff <loop>", "print a loop's work as a patch")
  .option("--pass <n>", "only this pass, even a rejected one", whole(1))
  .action(does(async (loop, options) => (await import("./commands/diff.ts")).diff(loop, options)));
onRun("artifacts <loop>", "list or save the files that a loop's checks left for you")
  .option("--pass <n>", "the files of this pass; 0 is the base (default: the loop's latest commit)", whole(0))
  .option("--out <folder>", "save them in this new or empty folder")
  .option(...JSON_FLAG)
  .action(does(async (loop, options) => (await import("./commands/artifacts.ts")).artifacts(loop, options)));
onRun("report [run]", "print a run's report in Markdown")
  .option(...JSON_FLAG)
  .action(does(async (run, options) => (await import("./commands/report.ts")).report(run, options)));

program.commandsGroup("Control:");
onRun("pause [loop...]", "pause loops once their passes end (default: all)")
  .option("--all", "every loop")
  .action(does(async (loops, options) => (await control()).pause(loops, options)));
onRun("resume [loop...]", "let paused or stopped loops go on (default: all)")
  .option("--all", "every loop")
  .option("--passes <n>", "allow this many more passes", whole(1))
  .option("--budget-usd <usd>", "the loop's new budget, counting what it has spent", dollars)
  .option("--run-budget-usd <usd>", "the run's new budget, counting what it has spent", dollars)
  .action(does(async (loops, options) => (await control()).resume(loops, options)));
onRun("kill [loop...]", "stop loops at once, keeping their work")
  .option("--all", "every loop")
  .action(does(async (loops, options) => (await control()).kill(loops, options)));
onRun("steer <loop> [text...]", "give an instruction to every later pass of a loop")
  .option("--clear", "remove the steer")
  .action(does(async (loop, words, options) => (await control()).steer(loop, words.join(" "), options)));
onRun("approve <loop>", "approve a loop's commit that waits for approval")
  .option("--commit <sha>", "only if this is the commit that waits")
  .action(does(async (loop, options) => (await control()).approve(loop, options)));
onRun("reject <loop> [text...]", "send a loop's waiting commit back to its agent, with the reason")
  .option("--commit <sha>", "only if this is the commit that waits")
  .option("--take-back", "withdraw the rejection, if the loop has made no newer commit")
  .action(does(async (loop, words, options) => (await control()).reject(loop, words.join(" "), options)));
onRun("pick <loop>", "choose an entry as the winner of its race")
  .option("--commit <sha>", "only if the entry is at this commit")
  .action(does(async (loop, options) => (await control()).pick(loop, options)));

program.commandsGroup("Afterwards:");
onRun("draft <loop>", "open a stopped loop's work as a draft pull request").action(
  does(async (loop, options) => (await control()).draft(loop, options)),
);
onRun("pull [run]", "fetch a run's results into this repository").action(
  does(async (run, options) => (await import("./commands/pull.ts")).pull(run, options)),
);
command("clean", "free the disk of finished runs")
  .option("--run <run>", "only this run (default: every finished one)")
  .option("--caches", "also empty the download and compiler caches")
  .option("--force", "with --run: clean the run even if your repository lacks its work")
  .action(does(async (options) => (await import("./commands/clean.ts")).clean(options)));

program.commandsGroup("On a server:");
command("serve", "run the controller, the dashboard and a worker")
  .option("--port <n>", "the port; 0 picks a free one", whole(0, 65_535), 7717)
  .option("--host <address>", "the address to listen on", "127.0.0.1")
  .option("--no-worker", "leave the work to `loopyard worker`")
  .option(...SLOTS)
  .addOption(new Option("--while-needed").hideHelp())
  .action(
    does(async (options) => {
      const signals = shutdown();
      return (await import("./commands/serve.ts")).serve(options, signals);
    }),
  );
command("worker", "work for the server in LOOPYARD_SERVER")
  .option(...SLOTS)
  .option("--numbered-home", "use the first of LOOPYARD_HOME/1, /2, … that no other worker has")
  .action(
    does(async (options) => {
      const signals = shutdown();
      return (await import("./commands/worker.ts")).worker(options, signals);
    }),
  );
command("schedules", "list the server's schedules")
  .option("--remove <id>", "remove this schedule")
  .action(does(async (options) => (await import("./commands/schedules.ts")).schedules(options)));

process.stderr.on("error", () => {});
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  const name = program.args[0] ?? "";
  if (error.code === "EPIPE" && END_WITH_THEIR_READER.includes(name)) process.exit(status);
  if (error.code === "EPIPE" || OUTLIVE_THEIR_OUTPUT.includes(name)) return;
  process.stderr.write(`loopyard: the output could not be written: ${error.message}\n`);
  process.exit(1);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) status = error.exitCode === 0 ? 0 : 2;
  else status = (await import("./failure.ts")).reportFailure(error);
}
// A library's idle connection or timer must not keep a finished command, or its lock, alive.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit(status);
