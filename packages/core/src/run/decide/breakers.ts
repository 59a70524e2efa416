import { formatDuration, oneLine, plural } from "../../text.ts";
import { awaitsPlanner, type LoopFacts } from "../facts/loop.ts";
import type { StopReason } from "../facts/terms.ts";
import { agentName } from "../work/pass-agent.ts";
import { passLimit, timeLeftMs } from "./caps.ts";
import { answersBeforeLanding } from "./each-task.ts";
import { patience, rescuesOf } from "./rescue.ts";

export interface Stop {
  reason: StopReason;
  message: string;
}

/** An agent that gets nowhere on this many tasks in a row is not tried on the rest of a long plan. */
const PARKED_IN_A_ROW = 5;

const stuck = (message: string): Stop => ({ reason: "stuck", message });

/** Why a loop that has not met its goal may not have another pass. */
export function trippedBreaker(loop: LoopFacts): Stop | undefined {
  if (loop.halt) return loop.halt;
  const stop = noProgress(loop) ?? spentCap(loop);
  if (stop && loop.gate.failure && !backOnPlan(loop)) {
    const { conflicts, failures } = loop.gate.failure;
    const why =
      loop.head?.merging || failures.length === 0 ? `it conflicts in ${conflicts.join(", ")}` : failures[0]?.problem;
    return { reason: "merge-failed", message: `It could not land: ${oneLine(why ?? "")}. ${stop.message}` };
  }
  if (stop || loop.caps.passesUsed < (loop.caps.trialEnd ?? Number.POSITIVE_INFINITY)) return stop;
  return { reason: "pass-limit", message: "It has had the passes that --passes allowed." };
}

/** The loop has had its pass on the gate's failure, and only its open tasks hold it up now. */
function backOnPlan({ phase, head, plan }: LoopFacts): boolean {
  return phase.kind === "resolving" && !phase.owesPass && !head?.merging && (plan.current?.open ?? 0) > 0;
}

function spentCap(loop: LoopFacts): Stop | undefined {
  if (loop.caps.passesUsed >= passLimit(loop)) {
    return { reason: "pass-limit", message: `It reached its cap of ${plural(passLimit(loop), "pass", "passes")}.` };
  }
  if (timeLeftMs(loop) > 0) return undefined;
  return {
    reason: "time-limit",
    message: `It reached its time limit of ${formatDuration(loop.spec.limits.durationMs ?? 0)}.`,
  };
}

function noProgress(loop: LoopFacts): Stop | undefined {
  const { stall } = loop.caps;
  const plan = loop.plan.current;
  const { stuckAfter } = loop.spec.limits;

  const unplanned = plan && (!plan.exists || awaitsPlanner(loop));
  if (unplanned && stall.passes === 0 && loop.caps.passesUsed >= stuckAfter * (loop.caps.resumes + 1)) {
    return stuck(`No planning pass wrote a usable ${loop.spec.plan?.file}.`);
  }
  if (stall.parked >= PARKED_IN_A_ROW) return stuck(`It got nowhere on ${stall.parked} tasks in a row.`);
  if (plan && plan.open > 0 && !plan.next && !answersBeforeLanding(loop) && (!loop.gate.failure || backOnPlan(loop))) {
    return stuck(noTaskCanStart(plan.open, loop.plan.parked.length));
  }
  if (stall.passes < patience(loop)) return undefined;
  const stop = describeStall(loop);
  const tried = rescuesOf(loop).map((rescue) => (rescue.kind === "agent" ? agentName(rescue.agent) : "a new plan"));
  return tried.length > 0 ? { ...stop, message: `${stop.message} No rescue helped: ${tried.join(", then ")}.` } : stop;
}

function describeStall({ passes, caps: { stall } }: LoopFacts): Stop {
  const last = passes.filter(({ mode, outcome }) => mode !== "plan" && outcome !== "interrupted").slice(-stall.passes);
  const which = `${last.length === 1 ? "pass" : "passes"} ${new Intl.ListFormat("en-GB").format(last.map(({ number }) => String(number)))}`;
  if (last.every(({ outcome, ending }) => outcome === "unchanged" && ending.code)) {
    const why = last.at(-1)?.remarks.join(" ");
    return {
      reason: "agent-failed",
      message: `The agent exited with an error and changed nothing in ${which}. ${why}`.trim(),
    };
  }
  if (last.every(({ outcome }) => outcome === "unchanged")) return stuck(`Nothing changed in ${which}.`);
  const failed = last.at(-1)?.checks.reduce((sum, { tests }) => sum + (tests?.failed ?? 0), 0);
  if (failed && last.every(({ outcome }) => outcome === "accepted")) {
    return stuck(`The same ${plural(failed, "test")} failed in ${which}.`);
  }
  const rejection = last.findLast((pass) => pass.rejection)?.rejection;
  return stuck(
    `There was no progress in ${which}.${rejection ? ` The last rejected pass: ${oneLine(rejection)}` : ""}`,
  );
}

function noTaskCanStart(open: number, parked: number): string {
  const others = open - parked;
  const causes = [
    ...(parked > 0 ? [`${plural(parked, "is", "are")} parked`] : []),
    ...(others > 0
      ? [
          `${plural(others, "is", "are")} blocked, or ${others === 1 ? "depends" : "depend"} on a task that cannot start`,
        ]
      : []),
  ];
  return `${plural(open, "task is", "tasks are")} left, and none can start: ${causes.join(", and ")}.`;
}

/** Whether only `run --passes` has stopped the loop, so that the next `run` goes on with it. */
export function isTrialStop(loop: LoopFacts, { reason }: Stop): boolean {
  return reason === "pass-limit" && loop.caps.passesUsed < passLimit(loop);
}
