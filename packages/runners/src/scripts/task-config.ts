// What Turborepo and Nx run besides the task that they are asked for.
import { fieldsOf, isRecord, nameOf } from "@loopyard/core";
import { parseDocument } from "yaml";
import type { Project } from "./project.ts";

const CONFIG = /^(turbo\.jsonc?|nx\.json|project\.json)$/;

/** `^build`, `web#build` and `web:build` are all some package's `build`. */
const spellings = (task: string): string[] => [task.replace(/^\^|^.*#/, ""), task.replace(/^[^:]*:/, "")];

function stringsUnder(value: unknown, keys: RegExp, wanted = false): string[] {
  if (typeof value === "string") return wanted ? [value] : [];
  return Object.entries(fieldsOf(value)).flatMap(([key, each]) => stringsUnder(each, keys, wanted || keys.test(key)));
}

/** These files may have comments. What is left is JSON with trailing commas, which YAML reads. */
function parseConfig(text = ""): unknown {
  const document = parseDocument(text.replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g, "$1"), {
    uniqueKeys: false,
  });
  return document.errors.length > 0 ? undefined : document.toJS();
}

/** The tasks with all that they depend on, and the commands that the config gives them. Nothing if it is unreadable. */
export async function expandTasks(
  project: Project,
  members: string[],
  asked: string[],
): Promise<{ names: string[]; commands: string[] } | undefined> {
  const files = [...project.paths].filter((path) => CONFIG.test(nameOf(path)));
  const configs = await Promise.all(files.map(async (path) => parseConfig(await project.read(path))));
  if (!configs.every(isRecord)) return undefined;
  for (const folder of members) configs.push(fieldsOf((await project.json(folder)).nx));
  const tasks = configs.flatMap((config) =>
    ["tasks", "pipeline", "targetDefaults", "targets"].flatMap((key) => Object.entries(fieldsOf(config[key]))),
  );
  const names = new Set(asked);
  const commands: string[] = [];
  for (const name of names) {
    for (const [, task] of tasks.filter(([key]) => key === name || spellings(key).includes(name))) {
      for (const next of stringsUnder(task, /^(dependsOn|with|script)$/).flatMap(spellings)) names.add(next);
      commands.push(...stringsUnder(task, /^commands?$/));
    }
  }
  return { names: [...names], commands };
}
