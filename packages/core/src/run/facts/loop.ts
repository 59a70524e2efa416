// What is known of one loop.

import type { BudgetScope } from "../../spec/budget.ts";
import type { LoopSpec, Provider } from "../../spec/spec.ts";
import type { CheckSummary } from "../../verdict/summary.ts";
import type { Head, PassResult } from "../work/reports.ts";
import type { LandingFacts } from "./landing.ts";
import { type IssueFacts, newProposal, openRound, type Proposal } from "./proposal.ts";
import type { Slot } from "./slot.ts";
import type { PassCause, PassMode, SearchEnd, StopReason, TaskRef } from "./terms.ts";

/** What a loop is for. A split plan becomes a `parent`, a loop for each `task`, and maybe a `planner` before them. */
export type Role =
  | { kind: "whole" }
  | { kind: "parent" }
  | { kind: "planner"; parent: string }
  | { kind: "task"; parent: string; task: TaskRef };

export type OpenPhase =
  /**
   * The loop needs a baseline. Its commits are first merged with the tip. `replant`: the user rewrote the branch, so
   * the loop's changes are reapplied on the tip instead. `afresh`: the manifest has changed, so the old verdict is
   * void.
   */
  | { kind: "preparing"; replant?: true; afresh?: true; owesPass?: boolean }
  /** `owesPass`: its agent has yet to answer a person or the gate, even if its checks are green. */
  | { kind: "working"; owesPass: boolean }
  /** As `working`, but the loop's work could not land, and has been merged with the tip. */
  | { kind: "resolving"; owesPass: boolean }
  /** It has met its goal, and waits for an approval or for the gate. */
  | { kind: "ready" }
  /** The loop has passed the gate. Its pull request is being opened, updated or watched for feedback. */
  | { kind: "in-review" };

/** `by`: the entry that won the race. `stopped`: why this entry had already stopped, if it had. */
export type Outraced = { reason: "outraced"; by: string; stopped?: StopReason };

/** The loop's pull request is open, and no longer watched. `unanswered`: feedback was left after the last round. */
export type Proposed = { reason: "proposed"; unanswered?: true };

export type End =
  Outraced | Proposed | { reason: "landed" | "already-green" } | { reason: StopReason; message: string };

/** `before` is the phase that the loop returns to if it is resumed. */
export type Phase = OpenPhase | { kind: "ended"; end: End; before: OpenPhase };

export interface PassRecord extends PassResult {
  token: string;
  number: number;
  /** The head that the pass started from. If the pass resolved conflicts, this is not a parent of its commit. */
  start?: string;
  mode: PassMode;
  task?: TaskRef;
  agent?: string;
  cause?: PassCause;
  spendUsd: number;
  startedAt: number;
  endedAt: number;
  sleptMs?: number;
  /** The pass was accepted, but its changes were undone later, because its task was given up. */
  undone?: true;
}

/** Something that a person, an agent or the machine did, and that keeps the loop from another pass. */
export interface Halt {
  reason: Extract<
    StopReason,
    "blocked" | "killed" | "removed" | "closed" | "setup-failed" | "agent-failed" | "provider-down" | "budget"
  >;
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
  /** What the file holds that may be work, and is not read as tasks. */
  warnings?: string[];
  /** The plan's tasks were all done before this loop began, so only the planner can tell whether work is left. */
  usedUp?: boolean;
}

interface PlanFacts extends LandingFacts {
  /** Absent when the plan has to be read again. */
  current?: PlanStatus;
  lastRead?: PlanStatus;
  tasksAtStart?: number;
  parked: TaskRef[];
  /** Whether the loop has had a planning pass. */
  planned: boolean;
  /** The task that the last planning pass wrote a plan for. */
  taskPlanFor?: string;
  /** For a task's loop: whether its tick was accepted. */
  taskDone: boolean;
  /** For a parent: whether its tasks have their loops. */
  split: boolean;
}

