import type { RunFacts } from "../facts/facts.ts";
import type { LoopFacts } from "../facts/loop.ts";

/** The loops' names, each after the loops that it waits for. A plan's chain of tasks can be too long for recursion. */
export function awaitedFirst({ loops }: RunFacts): Set<string> {
  const entered = new Set<string>();
  const ordered = new Set<string>();
  const stack = [...loops.keys()].reverse();
  for (let name = stack.pop(); name !== undefined; name = stack.pop()) {
    const loop = loops.get(name);
    const awaited = loop && !entered.has(name) ? [...loop.spec.after, ...loop.waitsFor] : [];
    entered.add(name);
    if (awaited.length === 0) ordered.add(name);
    else stack.push(name, ...awaited.filter((each) => !ordered.has(each)).reverse());
  }
  return ordered;
}

const isBegun = ({ role, passes }: LoopFacts): number => Number(role.kind === "task" && passes.length > 0);

/**
 * Orders loops for the next free slot: the loop that has waited longest. A task that has had a pass goes first.
 * Otherwise every task of a split plan would be started, and hold a worktree, before any task got its second pass.
 */
export function byTurn(one: LoopFacts, other: LoopFacts): number {
  return isBegun(other) - isBegun(one) || one.readyAt - other.readyAt;
}
