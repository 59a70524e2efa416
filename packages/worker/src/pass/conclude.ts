// From a pass's assessment to its commit and its report.
import { clip, failuresOf, type Head, oneLine, type PassOrder, type PassReport, passMessage } from "@loopyard/core";
import type { Session } from "../agent/session.ts";
import { type Handover, type Job, refusedHostsOf } from "../job.ts";
import type { Assessment } from "./assess.ts";
import type { PreparedPass } from "./prepare.ts";

const CLAIM =
  /<promise>[^<]{0,80}<\/promise>|\bEXIT_SIGNAL:\s*true|\b(?:all (?:tasks|tests) (?:are |now )*(?:complete|done|pass))/i;

export async function conclude(
  job: Job<PassOrder>,
  { start, protection }: PreparedPass,
  session: Session,
  snapshot: string,
  assessment: Assessment,
): Promise<Handover> {
  const { runCache, order } = job;
  const { outcome, rejection, verdict, tick, progress } = assessment;
  const sessions = [session, ...assessment.reviews.map((review) => review.session)];
  const results = [...verdict, ...assessment.extra];
  const checks = results.map(({ summary }) => summary);
  const kept = outcome === "accepted" || outcome === "unchanged";
  // A planning pass's forbidden changes are undone on the branch, but kept in the pass's commit.
  const tree = outcome === "unchanged" && order.mode === "plan" ? snapshot : assessment.tree;
  const { merging } = order.head;
  const stillMerging =
    merging && assessment.conflicts.length > 0 ? { ...merging, conflicts: assessment.conflicts } : undefined;

  const changes = await runCache.changes(start, tree);
  const filesChanged = await runCache.countFiles(start, tree);
  // A search lists what each pass tried, so every pass needs a title.
  const untitled = order.search && filesChanged > 0 ? `Change ${changes.map(({ path }) => path).join(", ")}` : "";
  const title = oneLine(session.commitMessages.trim().split("\n")[0] || order.task?.title || untitled, 72);
  let commit: string | undefined;
  if (filesChanged > 0 || outcome === "accepted") {
    const spendUsd = sessions.reduce((sum, each) => sum + each.spendUsd, 0);
    const message = passMessage({ ...order, title, agentMessages: session.commitMessages, outcome, checks, spendUsd });
    // The first commit without conflict markers becomes the merge, so commits with markers are in no branch's history.
    commit = await runCache.commit(
      tree,
      outcome === "accepted" && merging && !stillMerging ? merging.parents : [order.head.commit],
      message,
    );
  }
  const standing = verdict.map(({ summary }) => summary);
  let head: Head | undefined;
  if (outcome === "accepted" && commit)
    head = { commit, base: order.head.base, checks: standing, merging: stillMerging };
  else if (kept) head = { ...order.head, checks: standing };

  const remarks = [
    ...sessions.flatMap((each) => each.remarks),
    ...assessment.remarks,
    ...agentRemarks(order, session, assessment),
  ];
  const peakContextTokens = Math.max(...sessions.map((each) => each.peakContextTokens));
  const troubled = sessions.some(({ halt }) => halt?.kind === "delay" || halt?.kind === "account");
  const ending = troubled && outcome !== "interrupted" ? { kind: "provider" as const } : session.ending;
  const aside = stillMerging && outcome === "accepted";
  const lastWords = session.blocked || (outcome === "unchanged" ? session.finalMessage : "");
  const result = {
    outcome,
    ending,
    commit,
    aside,
    title: title || undefined,
    rejection,
    remedy: assessment.remedy ?? protection.remedyForComplaint({ text: lastWords, blocked: Boolean(session.blocked) }),
    checks,
    tick,
    comparison: assessment.comparison,
    filesChanged,
    peakContextTokens,
    progress,
  };
  const postponed = troubled && outcome === "unchanged" && !tick;
  job.output.say(
    postponed ? "No pass was used." : `Pass ${order.number}: ${outcome}${rejection ? `. ${rejection}` : "."}`,
  );

  const plansAside = order.mode === "plan" && (order.task || order.cause?.kind === "replan");
  const planned = plansAside ? session.taskPlan?.trim() || session.finalMessage : undefined;
  return {
    report: {
      kind: "pass",
      head,
      result: postponed
        ? undefined
        : { ...result, remarks: remarks.slice(0, 12).map((remark) => oneLine(remark, 500)) },
      ...consequences(sessions, assessment),
      refusedHosts: refusedHostsOf(job),
      waitedMs: sessions.reduce((sum, each) => sum + each.waitedMs, 0),
    },
    verdict: head && verdict,
    outputs: Object.fromEntries(
      results.filter(({ output }) => output).map(({ summary, output }) => [summary.id, output]),
    ),
    failures: failuresOf(results),
    notes: session.notes,
    taskPlan: planned,
    push: commit,
  };
}

function agentRemarks(
  { task }: PassOrder,
  { failure, finalMessage }: Session,
  { verdict, tick }: Assessment,
): string[] {
  const green = verdict.length > 0 && verdict.every(({ summary }) => summary.status === "green");
  const taskOpen = task !== undefined && (tick === undefined || tick === "refused");
  const claim = green && !taskOpen ? undefined : CLAIM.exec(finalMessage)?.[0];
  const fact = green ? "its task is still open" : "the checks are not all green";
  return [
    ...(failure ? [`The agent failed: ${failure}`] : []),
    ...(claim ? [`The agent claimed to be done ("${claim}"), but ${fact}.`] : []),
  ];
}

/** What the pass means for the loop and the run, beyond its verdict. */
function consequences(
  sessions: Session[],
  { outcome, reviews }: Assessment,
): Pick<PassReport, "halt" | "delay" | "refusal"> {
  const halts = sessions.flatMap(({ halt }) => halt ?? []);
  const delay = halts.find((halt) => halt.kind === "delay");
  const refusal = halts.find((halt) => halt.kind === "account")?.message;
  const stop = (halt: PassReport["halt"]): Pick<PassReport, "halt" | "delay" | "refusal"> => ({ halt, delay, refusal });

  const [own] = sessions;
  const impossible = reviews.find(({ result }) => result?.impossible)?.result;
  const broke = halts.find((halt) => halt.kind === "budget");
  const unstartable = sessions.find(
    ({ ending, missing }, index) =>
      missing || ((ending.code === 126 || ending.code === 127) && (index > 0 || outcome === "unchanged")),
  );
  if (own?.blocked) return stop({ reason: "blocked", message: `The agent says: ${own.blocked}` });
  if (impossible)
    return stop({
      reason: "blocked",
      message: `The reviewer says that the work is impossible: ${clip(impossible.output, 1_000)}`,
    });
  if (broke && broke.scope !== "pass") return stop({ reason: "budget", message: broke.message, scope: broke.scope });
  if (!unstartable) return stop(undefined);
  const why = unstartable.missing ?? unstartable.failure ?? clip(unstartable.finalMessage, 300, "end");
  return stop({ reason: "agent-failed", message: `The agent's program could not start: ${oneLine(why, 400)}` });
}
