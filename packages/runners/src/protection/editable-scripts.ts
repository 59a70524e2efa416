// Warnings of scripts that decide a verdict, and that the agent may rewrite.

import { type LoopSpec, pathMatcher, type TreeEntry } from "@loopyard/core";
import { commandsOf } from "../scripts/commands.ts";
import { Project, type ReadFile } from "../scripts/project.ts";
import { Reach } from "../scripts/reach.ts";
import type { Protection } from "./protection.ts";

/** Warns of scripts that a check, `start` or setup runs, directly or through package.json. */
export async function editableCheckWarnings(
  loop: LoopSpec,
  protection: Protection,
  baseFiles: TreeEntry[],
  read: ReadFile,
): Promise<string[]> {
  const paths = baseFiles.map(({ path }) => path);
  const project = new Project(paths, read);
  const filesRunBy = async (commands: string[]): Promise<Set<string>> => {
    const reach = new Reach(project);
    for (const command of commands) await reach.follow(command, "");
    return reach.files;
  };
  const { setup, ...environment } = loop.environment;
  const byChecks = await filesRunBy(commandsOf({ ...loop, environment }));
  const bySetup = await filesRunBy(setup ? [setup.run] : []);
  const isProtected = new Set(protection.files);
  const isFreed = pathMatcher(loop.unprotect);
  return paths
    .filter((path) => (byChecks.has(path) || bySetup.has(path)) && !isProtected.has(path) && !isFreed(path))
    .map((path) => {
      const who = byChecks.has(path) ? "A check" : "The setup";
      return `${who} of loop ${loop.name} runs ${path}, which the agent may edit. Add it to \`protect\`.`;
    });
}
