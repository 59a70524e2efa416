// Which agent a pass gets, with which prompt, and why.
import type { AgentSpec, LoopSpec } from "../../spec/spec.ts";
import { plural } from "../../text.ts";
import type { PassCause, PassMode, TaskRef } from "../facts/terms.ts";

const PLANNER_PROMPT = `You are the planner. Study the specs and the code, and search before you assume that something is missing.
Do not implement anything: the briefing below says what to write, and where.
`;

export function agentForPass(
  spec: LoopSpec,
  { mode, cause }: { mode: PassMode; cause?: PassCause },
): { agent: AgentSpec; prompt: string } {
  if (mode === "plan") {
    const builtIn = `${PLANNER_PROMPT}\nThe builder's instructions, for context only:\n\n${spec.prompt}`;
    return { agent: spec.planner?.agent ?? spec.agent, prompt: spec.planner?.prompt ?? builtIn };
  }
  const rescue = cause?.kind === "rescue" ? spec.onStuck?.[cause.step - 1] : undefined;
  return rescue?.kind === "agent"
    ? { agent: rescue.agent, prompt: rescue.prompt ?? spec.prompt }
    : { agent: spec.agent, prompt: spec.prompt };
}

/** Such as "claude (claude-opus-5-5)". */
export function agentName({ kind, model }: AgentSpec): string {
  return model ? `${kind} (${model})` : kind;
}

/** The text completes the phrase "by AGENT, ". */
export function describeCause(cause: PassCause): string {
  if (cause.kind === "audit")
    return `to look for stubs and duplicates after ${plural(cause.builds, "build pass", "build passes")}`;
  const purpose = cause.kind === "replan" ? "to plan again" : "as a rescue";
  return `${purpose} after ${plural(cause.stalled, "pass", "passes")} without progress (step ${cause.step} of onStuck)`;
}

/** What the agent is told of the pass's cause. */
export function briefOnCause({ cause, task }: { cause?: PassCause; task?: TaskRef }): string {
  if (!cause) return "";
  if (cause.kind === "audit") {
    return `Go over what the last ${plural(cause.builds, "build pass", "build passes")} made. Look for stubs, placeholders, skipped tests, duplicated code and gaps against the specs, also behind tasks that are ticked. Add a task for each such problem that you find, and no task if you find no problem.`;
  }
  const stalled = `The last ${plural(cause.stalled, "pass", "passes")} made no progress`;
  if (cause.kind === "rescue")
    return `${stalled}, so you are called in. Find out why, and do not repeat what those passes tried.`;
  const where = cause.task ? ` on this task: ${cause.task.title} (id: ${cause.task.id})` : "";
  // A pass with a task of its own is told elsewhere where to write its plan, and cannot add to the plan file.
  const how =
    cause.task && !task
      ? " To have those steps done first, add them as that task's subtasks or dependencies. The next passes at that task get your last message."
      : "";
  return `${stalled}${where}. Find out why, and plan another way, in smaller steps.${how}`;
}
