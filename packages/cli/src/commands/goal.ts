import { InputError, oneLine, runCommand, unlessAborted } from "@loopyard/core";
import { serverUrl } from "../client/server.ts";
import { pullProblem } from "../engine.ts";
import { withImage } from "../goal/image.ts";
import { type Goal, keepManifest } from "../goal/manifest.ts";
import { surveyProject } from "../init/survey.ts";
import { findManifest, loadManifest } from "../manifest/load.ts";
import { carryOut, interruptible } from "../run/carry-out.ts";
import type { RunOptions } from "../run/submit.ts";
import { say } from "../terminal/output.ts";
import { validate } from "./validate.ts";

type GoalOptions = Omit<Goal, "text"> & RunOptions & { image?: string; try?: boolean };

export function goal(text: string, options: GoalOptions, signal: AbortSignal): Promise<number> {
  if (text.trim() === "")
    throw new InputError('Say what should be true, as in: loopyard goal "the README lists every flag"');
  if (options.check?.some((run) => run.trim() === "")) throw new InputError("--check needs a command.");
  return interruptible(signal, async () => {
    const surveyed = await unlessAborted(surveyProject(process.cwd()), signal);
    // A server's workers have engines of their own.
    const pull = serverUrl() && !options.try ? async () => undefined : pullProblem;
    const survey = await unlessAborted(withImage(surveyed, options.image, pull), signal);
    const { file, edited } = await keepManifest(survey, { ...options, text });
    const unused = findManifest(process.cwd()) ?? findManifest(survey.root);
    const commands = [...survey.checks.map(({ run }) => run), ...(options.check ?? [])];
    const judges = [...commands.map((run) => `\`${oneLine(run, 100)}\` passes`), "a reviewer finds the goal met"];
    const found = [
      ...survey.notes,
      `The goal is done when ${new Intl.ListFormat("en-GB").format(judges)}.`,
      commands.length === 0 && "Nothing but the reviewer judges the work. `--check COMMAND` adds a check.",
      `The goal's manifest, which you may edit, is ${file}`,
    ];
    const lines = [
      unused && `\`loopyard goal\` does not read ${unused}.`,
      ...(edited ? [`Using ${file}, as you edited it.`] : found),
    ];
    say(lines.filter(Boolean).join("\n"), options.json ? process.stderr : process.stdout);
    if (options.try) return validate(file, options, signal);

    const manifest = await unlessAborted(loadManifest(file, process.cwd()), signal);
    return carryOut({
      manifest,
      options,
      env: process.env,
      signal,
      wayBack: `To resume it:\n  ${runCommand(manifest)}`,
    });
  });
}
