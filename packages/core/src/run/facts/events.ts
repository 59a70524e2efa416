// Events are stored, so their shapes are part of the stored format: change one only with a migration.
import type { RunSpec } from "../../spec/spec.ts";
import type { Report } from "../work/reports.ts";
import type { Attempt, Halt, PlanStatus, Publication, Role } from "./facts.ts";

export interface Part {
  name: string;
  role: Extract<Role, { parent: string }>;
  waitsFor: string[];
}

export interface Raise {
  passes?: number;
  budgetUsd?: number;
}

/** An attempt ends with its worker's report, or is given up as lost. */
export type AttemptEnd = Report | { kind: "lost" } | { kind: "overtaken" };

export type RunEvent =
  | { type: "created"; id: string; key: string; spec: RunSpec; base: string }
  | { type: "amended"; spec: RunSpec }
  | { type: "attended"; trialPasses?: number }
  | { type: "suspended" }
  | { type: "attempt-started"; loop: string | null; ticket: number; attempt: Omit<Attempt, "startedAt" | "cancel"> }
  | { type: "attempt-ended"; loop: string | null; token: string; end: AttemptEnd; spendUsd: number }
  | { type: "salvaged"; loop: string; token: string; commit: string; filesChanged: number }
  | { type: "plan-read"; loop: string; head: string; plan: PlanStatus }
  | { type: "parts-added"; loop: string; parts: Part[]; split: boolean }
  | { type: "halted"; loops: string[]; halt: Halt }
  | { type: "paused"; loops: string[] }
  | { type: "resumed"; loops: string[]; revive: boolean; raise: Raise; runBudgetUsd?: number }
  | { type: "steered"; loop: string; text: string }
  | { type: "approved"; loop: string; commit: string }
  | { type: "rejected"; loop: string; commit: string; text: string }
  | { type: "upstream-moved"; heads: string[] }
  | { type: "published"; publication: Publication }
  | { type: "pulled"; commit: string }
  | { type: "mirrored"; loops: { name: string; ticket: number }[] }
  | { type: "notified"; keys: string[] }
  | { type: "cleaned" };

export type Stamped<E = RunEvent> = E & { at: number };
export type EventOf<T extends RunEvent["type"]> = Stamped<Extract<RunEvent, { type: T }>>;
