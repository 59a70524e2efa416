// Warnings of scripts that decide a verdict, and that the agent may rewrite.

import type { LoopSpec } from "@loopyard/core";
import { fieldsOf, parseJson, pathMatcher, type TreeEntry, tidyPath } from "@loopyard/core";
import type { Protection } from "./protection.ts";

/** What a package manager runs when it installs a project. */
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

/** Warns of scripts that a check, `start` or setup runs, directly or through package.json. */
export async function editableCheckWarnings(
  loop: LoopSpec,
  protection: Protection,
  baseFiles: TreeEntry[],
  read: (path: string) => Promise<string | undefined>,
): Promise<string[]> {
  const scripts = fieldsOf(fieldsOf(parseJson(await read("package.json"))).scripts);
  const { start, setup } = loop.environment;
  const checks = loop.checks.flatMap((check) => ("run" in check ? [check.run] : []));
  const byChecks = filesRunBy([...checks, ...(start ? [start] : [])], scripts);
  const bySetup = filesRunBy(setup ? [setup.run] : [], scripts);
  const isProtected = new Set(protection.files);
  const isFreed = pathMatcher(loop.unprotect);
  return baseFiles
    .filter(({ path }) => (byChecks.has(path) || bySetup.has(path)) && !isProtected.has(path) && !isFreed(path))
    .map(({ path }) => {
      const who = byChecks.has(path) ? "A check" : "The setup";
      return `${who} of loop ${loop.name} runs ${path}, which the agent may edit. Add it to \`protect\`.`;
    });
}

function filesRunBy(first: string[], scripts: Record<string, unknown>): Set<string> {
  const commands = new Set(first);
  const run = new Set<string>();
  for (const command of commands) {
    for (const [, name = ""] of command.matchAll(/\b(?:npm|pnpm|yarn)\s+(?:run\s+)?([\w:-]+)/g)) {
      const installs = /^(ci|i|install)$/.test(name) && !command.includes("--ignore-scripts");
      for (const script of installs ? INSTALL_SCRIPTS.map((each) => scripts[each]) : [scripts[name]]) {
        if (typeof script === "string") commands.add(script);
      }
    }
    if (/(^|[\s;&|])make\b/.test(command)) run.add("Makefile");
    for (const [, path = ""] of command.matchAll(
      /(?:\b(?:node|tsx|python3?|bash|sh|ruby)\s+(?:-\S+\s+)*|^|[;&|])(?=\s*["']?([\w./-]+))/g,
    )) {
      run.add(tidyPath(path));
    }
  }
  return run;
}
