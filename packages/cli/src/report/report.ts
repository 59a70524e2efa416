import { type LoopDetail, oneLine, type PassView, type RunView } from "@loopyard/core";
import type { ReportedLoop } from "./failures.ts";

/** Something that held nothing up, but that a careful reader would want to check. */
export interface Flag {
  kind: "unverified-tick" | "tick-without-change" | "flaky" | "large-context";
  loop: string;
  pass: number;
  message: string;
}

/** The document of `report --json`. Fields may be added, never changed. */
export interface RunReport extends RunView {
  loops: ReportedLoop[];
  flags: Flag[];
}

export function reportOf(run: RunView, loops: ReportedLoop[]): RunReport {
  const flags = loops.flatMap((loop) => loop.passes.flatMap((pass) => flagsOf(loop, pass)));
  return { ...run, loops, flags };
}

/** In a split plan the controller commits the tick, so a pass that changed nothing may still have one. */
function isTicked({ outcome, tick }: PassView): boolean {
  return (outcome === "accepted" || outcome === "unchanged") && (tick === "verified" || tick === "unverified");
}

function flagsOf({ name: loop, parent }: LoopDetail, pass: PassView): Flag[] {
  const flags: Flag[] = [];
  const flag = (kind: Flag["kind"], message: string): void => {
    flags.push({ kind, loop, pass: pass.number, message });
  };
  const task = `"${oneLine(pass.task?.title ?? "a task", 100)}"`;
  const ticked = isTicked(pass);
  if (ticked && pass.tick === "unverified")
    flag("unverified-tick", `${task} is ticked, but unverified: only the agent says that the task is done.`);
  // A tick changes one file, the plan, except in a split plan, where the controller commits it.
  const planFiles = parent === null ? 1 : 0;
  if (ticked && pass.filesChanged <= planFiles)
    flag("tick-without-change", `${task} is ticked, but only the plan file changed.`);
  const flaky = pass.checks.flatMap((check) => check.flaky ?? []);
  if (flaky.length > 0) flag("flaky", `Flaky, red and then green on one commit: ${flaky.join("; ")}`);
  if (pass.largeContext) {
    flag("large-context", `The agent's context reached ${Math.round(pass.peakContextTokens / 1000)}k tokens.`);
  }
  return flags;
}
