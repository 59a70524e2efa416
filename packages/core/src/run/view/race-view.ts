// Races as the user sees them: the entries side by side, and the call for a pick.
import type { RaceEntryView, RaceView } from "../../api/race.ts";
import type { Attention, LoopView } from "../../api/views.ts";
import { oneLine, plural } from "../../text.ts";
import type { Decision } from "../decide/decide.ts";
import { questionIn, type Step } from "../decide/next-step.ts";
import { type Entry, isReady, ruleOf, scoreOf } from "../decide/race.ts";
import type { RunFacts } from "../facts/facts.ts";
import { hasWork, type LoopFacts, type Outraced } from "../facts/loop.ts";
import { hasWon, racesOf } from "../facts/race.ts";
import { agentName } from "../work/pass-agent.ts";
import { landingSentence } from "./landing.ts";

const RULES = {
  first: "The first entry to pass the gate wins.",
  best: "Once every entry has finished, the best goes to the gate.",
  person: "Once every entry has finished, a person picks the winner.",
};

/** The commit of an entry that is green, and does not have its turn at the gate. */
export function awaitedPick(step: Step | undefined): string | undefined {
  const question = questionIn(step);
  return question?.kind === "await-pick" || question?.kind === "await-race" ? question.commit : undefined;
}

export function outracedSentence(loop: LoopFacts, { by, stopped }: Outraced): string {
  const last = loop.passes.at(-1);
  if (stopped) return `${by} won the race. This entry had stopped (${stopped}).`;
  if (last?.outcome !== "interrupted" || !last.commit) return `${by} won the race.`;
  return `${by} won the race. Pass ${last.number} was cut short, and its work is kept.`;
}

export function raceViews(run: RunFacts, decision: Decision, views: LoopView[]): RaceView[] {
  return [...racesOf(run)].map(([name, loops]) => {
    const shown = views.filter(({ race }) => race === name);
    const entries = loops.flatMap((loop) => {
      const view = shown.find((each) => each.name === loop.name);
      return view ? entryView(run, decision, loop, loops, view) : [];
    });
    const [first] = loops;
    const pick = first?.spec.pick ?? "first";
    const check = first && scoreOf(first)?.check;
    return {
      name,
      pick,
      ...standingOfRace(run, decision, loops),
      score: check ? { label: oneLine(check.run), better: check.better } : null,
      spendUsd: entries.reduce((sum, { spendUsd }) => sum + spendUsd, 0),
      budgetUsd: shown[0]?.budgetUsd ?? 0,
      entries,
    };
  });
}

function standingOfRace(
  run: RunFacts,
  { steps }: Decision,
  loops: LoopFacts[],
): Pick<RaceView, "state" | "winner" | "detail"> {
  const inStep = (...kinds: Step["kind"][]): LoopFacts[] =>
    loops.filter(({ name }) => kinds.some((kind) => questionIn(steps.get(name))?.kind === kind));
  const undecided = (state: RaceView["state"], detail: string) => ({ state, winner: null, detail });
  const winner = loops.find(hasWon);
  if (winner?.halt?.reason === "removed")
    return undecided("no-winner", `${winner.name} won, and its landing was taken off ${run.spec.merge.into}.`);
  if (winner)
    return { state: "won", winner: winner.name, detail: `${winner.name} won. ${landingSentence(run, winner, "It")}` };
  if (inStep("done", "stopped").length === loops.length)
    return undecided("no-winner", "Every entry has ended, and none has landed anything.");
  if (inStep("await-pick").length > 0) return undecided("awaiting-pick", "It waits for a person to pick the winner.");
  const [leader] = inStep("merge");
  if (leader) return undecided("running", `${leader.name} has its turn at the gate.`);
  const entries = loops.map((loop): Entry => ({ loop, step: steps.get(loop.name) ?? { kind: "busy" } }));
  return undecided("running", RULES[ruleOf(entries)]);
}

