// What is known of a run: the fold of its events. Status is never stored; `decide` derives it.
import type { PassMode, StopReason, TaskRef } from "../../api/views.ts";
import type { BudgetScope } from "../../spec/budget.ts";
import type { LoopSpec, Provider, RunSpec } from "../../spec/spec.ts";
import type { CheckSummary } from "../../verdict/summary.ts";
import type { Head, PassResult } from "../work/reports.ts";

/** What a loop is for. A split plan becomes a `parent`, a loop for each `task`, and maybe a `planner` before them. */
export type Role =
  | { kind: "whole" }
  | { kind: "parent" }
  | { kind: "planner"; parent: string }
  | { kind: "task"; parent: string; task: TaskRef };

export type Work =
  | { kind: "baseline" }
  | { kind: "pass"; number: number; mode: PassMode; task?: TaskRef }
  /** `guards`: the loops that were done with nothing to land, whose checks this gate runs too. */
  | { kind: "gate"; loops: string[]; guards: string[]; state: string };

export type Cancellation = "killed" | "suspended";

/** One worker's try at one piece of work. Only a report with its token counts. */
export interface Attempt {
  token: string;
  work: Work;
  worker: string;
  /** Tells one life of the worker from the next. */
  boot: string;
  /** Where this attempt's output starts in the log. */
  logStart: number;
  startedAt: number;
  cancel?: Cancellation;
}

/** Work that is attempted one piece at a time: a loop's passes, or a run's gates. */
export interface Lane {
  attempt?: Attempt;
  /** How many attempts have started. A job that names an older number is stale. */
  ticket: number;
  /** Attempts in a row that the machine, not the agent, cut short. */
  faults: number;
  retry?: { at: number; message: string };
}

export interface PassRecord extends PassResult {
  token: string;
  number: number;
  mode: PassMode;
  task?: TaskRef;
  spendUsd: number;
  startedAt: number;
  endedAt: number;
}

/** A try of the gate that a loop was part of. */
export interface GateVisit {
  /** Counts the run's tries of the gate, from 1. */
  number: number;
  /** How many passes the loop had had. */
  afterPass: number;
  startedAt: number;
}

export interface Halt {
  reason: Extract<StopReason, "blocked" | "killed" | "setup-failed" | "agent-failed" | "budget">;
  message: string;
  scope?: BudgetScope;
}

export interface PlanStatus {
  /** False until a planning pass has written the file. */
  exists: boolean;
  total: number;
  done: number;
  /** Tasks that still hold up the loop. */
  open: number;
  next?: TaskRef;
}

/** Why the merge coordinator gave a loop back to its agent. */
export interface Setback {
  conflicts: string[];
  /** `mayBeRed`: the check is red on the branch, and need only do no worse. */
  failures: { id: string; problem: string; mayBeRed?: boolean }[];
}

export interface LoopFacts extends Lane {
  name: string;
  role: Role;
  /** The manifest's loop: for a part of a split plan, its parent's. */
  spec: LoopSpec;
  /** Parts of a split plan that this loop waits for, besides `spec.after`. */
  waitsFor: string[];
  split: boolean;
  /** The loop's last accepted commit, and the attempt whose verdict stands for it. */
  head?: Head & { verdict: string };
  baseChecks?: CheckSummary[];
  passes: PassRecord[];
  gates: GateVisit[];
  passesUsed: number;
  changes: number;
  elapsedMs: number;
  /** What attempts that made no pass have spent; the next pass shows it. */
  carriedUsd: number;
  /** Passes in a row without progress, and tasks in a row that were parked. */
  stall: { passes: number; taskId?: string; parked: number };
  /** Absent when the plan has to be read again. */
  plan?: PlanStatus;
  lastPlan?: PlanStatus;
  tasksAtStart?: number;
  parked: TaskRef[];
  planned: boolean;
  /** The task that the saved plan is for. */
  taskPlanFor?: string;
  taskDone: boolean;
  setback?: Setback & { merged: boolean; answered: boolean };
  /** Ids of other loops' checks that this one failed at the gate, and must now pass itself. */
  inherited: string[];
  /** Those of them that are red on the branch too. The gate, not the loop's goal, holds it to these. */
  tolerated: string[];
  /** For a task that was sent back: the attempt whose verdict it first came to the gate with, and must live up to. */
  promised?: string;
  /** Something has landed, without this loop's checks, since its baseline began. */
  outdated: boolean;
  /** The loop is ready, but this state of the branch fails the gate by itself. */
  redBranch?: { state: string; message: string };
  approved?: string;
  rejected?: { commit: string; text: string };
  steer?: string;
  paused: boolean;
  halt?: Halt;
  landed?: string;
  /** What `resume` has raised. */
  raised: { passes?: number; budgetUsd?: number; elapsedMs: number };
  /** The pass count at which `run --passes` stops the loop. */
  trialEnd?: number;
  resumes: number;
  refusedHosts: Map<string, string>;
  lastWorker?: string;
  /** When the loop last became ready for something. The longest wait goes first. */
  readyAt: number;
  /** Whether the user's repository lacks some of the loop's refs. */
  unmirrored: boolean;
}

interface MergeFacts extends Lane {
  /** A batch that failed the gate, less what has landed since. */
  suspects: string[];
  gateRuns: number;
  /** Green gates in a row that a person's commit overtook. */
  overtaken: number;
  /** The state of the branch that the last gate with no loop tried. */
  caughtUp?: string;
  /** The attempt whose verdict stands for the tip. */
  verdict?: string;
}

export type Publication = { commit: string } & (
  | { kind: "published" }
  | { kind: "diverged" | "waiting"; why: string; command: string }
);

export interface RunFacts {
  id: string;
  key: string;
  spec: RunSpec;
  /** Counts amendments, so that workers know when to fetch the spec again. */
  revision: number;
  base: string;
  /** The last commit that landed; at first, the base. */
  tip: string;
  /** Commits of the user's that the tip lacks. */
  upstream: string[];
  /** Whether a person has committed since the run began. */
  takenIn: boolean;
  publication?: Publication;
  pulled?: string;
  loops: Map<string, LoopFacts>;
  merge: MergeFacts;
  trouble?: { cause: "provider" | "fault"; message: string; at: number };
  suspended: boolean;
  delays: Partial<Record<Provider | "tokens", { until: number; message: string }>>;
  trialPasses?: number;
  raisedBudgetUsd?: number;
  notified: Set<string>;
  cleaned: boolean;
  createdAt: number;
  updatedAt: number;
}

export function newLoop(name: string, role: Role, spec: LoopSpec, at: number): LoopFacts {
  return {
    name,
    role,
    spec,
    waitsFor: [],
    split: false,
    ticket: 0,
    faults: 0,
    passes: [],
    gates: [],
    passesUsed: 0,
    changes: 0,
    elapsedMs: 0,
    carriedUsd: 0,
    stall: { passes: 0, parked: 0 },
    parked: [],
    planned: false,
    taskDone: false,
    inherited: [],
    tolerated: [],
    outdated: false,
    paused: false,
    raised: { elapsedMs: 0 },
    resumes: 0,
    refusedHosts: new Map(),
    readyAt: at,
    unmirrored: false,
  };
}

/** The lane of a loop, or with `null` the lane of the run's gates. */
export function laneOf(run: RunFacts, loop: string | null): Lane | undefined {
  return loop === null ? run.merge : run.loops.get(loop);
}

/** Names what the gate would merge onto. It changes when a loop lands or a person commits. */
export function branchState(run: RunFacts): string {
  return [run.tip, ...run.upstream].join("+");
}
