import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { providersOf } from "@loopyard/agents";
import {
  type Activity,
  type Attempt,
  applyEvent,
  asleepMs,
  awakeTimeout,
  type Cancellation,
  type Decision,
  decide,
  entriesOf,
  foldEvents,
  InputError,
  type Live,
  type LoopFacts,
  messageOf,
  NotFoundError,
  oneLine,
  type RunEvent,
  type RunFacts,
  type RunView,
  runView,
  type Secrets,
  type Spend,
  type Stamped,
  specInUse,
} from "@loopyard/core";
import { Repo } from "@loopyard/git";
import type { State } from "@loopyard/store";
import pLimit from "p-limit";
import type { Access } from "../forge/access.ts";
import { ForgeLink } from "../forge/link.ts";
import { OutageWatch } from "../work/outage-watch.ts";
import { ArtifactStore } from "./artifact-store.ts";
import { standingArtifacts } from "./artifacts.ts";
import { RunFiles } from "./run-files.ts";
import { sourceName } from "./source-name.ts";
import { SourceQueue } from "./source-queue.ts";

/**
 * Each event leads to a dozen decisions, and each decision looks at every loop. So until the next event, a run of 1,000
 * loops reuses its decision for 100 ms. That is the most by which a timed wait can be prolonged.
 */
const LOOPS_PER_MS_OF_REUSE = 10;

/** Where a run's events and spend are kept. */
export interface RunStore {
  journal: Pick<State["journal"], "append" | "read">;
  ledger: Pick<State["ledger"], "spend">;
}

/** A run in the controller's memory. It emits `recorded` for a new event, and `changed` when a view would change. */
export class Run extends EventEmitter<{ recorded: []; changed: [] }> {
  facts: RunFacts;
  spend: Spend = { totalUsd: 0, byLoop: {} };
  secrets: Secrets = {};
  /**
   * The user's branch may have been rewritten or deleted while the run was idle, so it is read before the next pass.
   */
  branchUnread = true;
  /** Why events cannot be stored just now. This is kept in memory, since a full disk cannot be recorded as an event. */
  private storageFault: string | undefined;
  private outsideStall: string | undefined;
  /** The reading of `asleepMs` up to which sleep has been recorded. */
  private sleptMs = asleepMs();
  readonly files: RunFiles;
  readonly artifacts: ArtifactStore;
  readonly outageWatch: OutageWatch = new OutageWatch(this);
  readonly forge = new ForgeLink();
  readonly activities = new Map<string, Activity>();
  /** Attempts, by token, that a person has stopped. Their workers are told even if the stop cannot be stored yet. */
  readonly cancelling = new Map<string, Cancellation>();
  /** The run's lock. Code that reads the facts in order to record an event does both inside it. */
  readonly exclusive = pLimit(1);
  readonly source = new SourceQueue().on("changed", () => this.emit("changed"));
  private length: number;
  private decided: { at: number; decision: Decision } | undefined;
  private opened: Promise<Repo> | undefined;

  constructor(
    private readonly state: RunStore,
    private readonly dir: string,
    events: Stamped[],
  ) {
    super();
    this.setMaxListeners(0);
    this.facts = foldEvents(events);
    this.length = events.length;
    this.files = new RunFiles(dir);
    this.artifacts = new ArtifactStore(join(dir, "artifacts"), () => standingArtifacts(this));
  }

  get id(): string {
    return this.facts.id;
  }

  get access(): Access {
    return { spec: this.facts.spec, secrets: this.secrets };
  }

  refuseIfCleaned(): void {
    if (this.facts.cleaned) throw new InputError(`${this.id} has been cleaned: its repository and logs are gone.`);
  }

  repo(): Promise<Repo> {
    this.refuseIfCleaned();
    this.opened ??= Repo.open(join(this.dir, "yard.git")).catch((error: unknown) => {
      this.opened = undefined;
      throw error;
    });
    return this.opened;
  }

  loop(name: string): LoopFacts {
    const loop = this.facts.loops.get(name);
    if (loop) return loop;
    const entries = entriesOf(this.facts, name).map((entry) => entry.name);
    if (entries.length > 0)
      throw new NotFoundError(`${name} is a race. Name one of its entries: ${entries.join(", ")}.`);
    const names = [...this.facts.loops.keys()];
    throw new NotFoundError(
      `${this.id} has no loop "${name}". It has ${names.slice(0, 20).join(", ")}${names.length > 20 ? ", …" : "."}`,
    );
  }

  attempts(): { loop: string | null; attempt: Attempt }[] {
    const lanes = [{ name: null, attempt: this.facts.merge.attempt }, ...this.facts.loops.values()];
    return lanes.flatMap(({ name, attempt }) => (attempt ? { loop: name, attempt } : []));
  }

  attemptWith(token: string): { loop: string | null; attempt: Attempt } | undefined {
    if (this.facts.merge.attempt?.token === token) return { loop: null, attempt: this.facts.merge.attempt };
    for (const { name, attempt } of this.facts.loops.values())
      if (attempt?.token === token) return { loop: name, attempt };
    return undefined;
  }

