import { EventEmitter } from "node:events";
import { join } from "node:path";
import { NotFoundError, type Stamped } from "@loopyard/core";
import type { State } from "@loopyard/store";
import pLimit from "p-limit";
import { Run } from "./run.ts";

/** Every run of the home. It passes on their events. */
export class Runs extends EventEmitter<{ recorded: [Run]; changed: [Run] }> {
  /** Runs are started, joined and cleaned one at a time. */
  readonly exclusive = pLimit(1);
  private readonly byId = new Map<string, Run>();

  constructor(
    private readonly state: State,
    private readonly home: string,
  ) {
    super();
    this.setMaxListeners(0);
  }

  async load(): Promise<void> {
    for (const id of await this.state.journal.runIds()) {
      const run = this.add(id, await this.state.journal.read(id));
      await run.refreshSpend();
      // Format 1 stored no phases.
      await run.storePhases();
    }
  }

  async create(event: Extract<Stamped, { type: "created" }>): Promise<Run> {
    if (!(await this.state.journal.append(event.id, 0, event))) throw new Error(`${event.id} exists already.`);
    return this.add(event.id, [event]);
  }

  dirOf(id: string): string {
    return join(this.home, "runs", id);
  }

  /** Newest first. */
  all(): Run[] {
    return [...this.byId.values()].reverse();
  }

  find(id: string): Run | undefined {
    return this.byId.get(id);
  }

  get(id: string): Run {
    const run = this.find(id);
    if (run) return run;
    const latest = this.all()
      .slice(0, 5)
      .map((each) => each.id);
    throw new NotFoundError(`There is no run "${id}".${latest.length > 0 ? ` The latest: ${latest.join(", ")}.` : ""}`);
  }

  private add(id: string, events: Stamped[]): Run {
    const run = new Run(this.state, this.dirOf(id), events);
    run.on("recorded", () => this.emit("recorded", run)).on("changed", () => this.emit("changed", run));
    this.byId.set(id, run);
    return run;
  }
}