/** What the loop has used, and what `resume` has allowed it. */
interface CapFacts {
  passesUsed: number;
  elapsedMs: number;
  /** What attempts that recorded no pass have spent. It is added to the next pass's spend. */
  carriedUsd: number;
  /**
   * Passes in a row without progress, and tasks in a row that were parked. `replanned` is the step of `onStuck` that
   * last planned.
   */
  stall: { passes: number; taskId?: string; parked: number; replanned?: number };
  /** Passes in a row that the gateway cut short before they made progress, and their total time, delays included. */
  cutShort?: {
    passes: number;
    ms: number;
    lastStartedAt: number;
    /** Whether the last of these passes cost money. */
    paid: boolean;
    provider?: Provider;
    message: string;
    asked?: boolean;
  };
  raised: { passes?: number; budgetUsd?: number; elapsedMs: number };
  /** The pass count at which `run --passes` stops the loop. */
  trialEnd?: number;
  resumes: number;
}

/** A run of the gate that a loop was part of. */
interface GateVisit {
  /** Counts the gate runs of all loops together, from 1. */
  number: number;
  /** How many passes the loop had had. */
  afterPass: number;
  startedAt: number;
}

/** Why a loop's work could not land, and went back to its agent. */
export interface GateFailure {
  conflicts: string[];
  /** `mayBeRed`: the check is red on the branch, and need only do no worse. */
  failures: { id: string; problem: string; mayBeRed?: boolean }[];
}

interface GateFacts {
  visits: GateVisit[];
  failure?: GateFailure;
  /** Ids of other loops' checks that this loop failed at the gate, and must now pass itself. */
  inherited: string[];
  /** Inherited checks that already fail on the branch. They need only get no worse. */
  tolerated: string[];
  /**
   * For a task that the gate sent back: the attempt whose verdict the task first came to the gate with. The task must
   * do no worse than that verdict.
   */
  promised?: string;
  /**
   * The loop's last baseline judged its own work on a new history or manifest, so no verdict shows what that work
   * broke.
   */
  rebuilt?: boolean;
  /** Since the loop's baseline began, something has landed without running this loop's checks. */
  outdated: boolean;
  /** The loop is ready, but this state of the branch fails the gate by itself. */
  redBranch?: { state: string; message: string };
  /** The loop's commit that passed the gate. */
  passed?: string;
  /** The commit that merged the loop into the run's result, for as long as the result has that commit. */
  inResult?: string;
  /** Whether `inResult` has been seen on the user's own branch. */
  seen: boolean;
}

/** A person's answer to a commit that waited. A pick is an approval. */
export interface PersonDecision {
  kind: "approved" | "rejected";
  isPick?: true;
  commit: string;
  text?: string;
  /** The first few files that the commit changed, if the event names them. */
  files?: string[];
  /** How many passes the loop had had. */
  afterPass: number;
  at: number;
}

/** What a person has said. */
interface PersonFacts {
  /** The decisions that have not been withdrawn, oldest first. */
  decisions: PersonDecision[];
  approved?: string;
  /** The commit with which the loop was picked as the winner of its race. */
  picked?: string;
  /** `commit` follows the rejected work when a baseline moves it to a new base. */
  rejected?: { commit: string; text: string };
  steer?: string;
  /** No pass has had the steer yet. */
  steerIsNew: boolean;
  /** `with-run`: the run was interrupted, and only another loop was resumed. */
  paused?: "by-name" | "with-run";
}

export interface LoopFacts extends Slot {
  name: string;
  role: Role;
  /** The manifest's loop: for a part of a split plan, its parent's. */
  spec: LoopSpec;
  /** Parts of a split plan that this loop waits for, besides `spec.after`. */
  waitsFor: string[];
  phase: Phase;
  halt?: Halt;
  /** The loop's last accepted commit, and the token of the attempt that judged that commit. */
  head?: Head & { verdict: string };
  baseChecks?: CheckSummary[];
  passes: PassRecord[];
  /** Accepted passes that were not planning passes. */
  changes: number;
  /** The labels of the reviews that the loop's work has passed. A baseline runs no review, and keeps this list. */
  reviewsPassed: string[];
  /** With `keepImproving`: set once the loop has stopped searching for a better score. */
  searchEnd?: SearchEnd;
  plan: PlanFacts;
  caps: CapFacts;
  gate: GateFacts;
  person: PersonFacts;
  proposal: Proposal;
  issue?: IssueFacts;
  refusedHosts: Map<string, string>;
  lastWorker?: string;
  /** When the loop last became ready for something. The longest wait goes first. */
  readyAt: number;
  /** Whether the user's repository lacks some of the loop's refs. */
  unmirrored: boolean;
}