  /** Callers share the returned decision, so they must not change it. */
  decide(): Decision {
    const now = Date.now();
    const age = now - (this.decided?.at ?? now);
    if (this.decided && age >= 0 && age < Math.floor(this.facts.loops.size / LOOPS_PER_MS_OF_REUSE))
      return this.decided.decision;
    this.decided = { at: now, decision: decide(this.facts, now, (loop) => providersOf(specInUse(loop))) };
    return this.decided.decision;
  }

  live(): Live {
    const unrecordedSleepMs = this.attempts().length > 0 ? asleepMs() - this.sleptMs : 0;
    return {
      now: Date.now() - unrecordedSleepMs,
      spend: this.spend,
      activityOf: (token) => this.activities.get(token),
    };
  }

  view(lastPasses?: number): RunView {
    const view = runView(this.facts, this.decide(), this.live(), lastPasses);
    const warnings = this.forge.warning ? [this.forge.warning] : this.source.warnings(sourceName(this.facts.spec));
    if (view.state !== "finished") view.warnings.push(...warnings);
    const message = this.stall;
    if (!message || view.state === "finished") return view;
    const attention = [{ kind: "paused" as const, loop: null, message, commands: [] }, ...view.attention];
    return { ...view, state: "paused", pause: { cause: "fault", message }, attention };
  }

  /**
   * What holds the run up from outside. A stall is not among the facts, and ends with its cause, without a `resume`.
   */
  get stall(): string | undefined {
    if (this.storageFault) return `Loopyard cannot store its state, and goes on when it can: ${this.storageFault}`;
    return this.outsideStall;
  }

  setStall(message: string | undefined): void {
    if (message === this.outsideStall) return;
    this.outsideStall = message;
    this.emit("changed");
  }

  /** Stores an event, then applies it. Call it inside `exclusive`. */
  async record(event: RunEvent): Promise<void> {
    await this.recordSleep();
    await this.append(event);
  }

  /**
   * Stores any sleep since the last event. `record` does so first, so that an attempt's sleep is stored before its end.
   */
  async noteSleep(): Promise<void> {
    if (asleepMs() > this.sleptMs) await this.exclusive(() => this.recordSleep());
  }

  private async recordSleep(): Promise<void> {
    const ms = asleepMs() - this.sleptMs;
    if (ms > 0 && this.attempts().length > 0) await this.append({ type: "slept", ms });
    this.sleptMs += ms;
  }

  private async append(event: RunEvent): Promise<void> {
    // Through JSON, so that the facts in memory are exactly those that a restart would read.
    const stamped: Stamped = JSON.parse(JSON.stringify({ ...event, at: Date.now() }));
    if (!(await this.state.journal.append(this.id, this.length, stamped))) {
      const events = await this.state.journal.read(this.id);
      this.facts = foldEvents(events);
      this.length = events.length;
      this.decided = undefined;
      throw new Error(
        `The events of ${this.id} in Redis differed from the controller's copy. The controller has read them again from Redis.`,
      );
    }
    this.length += 1;
    this.storageFault = undefined;
    applyEvent(this.facts, stamped);
    this.decided = undefined;
    // Neither Ctrl-C nor `kill` waits for a remote. A publication that is still wanted is tried again.
    if (event.type === "suspended" || event.type === "halted") this.source.hangUp();
    if (event.type === "suspended") this.forge.hangUp();
    if (event.type === "resumed" || event.type === "attended") this.branchUnread = true;
    this.emit("recorded");
    this.emit("changed");
  }

  /** Records an event that does not depend on the facts as they stand. */
  note(event: RunEvent): Promise<void> {
    return this.exclusive(() => this.record(event));
  }

  /** Stores the changes of phase that have been decided, so that no later release decides them otherwise. */
  async storePhases(): Promise<void> {
    if (this.decide().moves.length === 0) return;
    await this.exclusive(async () => {
      const { moves } = this.decide();
      if (moves.length > 0) await this.record({ type: "phases-decided", loops: moves });
    });
  }

  /** If the error comes from a full disk, here or under Redis, shows it in the run's status and returns true. */
  noteFailure(error: unknown): boolean {
    if (!/ENOSPC|no space left on device|^(MISCONF|OOM) /i.test(messageOf(error))) return false;
    this.storageFault = oneLine(messageOf(error));
    this.emit("changed");
    return true;
  }

  async refreshSpend(): Promise<void> {
    const spend = await this.state.ledger.spend(this.id);
    const changed = spend.totalUsd !== this.spend.totalUsd;
    this.spend = spend;
    if (changed) this.emit("changed");
  }

  /** Waits until the condition holds. Returns false if the time ran out first. */
  async until(condition: () => boolean, timeoutMs: number): Promise<boolean> {
    const signal = awakeTimeout(timeoutMs);
    while (!condition() && !signal.aborted) await once(this, "recorded", { signal }).catch(() => {});
    return condition();
  }
}
