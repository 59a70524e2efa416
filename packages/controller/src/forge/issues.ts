// Which labelled issues get a loop. An issue is taken once for each time that it is given the label.
import {
  type IssueFacts,
  type IssueLoop,
  LIMITS,
  type LoopSpec,
  listOf,
  oneLine,
  type RunSpec,
  runCommand,
} from "@loopyard/core";
import {
  ensureComment,
  type Forge,
  type Issue,
  issueTrust,
  ownComments,
  shownIssue,
  trustedComments,
  unless,
} from "@loopyard/forge";
import type { Context } from "../context.ts";
import type { Run } from "../runs/run.ts";
import { type Access, connect, patiently, unlessPassing } from "./access.ts";
import { takenMarker } from "./comments.ts";

interface Intake {
  /** Absent if the manifest takes no issues. */
  loops?: IssueLoop[];
  notices: string[];
}

/** `joined` is the run that is to get the loops, if it exists. Call it inside the runs' `exclusive`. */
export async function newIssues(context: Context, access: Access, joined?: Run): Promise<Intake> {
  const patterns = (joined?.facts.spec ?? access.spec).loops.filter(({ issues }) => issues);
  if (patterns.length === 0) return { notices: [] };
  const forge = connect(context, access);
  const intake = patiently(() => takeIssues(context, access, forge, patterns, joined));
  if (!joined) return intake;
  return (await intake.catch(unlessPassing)) ?? { notices: ["The forge does not answer, so no new issue was taken."] };
}

async function takeIssues(
  context: Context,
  { spec }: Access,
  forge: Forge,
  patterns: LoopSpec[],
  joined?: Run,
): Promise<Intake> {
  const loops: IssueLoop[] = [];
  const notices: string[] = [];
  const seen = new Set<number>();
  const own = new Set([...(joined?.facts.loops.values() ?? [])].map(({ issue }) => issue?.number));
  const takenBefore: string[] = [];
  const room = LIMITS.loopsPerRun - (joined?.facts.loops.size ?? spec.loops.length - patterns.length);
  for (const { name, issues: { label } = { label: "" } } of patterns) {
    const open = await forge.openIssues(label);
    if (open.length === 0) notices.push(`No open issue has the label "${oneLine(label)}".`);
    for (const issue of open.filter(({ number }) => !seen.has(number))) {
      const { number } = issue;
      seen.add(number);
      if (loops.length >= room && !own.has(number))
        return {
          loops,
          notices: [
            ...notices,
            `A run may have ${LIMITS.loopsPerRun} loops, so the issues from #${number} on are left for the next run.`,
          ],
        };
      const atWork = runAtWorkOn(context, issue);
      if (atWork && atWork !== joined)
        notices.push(`Issue #${number} is not taken, since its loop in ${atWork.id} has not ended.`);
      if (atWork) continue;
      const taken = await take(context, forge, issue, label);
      if (taken === "before") takenBefore.push(...(own.has(number) ? [] : [`#${number}`]));
      else if ("refusal" in taken) notices.push(`Issue #${number} is not taken. ${taken.refusal}`);
      else if (joined && own.has(number))
        notices.push(
          `Issue #${number} was labelled again, but has already had a loop in ${joined.id}. \`${runCommand(joined.facts, "--new")}\` takes the issue again.`,
        );
      else loops.push({ name: `${name}-${number}`, specName: name, issue: taken });
    }
  }
  if (takenBefore.length > 0)
    notices.push(
      `Taken by an earlier run: ${listOf(takenBefore)}. To have an issue tried again, remove its label and add it again.`,
    );
  return { loops, notices };
}

async function take(
  context: Context,
  forge: Forge,
  issue: Issue,
  label: string,
): Promise<IssueFacts | "before" | { refusal: string }> {
  const { number, url, author } = issue;
  const labelling = await forge.labelling(number, label);
  const id = labelling?.id ?? "unknown";
  if (wasTaken(context, url, id)) return "before";
  // The marker in Loopyard's comment shows that a run which this controller does not know has taken the issue.
  if ((await ownComments(forge, number, "progress")).some(({ body }) => body.includes(takenMarker(id))))
    return "before";

  const refuse = async (refusal: string): Promise<{ refusal: string }> => {
    const body = `**Loopyard has not taken this issue.** ${refusal}`;
    await unless(["refused", "forbidden", "not-found"], ensureComment(forge, number, { key: "progress", body }));
    return { refusal };
  };
  const trust = await issueTrust(forge, issue, labelling);
  if (!trust.trusted) return refuse(trust.message);
  const comments = (await trustedComments(forge, number)).map(({ author, body }) => `A comment by ${author}:\n${body}`);
  const { title, body } = trust.vouchedBy === author ? issue : shownIssue(issue);
  const text = [body, ...comments].join("\n\n");
  if (Buffer.byteLength(text) > LIMITS.issueBytes)
    return refuse(
      `With its comments the issue is over ${LIMITS.issueBytes / 1024} KB, and Loopyard never cuts a person's words. Shorten the issue or its comments.`,
    );
  return { number, url, title, text, label, labelling: id };
}

function runAtWorkOn({ runs }: Context, { url }: Issue): Run | undefined {
  const hasEnded = (run: Run, name: string): boolean =>
    ["done", "stopped"].includes(run.decide().steps.get(name)?.kind ?? "");
  return runs
    .current()
    .find((run) => [...run.facts.loops.values()].some(({ name, issue }) => issue?.url === url && !hasEnded(run, name)));
}

export function wasTaken({ runs }: Context, url: string, labelling: string): boolean {
  const taken = [
    ...runs.archived().flatMap(({ issues }) => issues),
    ...runs.current().flatMap(({ facts }) => [...facts.loops.values()].flatMap(({ issue }) => issue ?? [])),
  ];
  return taken.some((issue) => issue.url === url && issue.labelling === labelling);
}

/** A manifest that only takes issues starts no run unless there is a new issue. */
export function hasNothingToDo(spec: RunSpec, { loops = [] }: Intake): boolean {
  return loops.length === 0 && spec.loops.every(({ issues }) => issues);
}
