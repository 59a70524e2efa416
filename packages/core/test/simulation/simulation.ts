// A run's pure decisions, driven over a network that repeats, reorders and loses jobs and reports.
import { applyEvent, branchState, consequencesOf, decide, foldEvents, slotOf } from "../../src/run/index.ts";
import { ACTIONS, Person } from "./person.ts";
import { TaskWorld } from "./task-world.ts";
import { type Character, newRun, World } from "./world.ts";

export const MOVES = ["tick", "claim", "deliver", "repeat", "lose", "give-up", "restart", "kill", "suspend"] as const;
export type Move = { kind: (typeof MOVES | typeof ACTIONS)[number]; pick: number };

const ROUNDS_AT_MOST = 2_000;

export class Simulation {
  readonly log = [];
  /** Every job and every event that was ever sent, and so can turn up again at any time. */
  readonly jobs = [];
  readonly sent = [];
  /** Reports that are on their way. */
  readonly inFlight = [];
  readonly killed = new Set();
  /** The batch of each gate that started. */
  readonly gates = [];
  readonly person = new Person(this);
  now = 0;
  onEvent = (_event) => {};

  private constructor(
    public run,
    readonly world: World,
  ) {}

  static async start(cast: Character[], parallel = cast.length, passCap?: number) {
    const { created, run } = await newRun(cast, parallel, passCap);
    const simulation = new Simulation(
      run,
      new (cast.some(({ plan }) => plan === "each-task") ? TaskWorld : World)(cast),
    );
    simulation.log.push(created);
    return simulation;
  }

  decide() {
    return decide(this.run, this.now, () => []);
  }

  play({ kind, pick }: Move) {
    const oneOf = (items) => items[pick % Math.max(1, items.length)];
    const take = (items) => items.splice(pick % Math.max(1, items.length), 1)[0];
    this.now += 500;
    if (ACTIONS.includes(kind)) this.person.act(kind, pick);
    if (kind === "tick") this.jobs.push(...this.reconcile().jobs);
    if (kind === "claim") this.claim(oneOf(pick % 2 ? this.jobs : this.decide().jobs));
    if (kind === "deliver") this.record(take(this.inFlight));
    if (kind === "repeat") this.record(oneOf(this.sent));
    if (kind === "lose") take(this.inFlight);
    if (kind === "give-up") this.giveUp(oneOf(this.busyLanes()));
    if (kind === "restart") this.run = foldEvents(JSON.parse(JSON.stringify(this.log)));
    if (kind === "suspend" && !this.run.cleaned) this.record({ type: this.run.suspended ? "attended" : "suspended" });
    if (kind === "kill") this.kill(oneOf([...this.run.loops.values()]));
  }

  /** With no more faults, carries the run on until it finishes or the condition holds. */
  settle(until = () => this.decide().state === "finished") {
    for (let round = 0; !until(); round++) {
      if (round > ROUNDS_AT_MOST) throw new Error("The run does not end.");
      for (const report of this.inFlight.splice(0)) this.record(report);
      for (const lane of this.busyLanes()) this.giveUp(lane);
      if (this.run.suspended || this.run.trouble) this.record({ type: "attended" });
      for (const loop of this.run.loops.values()) this.person.approve(loop);
      const { jobs } = this.reconcile();
      if (until()) return;
      for (const job of jobs) this.claim(job);
      this.now += 500;
    }
  }

  /** What the controller does by itself, with no worker. */
  reconcile() {
    const { run, world } = this;
    for (const [name, { kind }] of this.decide().steps)
      if (kind === "read-plan" || kind === "split") this.record(world.planEvent(run, run.loops.get(name), kind));
    const { moves, publish, mirror } = this.decide();
    if (moves.length > 0) this.record({ type: "phases-decided", loops: moves });
    if (publish) {
      const diverged = run.upstream.length > 0;
      if (!diverged) world.branch = run.tip;
      const outcome = diverged ? { kind: "diverged", why: "", command: "" } : { kind: "published" };
      this.record({ type: "published", publication: { ...outcome, commit: run.tip } });
    }
    const loops = mirror.map((name) => ({ name, ticket: run.loops.get(name).generation }));
    if (loops.length > 0) this.record({ type: "mirrored", loops });
    return this.decide();
  }

  record(event) {
    if (!event) return;
    const decided = event.end && consequencesOf(this.run, event.loop, event.end, this.now);
    const stamped = JSON.parse(JSON.stringify({ ...event, decided, at: this.now }));
    this.log.push(stamped);
    applyEvent(this.run, structuredClone(stamped));
    this.onEvent(stamped);
  }

  private claim(job) {
    const { jobs, steps, gate } = this.decide();
    if (!jobs.some(({ loop, ticket }) => loop === job?.loop && ticket === job.ticket)) return;
    const { loop, ticket } = job;
    const work = loop === null ? { ...gate, state: branchState(this.run) } : steps.get(loop);
    if (loop === null) this.gates.push(work.loops);
    const token = `token-${this.sent.length}`;
    const attempt = { token, work, worker: "worker", boot: "boot", logStart: 0 };
    const started = { type: "attempt-started", loop, ticket, attempt };
    const ended = { type: "attempt-ended", loop, token, end: this.world.report(this.run, loop, work), spendUsd: 1 };
    this.record(started);
    this.sent.push(started, ended);
    this.inFlight.push(ended);
  }

  private busyLanes() {
    return [null, ...this.run.loops.keys()].filter((name) => slotOf(this.run, name).attempt);
  }

  /** The report may yet arrive, as from a worker that thaws. */
  private giveUp(loop) {
    if (loop === undefined) return;
    const { token } = slotOf(this.run, loop).attempt;
    const lost = { type: "attempt-ended", loop, token, end: { kind: "lost" }, spendUsd: 1 };
    this.sent.push(lost);
    this.record(lost);
  }

  private kill({ name }) {
    if (this.run.cleaned || this.decide().steps.get(name).kind === "done") return;
    this.killed.add(name);
    this.record({ type: "halted", loops: [name], halt: { reason: "killed", message: "It was killed." } });
  }
}
