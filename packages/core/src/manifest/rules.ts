// What a well-formed loop may still get wrong: keys that need or exclude each other.
import type { Path, ReportProblem } from "./problems.ts";
import type { AgentEntry, CheckEntry, LoopEntry } from "./schema.ts";

const KEYS_OF = {
  run: ["report", "minTests", "hidden", "timeout"],
  score: ["atLeast", "atMost", "improveBy", "better", "tolerance", "timeout"],
  review: ["agent", "eachTask"],
  approve: [],
} satisfies Record<string, string[]>;

export function within(report: ReportProblem, ...prefix: Path): ReportProblem {
  return (path, message) => report([...prefix, ...path], message);
}

/** The agent that an entry means. What it leaves out comes from `base`, if that is of the same kind. */
export function agentOf(
  entry: AgentEntry | undefined,
  base: AgentEntry = {},
): AgentEntry & Required<Pick<AgentEntry, "kind" | "args">> {
  const kind = entry?.kind ?? (entry?.run ? "command" : (base.kind ?? "claude"));
  return { args: [], ...(kind === base.kind ? base : {}), ...entry, kind };
}

function vetAgent(agent: AgentEntry, report: ReportProblem): void {
  if (agent.kind === "command" && !agent.run) report(["agent"], "a command agent needs `run`");
  if (agent.kind === "command" && agent.model)
    report(["agent", "model"], "a command agent picks its own model; remove this");
  if (agent.kind !== "command" && agent.run) report(["agent", "run"], "is only for `kind: command`");
}

export function vetCheck(check: CheckEntry, report: ReportProblem): void {
  const [kind, other] = (["run", "score", "review", "approve"] as const).filter((key) => key in check);
  if (!kind || other) {
    report([], "a check needs exactly one of `run`, `score`, `review` and `approve`");
    return;
  }
  const allowed: string[] = [kind, ...KEYS_OF[kind]];
  for (const key of Object.keys(check))
    if (!allowed.includes(key)) report([key], `does not apply to a \`${kind}\` check`);
  const { atLeast, atMost, improveBy, better } = check;
  if (check.approve === false) report(["approve"], "can only be true; remove the check instead");
  if (check.minTests && !check.report) report(["minTests"], "needs a `report` to count tests in");
  if (kind === "score" && (atLeast ?? atMost ?? improveBy) === undefined)
    report([], "a score needs `atLeast`, `atMost` or `improveBy`");
  if (improveBy === 0) report(["improveBy"], "cannot be zero");
  if (better === "higher" && (improveBy ?? 0) < 0) report(["improveBy"], "is negative, but `better` is higher");
  if (atLeast !== undefined && atMost !== undefined && atLeast > atMost)
    report(["atLeast"], "is above `atMost`, so no score is green");
}

export function vetLoop(loop: LoopEntry, report: ReportProblem): void {
  const agent = agentOf(loop.agent);
  const { checks = [], planner, plan } = loop;
  vetAgent(agent, report);
  if (loop.prompt && loop.promptFile) report(["promptFile"], "give `prompt` or `promptFile`, not both");
  if (loop.setup && !loop.setup.run) report(["setup"], "needs `run`");
  if (plan && !plan.file) report(["plan"], "needs `file`");
  if (planner && !plan) report(["planner"], "needs a `plan`, the file that it works on");
  if (planner?.prompt && planner.promptFile)
    report(["planner", "promptFile"], "give `prompt` or `promptFile`, not both");
  if (planner?.agent) vetAgent(agentOf(planner.agent, agent), within(report, "planner"));
  if ((loop.minPasses ?? 0) > (loop.limits?.passes ?? Number.POSITIVE_INFINITY))
    report(["minPasses"], "is above `limits.passes`, so the loop could never finish");
  checks.forEach((check, index) => {
    const here = within(report, "checks", index);
    vetCheck(check, here);
    if (check.agent) vetAgent(agentOf(check.agent, agent), here);
    if (check.eachTask && !plan) here(["eachTask"], "needs the loop to have a `plan`");
  });
  if (checks.length > 0 && checks.every((check) => check.approve) && !plan && !loop.minPasses) {
    report(
      ["checks"],
      "an approval alone cannot tell when there is work to approve; add another check, a `plan` or `minPasses`",
    );
  }
  vetServices(loop, within(report, "services"));
  vetCredentials(loop, within(report, "credentials"));
  loop.references?.forEach(({ at }, index, all) => {
    if (all.findIndex((other) => other.at === at) < index) report(["references", index, "at"], `${at} is used twice`);
  });
}

function vetServices({ services = {} }: LoopEntry, report: ReportProblem): void {
  const owners = new Map<number, string>();
  for (const [name, { port }] of Object.entries(services)) {
    if (port === undefined) continue;
    const other = owners.get(port);
    if (other) report([name, "port"], `${other} has port ${port} too, and all services share one localhost`);
    owners.set(port, name);
  }
}

function vetCredentials({ credentials = [] }: LoopEntry, report: ReportProblem): void {
  credentials.forEach(({ host, user, header }, index) => {
    if (user && header) report([index, "header"], "give `user` or `header`, not both");
    if (credentials.findIndex((other) => other.host === host) < index)
      report([index, "host"], `${host} has a credential already`);
  });
}
