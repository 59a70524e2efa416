// Format 1 stored no decision with the end of an attempt. These are the rules that it went by, and they never change.
import type { Consequences, EventOf } from "./events.ts";
import { type RunFacts, slotOf } from "./facts.ts";

export function consequencesInFormat1(run: RunFacts, { loop: name, end, at }: EventOf<"attempt-ended">): Consequences {
  const faults = (slotOf(run, name)?.faults ?? 0) + 1;
  const fault = "fault" in end ? end.fault : undefined;
  const loop = run.loops.get(name ?? "");
  const task = loop?.attempt?.work.kind === "pass" ? loop.attempt.work.task : undefined;
  const stalled = loop?.caps.stall.taskId === task?.id ? (loop?.caps.stall.passes ?? 0) + 1 : 1;
  return {
    retryAt: fault ? at + Math.min(15_000, 500 * 2 ** faults) : undefined,
    pauseRun: faults >= 8 || /ENOSPC|no space left on device/i.test(fault ?? ""),
    park: loop !== undefined && loop.role.kind !== "task" && stalled >= loop.spec.limits.stuckAfter,
  };
}
