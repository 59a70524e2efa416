import {
  formatUsd,
  InputError,
  LIMITS,
  type LoopSpec,
  type Manifest,
  type RunSpec,
  type TreeEntry,
} from "@loopyard/core";
import { isIgnored, readSource } from "@loopyard/git";
import { openTasks, parseDraft, parsePlan, planDoubts } from "@loopyard/plans";
import { editableCheckWarnings, protectionFor } from "@loopyard/runners";

/** A rough price of one task with a frontier model. It only decides whether to warn. */
const TASK_USD = 0.5;

/** Checks the spec against the commit that the run starts from. Refuses bad plans, and returns warnings. */
export async function inspectBase(
  manifest: Manifest,
  spec: RunSpec,
  root: string,
  commit: string,
  baseFiles: TreeEntry[],
): Promise<string[]> {
  const source = readSource(root, commit);
  const texts = new Map<string, Promise<string | undefined>>();
  const read = (path: string): Promise<string | undefined> => {
    const text =
      texts.get(path) ?? source.readFile(commit, path, LIMITS.planBytes).then((bytes) => bytes?.toString("utf8"));
    texts.set(path, text);
    return text;
  };

  const warnings: string[] = [];
  for (const [index, loop] of spec.loops.entries()) {
    warnings.push(...(await editableCheckWarnings(loop, protectionFor(spec, loop.name, baseFiles), baseFiles, read)));
    try {
      if (!loop.plan) continue;
      const { file } = loop.plan;
      const text = await read(file);
      if (text === undefined && (await isIgnored(root, file)))
        throw new InputError(
          `git ignores ${file}, so no pass could commit it. \`git check-ignore -v ${file}\` shows the rule to remove.`,
        );
      warnings.push(...planWarnings(spec, loop, file, text), ...planDoubts(file, text ?? ""));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      manifest.loops[index]?.report(["plan"], error.message);
    }
  }
  manifest.throwIfProblems();
  return warnings;
}

function planWarnings(spec: RunSpec, loop: LoopSpec, file: string, text: string | undefined): string[] {
  if (loop.planner?.when === "start" && parseDraft(file, text ?? "").length === 0)
    return text?.trim()
      ? [`${file} has no checkboxes or other tasks, so the planner of ${loop.name} may rewrite it.`]
      : [];
  // A loop that comes earlier may be there to write the plan.
  if (text === undefined && loop.after.length > 0)
    return [`${file} is not committed on ${spec.branch}, so ${loop.name} stops unless an earlier loop writes it.`];
  if (text === undefined) {
    throw new InputError(
      `${file} is not committed on ${spec.branch}. Commit it, or add \`planner: { when: start }\` to have it written.`,
    );
  }
  const open = openTasks(parsePlan(file, text)).length;
  if (loop.plan?.split && spec.loops.length + open > LIMITS.loopsWithTasks) {
    throw new InputError(`splitting its ${open} tasks would exceed the limit of ${LIMITS.loopsWithTasks} loops a run.`);
  }
  const budget = Math.min(loop.limits.budgetUsd, spec.budgetUsd ?? Number.POSITIVE_INFINITY);
  if (loop.agent.kind === "command" || budget >= open * TASK_USD) return [];
  return [
    `${loop.name} has a budget of ${formatUsd(budget)} for ${open} open tasks, which looks too small. The budget never grows by itself: raise \`budgetUsd\`.`,
  ];
}
