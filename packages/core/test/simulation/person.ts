// What a person does to a simulated run and to its branch.
import { InputError } from "../../src/errors.ts";
import { continuation, pauseEvent, resumeEvents, revivalOnContinue } from "../../src/run/index.ts";

export const ACTIONS = ["commit", "drop", "approve", "reject", "pause", "resume", "continue", "clean"] as const;

export class Person {
  /** The commits and landings that were taken off the branch. */
  readonly dropped = new Set<string>();
  /** With those that the person has asked for again. */
  readonly everDropped = new Set<string>();
  readonly approved = new Set<string>();

  constructor(private readonly simulation) {}

  act(action: (typeof ACTIONS)[number], pick: number) {
    const { run } = this.simulation;
    const loops = [...run.loops.values()];
    if (!run.cleaned) this[action](loops[pick % loops.length], pick);
  }

  commit() {
    const { simulation } = this;
    const { world } = simulation;
    world.branch = world.commit([...world.historyOf(world.branch), `@${world.commits.size}`]);
    simulation.record({ type: "upstream-moved", heads: [world.branch] });
  }

  /** As `git reset --hard` to before one of the last three commits. */
  drop(_loop, pick: number) {
    const { simulation } = this;
    const { world, run } = simulation;
    const kept = world.historyOf(world.branch);
    const dropped = kept.splice(-1 - (pick % 3));
    if (dropped.length === 0) return;
    const lost = world.lostWith(run, kept, dropped);
    for (const each of dropped) for (const set of [this.dropped, this.everDropped]) set.add(each);
    world.branch = world.commit(kept);
    simulation.record({ type: "branch-rewritten", head: world.branch, ...lost });
  }

  approve({ name }) {
    const { commit } = this.simulation.decide().steps.get(name);
    if (!commit) return;
    this.approved.add(commit);
    this.simulation.record({ type: "approved", loop: name, commit });
  }

  reject({ name }) {
    const { commit } = this.simulation.decide().steps.get(name);
    if (commit) this.simulation.record({ type: "rejected", loop: name, commit, text: "No." });
  }

  pause(loop) {
    const { simulation } = this;
    if (simulation.decide().steps.get(loop.name).kind !== "done") simulation.record(pauseEvent(simulation.run, [loop]));
  }

  /** With no loop, the whole run. */
  resume(loop?) {
    const { simulation } = this;
    try {
      const spend = { totalUsd: 0, byLoop: {} };
      const { events } = resumeEvents(simulation.run, simulation.decide(), spend, { named: loop && [loop] });
      // To ask for a loop by name is to want it after all.
      if (loop) this.forgive(loop.name);
      for (const event of events) simulation.record(event);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }

  /** As `run --continue`, with another check for the loop. */
  continue({ spec: edited }, pick: number) {
    const { simulation } = this;
    const { spec } = simulation.run;
    const checks = edited.checks.with(0, { ...edited.checks[0], run: `check ${pick}` });
    const loops = spec.loops.map((loop) => (loop.name === edited.name ? { ...loop, checks } : loop));
    const before = simulation.decide();
    simulation.record(continuation(simulation.run, { ...spec, loops }).event);
    const { event } = revivalOnContinue(simulation.run, before, spec);
    for (const name of event?.loops ?? []) simulation.killed.delete(name);
    simulation.record(event);
  }

  clean() {
    if (this.simulation.decide().state === "finished") this.simulation.record({ type: "cleaned" });
  }

  private forgive(name: string) {
    this.simulation.killed.delete(name);
    for (const each of this.dropped) if (each === name || each.startsWith(`${name}/`)) this.dropped.delete(each);
  }
}