/** Optional fields are listed too. Loops then share one shape, which makes deciding for a thousand of them far quicker. */
export function newLoop(name: string, role: Role, spec: LoopSpec, at: number): LoopFacts {
  return {
    name,
    role,
    spec,
    waitsFor: [],
    phase: { kind: "preparing" },
    attempt: undefined,
    generation: 0,
    faults: 0,
    retry: undefined,
    halt: undefined,
    head: undefined,
    baseChecks: undefined,
    searchEnd: undefined,
    issue: undefined,
    lastWorker: undefined,
    passes: [],
    changes: 0,
    reviewsPassed: [],
    plan: { parked: [], planned: false, taskDone: false, split: false },
    caps: {
      passesUsed: 0,
      elapsedMs: 0,
      carriedUsd: 0,
      stall: { passes: 0, parked: 0 },
      raised: { elapsedMs: 0 },
      resumes: 0,
    },
    gate: { visits: [], inherited: [], tolerated: [], outdated: false, seen: false },
    person: { decisions: [], steerIsNew: false },
    proposal: newProposal(),
    refusedHosts: new Map(),
    readyAt: at,
    unmirrored: false,
  };
}

/** Whether the loop has commits of its own. */
export function hasWork({ head }: LoopFacts): boolean {
  return head !== undefined && head.commit !== head.base;
}

/** Whether a person has rejected the work as it stands. */
export function isRejected({ head, person }: LoopFacts): boolean {
  return head !== undefined && person.rejected?.commit === head.commit;
}

/**
 * Whether the loop's pull request has feedback that no pass has answered. A conflict needs a pass only if the
 * baseline's merge conflicts too.
 */
export function owesAnswer({ proposal, passes }: LoopFacts): boolean {
  const round = openRound(proposal);
  if (!round || round.feedback.every(({ kind }) => kind === "conflict")) return false;
  return !passes.slice(round.afterPass).some((pass) => pass.mode !== "plan" && ranToItsEnd(pass));
}

function ranToItsEnd({ outcome, ending }: PassRecord): boolean {
  return (outcome === "accepted" || outcome === "unchanged") && ending.kind === "exit" && !ending.code;
}

/**
 * Whether a baseline's negative control has found a cheat in the work. The gate alone would let that check stay red.
 */
export function failedControl({ head }: LoopFacts): boolean {
  return head?.checks.some((check) => check.failedControl) ?? false;
}

/** Whether the plan is used up, and no planning pass has yet run to its end. */
export function awaitsPlanner({ plan, passes, spec }: LoopFacts): boolean {
  if (!plan.current?.usedUp || spec.planner?.when !== "start") return false;
  return !passes.some((pass) => pass.mode === "plan" && ranToItsEnd(pass));
}

/**
 * The count of passes without progress that a pass at this task adds to. After a `replan`, the count carries over to
 * the tasks that the new plan puts first.
 */
export function stallAt({ caps: { stall } }: LoopFacts, task: TaskRef | undefined): CapFacts["stall"] {
  const goesOn = stall.taskId === task?.id || (task !== undefined && stall.replanned !== undefined);
  return goesOn ? stall : { passes: 0, parked: stall.parked };
}

/** Whether a person has ended the loop on purpose. */
export function isDismissed({ halt }: LoopFacts): boolean {
  return halt?.reason === "killed" || halt?.reason === "removed" || halt?.reason === "closed";
}
