// What a well-formed loop may still get wrong: keys that need or exclude each other.
import type { Path, ReportProblem } from "./problems.ts";
import type { AgentEntry, CheckEntry, LoopEntry } from "./schema.ts";

const KEYS_OF = {
  run: ["report", "minTests", "falsify", "requireNewTest", "hidden", "artifacts", "timeout"],
  score: ["atLeast", "atMost", "improveBy", "better", "tolerance", "timeout", "keepImproving", "samples", "artifacts"],
  review: ["agent", "eachTask"],
  approve: [],
} satisfies Record<string, string[]>;

export function within(report: ReportProblem, ...prefix: Path): ReportProblem {
  return (path, message) => report([...prefix, ...path], message);
}

/** The agent that an `agent` value means. Missing fields come from `base`, if `base` is the same kind of agent. */
export function agentOf(
  entry: AgentEntry | undefined,
  base: AgentEntry = {},
): AgentEntry & Required<Pick<AgentEntry, "kind" | "args">> {
  const kind = entry?.kind ?? (entry?.run ? "command" : (base.kind ?? "claude"));
  return { args: [], ...(kind === base.kind ? base : {}), ...entry, kind };
}

/** A reviewer that a check names inherits nothing from a race's entry, so that all entries get the same reviewer. */
export function reviewerOf(
  { agent }: CheckEntry,
  loopAgent: AgentEntry,
  raceAgent = loopAgent,
): ReturnType<typeof agentOf> {
  return agentOf(agent, agent ? raceAgent : loopAgent);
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
  for (const key of ["falsify", "requireNewTest"] as const)
    if (kind === "run" && check[key] && !check.report)
      report([key], "needs a `report`, which tells how each test ended");
  if (check.requireNewTest && check.hidden)
    report(["requireNewTest"], "cannot go with `hidden`, since an agent cannot add a test to hidden tests");
  if (check.artifacts && check.hidden)
    report(["artifacts"], "could give the `hidden` tests away; remove one of the two");
  const hasTarget = (atLeast ?? atMost ?? improveBy) !== undefined;
  if (kind === "score" && !hasTarget && !check.keepImproving)
    report([], "a score needs `atLeast`, `atMost` or `improveBy`, or else `keepImproving`");
  if (hasTarget && check.keepImproving)
    report(["keepImproving"], "takes no target; put `atLeast`, `atMost` or `improveBy` in a score check of its own");
  if (improveBy === 0) report(["improveBy"], "cannot be zero");
  if (better === "higher" && (improveBy ?? 0) < 0) report(["improveBy"], "is negative, but `better` is higher");
  if (atLeast !== undefined && atMost !== undefined && atLeast > atMost)
    report(["atLeast"], "is above `atMost`, so no score is green");
}

export function vetLoop(loop: LoopEntry, report: ReportProblem, raceAgent?: AgentEntry): void {
  const agent = agentOf(loop.agent);
  const { checks = [], planner, plan } = loop;
  vetAgent(agent, report);
  if (loop.prompt && loop.promptFile) report(["promptFile"], "give `prompt` or `promptFile`, not both");
  if (loop.setup && !loop.setup.run) report(["setup"], "needs `run`");
  if (plan && !plan.file && !plan.issues) report(["plan"], "needs `file` or `issues`");
  for (const key of ["file", "split", "land", "recheck"] as const)
    if (plan?.issues && plan[key]) report(["plan", key], "cannot go with `issues`");
  if (plan?.land === "each-task" && plan.split)
    report(["plan", "land"], "cannot go with `split`, whose loops land one task each already; remove one of the two");
  const onlyReplans = loop.onStuck?.includes("replan") && !planner?.when && !planner?.every;
  if (planner && !plan?.file && !onlyReplans) report(["planner"], "needs a `plan`, the file that it works on");
  if (planner?.every && plan?.split)
    report(["planner", "every"], "cannot add tasks to a plan that is split; remove this or `plan.split`");
  if (planner?.prompt && planner.promptFile)
    report(["planner", "promptFile"], "give `prompt` or `promptFile`, not both");
  if (planner?.agent) vetAgent(agentOf(planner.agent, agent), within(report, "planner"));
  if ((loop.minPasses ?? 0) > (loop.limits?.passes ?? Number.POSITIVE_INFINITY))
    report(["minPasses"], "is above `limits.passes`, so the loop could never finish");
  checks.forEach((check, index) => {
    const here = within(report, "checks", index);
    vetCheck(check, here);
    if (check.agent) vetAgent(reviewerOf(check, agent, raceAgent), here);
    if (check.eachTask && !plan?.file) here(["eachTask"], "needs the loop to have a `plan`");
    if (check.requireNewTest && (plan?.split || plan?.land === "each-task"))
      here(
        ["requireNewTest"],
        "cannot go with a plan whose tasks land one by one, since their tests are then on the base",
      );
  });
  if (checks.length > 0 && checks.every((check) => check.approve) && !plan && !loop.minPasses) {
    report(
      ["checks"],
      "an approval alone cannot tell when there is work to approve; add another check, a `plan` or `minPasses`",
    );
  }
  vetSearch(loop, report);
  vetRescues(loop, within(report, "onStuck"));
  vetServices(loop, within(report, "services"));
  vetCredentials(loop, within(report, "credentials"));
  loop.references?.forEach(({ at }, index, all) => {
    if (all.findIndex((other) => other.at === at) < index) report(["references", index, "at"], `${at} is used twice`);
  });
}

function vetSearch({ checks = [], plan, minPasses, ratchet }: LoopEntry, report: ReportProblem): void {
  const [first, second] = checks.flatMap(({ keepImproving }, index) => (keepImproving ? index : []));
  if (first === undefined) return;
  if (second !== undefined)
    report(["checks", second, "keepImproving"], "a loop can improve only one score; give this one a target");
  if (plan)
    report(["plan"], "cannot go with `keepImproving`, which drops a finished task that does not improve the score");
  if (minPasses)
    report(["minPasses"], "cannot go with `keepImproving`, under which no pass may be good enough to keep");
  if (ratchet === false) report(["ratchet"], "cannot be off with `keepImproving`, which keeps only green passes");
}

function vetRescues({ onStuck = [], agent }: LoopEntry, report: ReportProblem): void {
  onStuck.forEach((rescue, index) => {
    if (rescue === "replan") return;
    const here = within(report, index);
    if (!rescue.agent && !rescue.prompt && !rescue.promptFile) here([], "needs `agent`, `prompt` or `promptFile`");
    if (rescue.prompt && rescue.promptFile) here(["promptFile"], "give `prompt` or `promptFile`, not both");
    if (rescue.agent) vetAgent(agentOf(rescue.agent, agentOf(agent)), here);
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
