import type { CheckResult, JudgeContext } from "@loopyard/core";
import { removalsAllowedBy, sourcesToRead } from "@loopyard/runners";
import pLimit from "p-limit";
import type { Job } from "../job.ts";
import type { RunCache } from "../run-cache/run-cache.ts";
import type { Judged } from "./observe.ts";

/** Past these, a test is held to be the user's unless its report names its file. */
const FILES = 500;
const FILE_BYTES = 1024 * 1024;

/** The text of the test files that bear on a verdict. Checks with no report need none. */
export async function readSources(
  { runCache }: Job,
  base: string,
  { tree, editedPaths }: { tree: string; editedPaths: string[] },
  expectations: { bound: Judged; previous?: CheckResult }[],
): Promise<JudgeContext["sources"]> {
  const previous = expectations.flatMap(({ bound: { check }, previous }) =>
    check.kind === "command" && check.report && !check.hidden && previous ? previous : [],
  );
  if (previous.length === 0) return undefined;
  const basePaths = (await runCache.filesAt(base)).map(({ path }) => path);
  const wanted = sourcesToRead(previous, editedPaths, basePaths);
  return {
    basePaths,
    base: await readTexts(runCache, base, wanted.base),
    now: await readTexts(runCache, tree, wanted.now),
  };
}

export async function readTexts(runCache: RunCache, treeish: string, paths: string[]): Promise<Map<string, string>> {
  const limit = pLimit(4);
  const texts = new Map<string, string>();
  const readOne = async (path: string): Promise<void> => {
    const text = await runCache.textAt(treeish, path, FILE_BYTES);
    if (text !== undefined) texts.set(path, text);
  };
  await Promise.all(paths.slice(0, FILES).map((path) => limit(readOne, path)));
  return texts;
}

/** Finds the files whose tests this attempt's agent may remove. The gate judges the work of every loop. */
export function mayRemoveFrom({ runCache, order }: Job): (path: string) => boolean {
  return removalsAllowedBy(order.kind === "gate" ? runCache.spec.loops : [runCache.loopSpec(order.specName)]);
}