function entryView(
  run: RunFacts,
  decision: Decision,
  loop: LoopFacts,
  all: LoopFacts[],
  view: LoopView,
): RaceEntryView {
  const { name, spec, head, passes } = loop;
  const step = decision.steps.get(name) ?? { kind: "busy" };
  const move = decision.moves.find((each) => each.name === name)?.phase;
  const { model = run.spec.defaultModels?.[spec.agent.kind] } = spec.agent;
  const stoppedBefore = step.kind === "done" && step.reason === "outraced" ? step.stopped : undefined;
  return {
    loop: name,
    agent: agentName({ ...spec.agent, model }),
    differences: [...differencesOf(loop, all), ...otherAgentsOf(loop)],
    standing: standingOfEntry(loop, step) ?? (isReady({ loop, step, move }) ? "ready" : "working"),
    stopReason: step.kind === "stopped" ? step.reason : (stoppedBefore ?? null),
    head: view.head,
    awaitingPick: view.awaitingPick,
    tests: view.tests,
    score: scoreOf(loop)?.value ?? null,
    passes: passes.length,
    spendUsd: view.spendUsd,
    elapsedMs: view.elapsedMs,
    diff: (hasWork(loop) && head?.diff) || null,
  };
}

function standingOfEntry(loop: LoopFacts, step: Step): RaceEntryView["standing"] | undefined {
  if (step.kind === "stopped") return "stopped";
  if (hasWon(loop)) return "won";
  if (step.kind === "done") return step.reason === "outraced" ? "outraced" : "unchanged";
  return undefined;
}

/** Long texts are numbered in the order of their first use, since they have no names. */
function differencesOf(loop: LoopFacts, all: LoopFacts[]): string[] {
  const numbered = (what: string, textOf: (each: LoopFacts) => string | undefined): string[] => {
    const texts = [...new Set(all.flatMap((each) => textOf(each) ?? []))];
    const index = texts.indexOf(textOf(loop) ?? "");
    return texts.length > 1 && index >= 0 ? [`${what} ${index + 1}`] : [];
  };
  const { agent, environment } = loop.spec;
  const hasOwnArgs = all.some(({ spec }) => spec.agent.args.join(" ") !== agent.args.join(" "));
  return [
    ...numbered("command", ({ spec }) => spec.agent.run),
    ...(hasOwnArgs && agent.args.length > 0 ? [agent.args.join(" ")] : []),
    ...numbered("prompt", ({ spec }) => spec.prompt),
    ...Object.entries(environment.env)
      .filter(([key, value]) => all.some(({ spec }) => spec.environment.env[key] !== value))
      .map(([key, value]) => `${key}=${value}`),
  ].map((text) => oneLine(text, 60));
}

/**
 * Names the other agents that took passes: a rescue agent, or the agent from before an edit to the manifest. Otherwise
 * the entry's agent would get the credit for their work.
 */
function otherAgentsOf({ passes, spec }: LoopFacts): string[] {
  const others = passes.flatMap(({ mode, agent }) =>
    mode !== "plan" && agent && agent !== agentName(spec.agent) ? agent : [],
  );
  const count = (agent: string): number => others.filter((each) => each === agent).length;
  return [...new Set(others)].map((agent) => `${plural(count(agent), "pass", "passes")} by ${agent}`);
}

/** A race whose entries have all finished, with the commits among which a person has to choose. */
interface PickDue {
  race: string;
  choices: { loop: string; commit: string }[];
  message: string;
}

export function picksDue(run: RunFacts, { steps }: Decision): PickDue[] {
  return [...racesOf(run)].flatMap(([race, loops]) => {
    const choices = loops.flatMap(({ name }) => {
      const step = questionIn(steps.get(name));
      return step?.kind === "await-pick" ? { loop: name, commit: step.commit.slice(0, 10) } : [];
    });
    if (choices.length === 0) return [];
    const green = choices.map(({ loop, commit }) => `${loop} at ${commit}`).join(", ");
    const stopped = loops.flatMap(({ name }) => {
      const step = steps.get(name);
      return step?.kind === "stopped" ? `${name} (${step.reason})` : [];
    });
    const lapsed = loops.find(({ person }) => person.picked !== undefined);
    const message = [
      `${race} waits for you to pick its winner. Green entries: ${green}.`,
      stopped.length > 0 && `Stopped: ${stopped.join(", ")}.`,
      lapsed && `Your pick of ${lapsed.name} at ${lapsed.person.picked?.slice(0, 10)} did not land.`,
    ];
    return { race, choices, message: message.filter(Boolean).join(" ") };
  });
}

export function pickAttention({ race, choices, message }: PickDue): Attention {
  const commands = [
    "loopyard report",
    ...choices.map(({ loop }) => `loopyard diff ${loop}`),
    ...choices.map(({ loop, commit }) => `loopyard pick ${loop} --commit ${commit}`),
  ];
  return { kind: "pick", loop: null, race, message, commands };
}
