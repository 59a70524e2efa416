// The negative control with no worker: a project is a map of files, and `run` gives what a check says of one.
import type { Observation } from "@loopyard/core";
import { evaluateCheck, isTestSource, runControl, Suite } from "../src/index.ts";

export type Files = Record<string, string>;

const CHECK = { kind: "command", run: "test", timeoutMs: 60_000, report: "junit.xml" } as const;

/** The control's outcome for `edits` to `files`. They have to make the check green. */
export async function controlOn(files: Files, edits: Files, run: (files: Files) => Promise<Observation>) {
  const now = { ...files, ...edits };
  const resultOf = async (tree: Files) => evaluateCheck(CHECK, [await run(tree)], { id: "a#1", editedPaths: [] });
  const [base, result] = [await resultOf(files), await resultOf(now)];
  if (result.summary.status !== "green") throw new Error(`${result.summary.problem}\n${result.output}`);
  const suite = new Suite({
    paths: Object.keys(now).filter(isTestSource),
    read: async (paths) => new Map(paths.map((path) => [path, now[path]])),
  });
  const runOn = (tree: Files) => (copy: Map<string, string>) => run({ ...tree, ...Object.fromEntries(copy) });
  return runControl({ suite, result, base, mayDropFiles: false, run: runOn(now), runOnBase: runOn(files) }, () => true);
}
