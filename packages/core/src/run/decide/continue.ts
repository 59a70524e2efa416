// `run --continue`: a run goes on under the current version of its manifest, whatever has changed in the manifest.

import type { LoopSpec, RunSpec } from "../../spec/spec.ts";
import { plural } from "../../text.ts";
import type { RunEvent } from "../facts/events.ts";
import type { RunFacts } from "../facts/facts.ts";
import type { LoopFacts } from "../facts/loop.ts";
import { openPhaseOf } from "../facts/phase.ts";
import { outracedBy } from "../facts/race.ts";
import { runCommand } from "../view/run-command.ts";
import { namesOf, revivedWithRun, stoppedAmong } from "./actions.ts";
import { compareSpecs, listOf, same } from "./amend-spec.ts";
import { passLimit } from "./caps.ts";
import type { Decision } from "./decide.ts";
import { goalMet } from "./next-phase.ts";
import { canSettle } from "./search.ts";

/** A change to one of these makes a loop's verdicts so far worthless. */
const VERDICT_KEYS = ["environment", "checks", "protect", "unprotect", "plan", "minPasses"] as const;

/** The event that applies the edited manifest. There is no event if no applicable edit is left. */
export function continuation(run: RunFacts, edited: RunSpec): { event?: RunEvent; notices: string[] } {
  const current = run.spec;
  const { spec: safe } = compareSpecs(current, edited);
  const loops = safe.loops.map((loop) => {
    const next = edited.loops.find(({ name }) => name === loop.name);
    const facts = run.loops.get(loop.name);
    if (next && Boolean(next.issues) !== Boolean(loop.issues)) return loop;
    if (!next || !facts) return next ?? loop;
    if (hasLanded(facts) || next.race !== loop.race) return loop;
    // A split plan's loops were made from the old `plan` setting, so that setting is kept.
    const keepsPlan = facts.waitsFor.length > 0 || Boolean(loop.plan?.split) !== Boolean(next.plan?.split);
    return keepsPlan ? { ...next, plan: loop.plan } : next;
  });
  // Whether work leaves as pull requests is fixed for the run, and so are the keys that depend on it.
  const merge = same(current.forge, edited.forge) ? { ...edited.merge, into: current.merge.into } : safe.merge;
  const spec: RunSpec = { ...safe, loops, merge };

  const pairs = current.loops.map((loop): [LoopSpec, LoopSpec] => [
    loop,
    loops.find(({ name }) => name === loop.name) ?? loop,
  ]);
  // A path that one loop protects is protected in every loop.
  const protectionChanged = pairs.some(([before, after]) => !same(before.protect, after.protect));
  const changed = pairs
    .filter(([before, after]) => protectionChanged || VERDICT_KEYS.some((key) => !same(before[key], after[key])))
    .map(([{ name }]) => name)
    .filter((name) => !hasLanded(run.loops.get(name)));

  const taken = compareSpecs(current, spec);
  const left = compareSpecs(spec, edited).unsafe;
  const applied = [...taken.safe, ...taken.unsafe];
  const notices = [
    applied.length > 0 && `Applied from the edited manifest: ${listOf(applied)}.`,
    changed.length > 0 && `These loops keep their commits, and get a new baseline: ${listOf(changed)}.`,
    left.length > 0 &&
      `Not applied, because the loop has landed or the setting cannot change during a run: ${listOf(left)}. \`${runCommand(run, "--new")}\` starts a run with these edits.`,
  ].filter((notice) => notice !== false);
  if (!same(current.merge, spec.merge)) changed.push("@merge");
  return { event: same(spec, current) ? undefined : { type: "amended", spec, changed }, notices };
}

/** An entry that lost its race counts too, since the winner's work for the same goal has landed. */
function hasLanded(loop: LoopFacts | undefined): boolean {
  if (loop && outracedBy(loop)) return true;
  return loop?.phase.kind === "ended" && loop.phase.end.reason === "landed";
}

/**
 * Lets stopped loops go on, once the run has the new spec. `before` is the decision under the old spec. It is needed
 * because a loop that gets a new baseline no longer looks stopped.
 */
export function revivalOnContinue(
  run: RunFacts,
  before: Decision,
  edited: RunSpec,
): { event?: RunEvent; notices: string[] } {
  const listed = new Set(edited.loops.map(({ name }) => name));
  const undone = [...run.loops.values()].filter(({ name }) => before.steps.get(name)?.kind !== "done");
  const open = undone.filter(({ spec }) => listed.has(spec.name));
  const unlisted = stoppedAmong(undone, before).filter((loop) => !open.includes(loop));
  const stopped = stoppedAmong(open, before);
  const wanted = revivedWithRun(open, stopped);
  const revived = wanted.filter(({ halt }) => halt?.reason !== "budget");
  // Only `resume` accepts work that its agent has called unfinished, so here a blocked loop gets another pass. A search
  // is never finished, so it needs that pass only if it has a new steer.
  const owing = revived.filter(
    (loop) => loop.halt?.reason === "blocked" && (!canSettle(loop) || loop.person.steerIsNew),
  );
  const needsPass = (loop: LoopFacts): boolean =>
    owing.includes(loop) || owesPass(loop) || !(goalMet(loop) || canSettle(loop));
  const names = (loops: LoopFacts[]): string => listOf(namesOf(loops));
  const dismissed = stopped.filter((loop) => !wanted.includes(loop));
  const broke = wanted.filter((loop) => !revived.includes(loop));
  const notices = [
    ...(dismissed.length > 0
      ? [
          `These loops stay stopped, since a person ended them: ${names(dismissed)}. \`loopyard resume LOOP\` lets a loop go on.`,
        ]
      : []),
    ...(unlisted.length > 0
      ? [`These loops stay stopped, since the manifest no longer has them: ${names(unlisted)}.`]
      : []),
    ...(broke.length > 0 ? [`Still out of money: ${names(broke)}. Raise \`budgetUsd\` in the manifest.`] : []),
    ...revived
      .filter((loop) => loop.caps.passesUsed >= passLimit(loop) && needsPass(loop))
      .map(
        (loop) =>
          `${loop.name} has used its ${plural(passLimit(loop), "pass", "passes")}. To allow more, raise \`limits.passes\`.`,
      ),
  ];
  const event: RunEvent = {
    type: "resumed",
    raise: {},
    loops: namesOf(revived),
    revive: true,
    owePass: namesOf(owing),
  };
  return { event: revived.length > 0 ? event : undefined, notices };
}

function owesPass(loop: LoopFacts): boolean {
  const phase = openPhaseOf(loop);
  return "owesPass" in phase && phase.owesPass === true;
}
