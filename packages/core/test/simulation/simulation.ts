// A run's pure decisions, driven over a network that repeats, reorders and loses jobs and reports.
import { applyEvent, branchState, decide, foldEvents, slotOf } from "../../src/run/index.ts";
import { type Character, newRun, World } from "./world.ts";

export const MOVES = ["tick", "claim", "deliver", "repeat", "lose", "give-up", "restart", "kill", "suspend"] as const;
export type Move = { kind: (typeof MOVES)[number]; pick: number };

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
  now = 0;
  onEvent = () => {};

  private constructor(
    public run,
    readonly world: World,
  ) {}

  static async start(cast: Character[], parallel = cast.length) {
    const { created, run } = await newRun(cast, parallel);
    const simulation = new Simulation(run, new World(cast));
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
    if (kind === "tick") this.jobs.push(...this.decide().jobs);
    if (kind === "claim") this.claim(oneOf(pick % 2 ? this.jobs : this.decide().jobs));
    if (kind === "deliver") this.record(take(this.inFlight));
    if (kind === "repeat") this.record(oneOf(this.sent));
    if (kind === "lose") take(this.inFlight);
    if (kind === "give-up") this.giveUp(oneOf(this.busyLanes()));
    if (kind === "restart") this.run = foldEvents(JSON.parse(JSON.stringify(this.log)));
    if (kind === "suspend") this.record({ type: this.run.suspended ? "attended" : "suspended" });
    if (kind === "kill") this.kill(oneOf([...this.run.loops.values()]));
  }

  /** With no more faults, carries the run on until it finishes or the condition holds. */
  settle(until = () => this.decide().state === "finished") {
    for (let round = 0; !until(); round++) {
      if (round > ROUNDS_AT_MOST) throw new Error("The run does not end.");
      for (const report of this.inFlight.splice(0)) this.record(report);
      for (const lane of this.busyLanes()) this.giveUp(lane);
      if (this.run.suspended || this.run.trouble) this.record({ type: "attended" });
      const { jobs, publish, mirror } = this.decide();
      if (publish) this.record({ type: "published", publication: { kind: "published", commit: this.run.tip } });
      const loops = mirror.map((name) => ({ name, ticket: this.run.loops.get(name).generation }));
      if (loops.length > 0) this.record({ type: "mirrored", loops });
      if (until()) return;
      for (const job of jobs) this.claim(job);
      this.now += 500;
    }
  }

  record(event) {
    if (!event) return;
    const stamped = JSON.parse(JSON.stringify({ ...event, at: this.now }));
    this.log.push(stamped);
    applyEvent(this.run, structuredClone(stamped));
    this.onEvent();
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

  private kill({ name, gate }) {
    if (!gate.inResult) this.killed.add(name);
    this.record({ type: "halted", loops: [name], halt: { reason: "killed", message: "It was killed." } });
  }
}
