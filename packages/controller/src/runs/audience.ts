import type { Run } from "./run.ts";

/** Who is there for a run: clients that hold the controller and follow it, or nobody, on purpose. */
export class Audience {
  private readonly holds = new Map<string, Set<Run>>();
  private readonly detached = new Set<Run>();
  everHeld = false;

  get held(): boolean {
    return this.holds.size > 0;
  }

  hold(id: string): void {
    this.everHeld = true;
    this.holds.set(id, this.holds.get(id) ?? new Set());
  }

  /** Ends a hold, and returns the runs that nobody is there for any more. */
  release(id: string): Run[] {
    const followed = [...(this.holds.get(id) ?? [])];
    this.holds.delete(id);
    return followed.filter((run) => !this.attends(run));
  }

  /** A hold that has dropped meanwhile follows nothing. */
  follow(id: string, run: Run): void {
    this.holds.get(id)?.add(run);
  }

  detach(run: Run): void {
    this.detached.add(run);
  }

  /** The client walks away from the run. */
  leave(id: string, run: Run): void {
    this.holds.get(id)?.delete(run);
    this.detached.delete(run);
  }

  follows(run: Run): boolean {
    return [...this.holds.values()].some((followed) => followed.has(run));
  }

  attends(run: Run): boolean {
    return this.detached.has(run) || this.follows(run);
  }
}
