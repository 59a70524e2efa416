import { type PlanTask, plural, type TaskState } from "@loopyard/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { loopPath } from "../paths.ts";
import { Status } from "../ui/status.tsx";

type Look = "running" | "paused" | "stopped" | "done" | "waiting" | "unchanged";

export const STATES: Record<TaskState, [label: string, looksLike: Look]> = {
  "in-hand": ["In progress", "running"],
  parked: ["Parked", "paused"],
  stopped: ["Stopped", "stopped"],
  done: ["Done", "done"],
  left: ["Left", "waiting"],
  blocked: ["Blocked", "paused"],
  optional: ["Optional", "unchanged"],
};

export function TaskRow({ run, task }: { run: string; task: PlanTask }): ReactNode {
  const { title, state, next, waitsFor, waitsForMore, part, passes, tick } = task;
  const [label, look] = STATES[state];
  const passLink = (number: number, tab = ""): ReactNode =>
    passes && <Link href={`${loopPath(run, passes.loop)}/passes/${number}${tab}`}>pass {number}</Link>;
  return (
    <li aria-label={title}>
      <Status word={next ? "Next" : label} looksLike={look} />
      <div>
        <p>{title}</p>
        {tick && <Tick tick={tick} pass={passLink(tick.pass, "/verdict")} />}
        {!tick && state === "done" && <p className="muted">No pass of this run ticked it.</p>}
        {passes && state !== "done" && (
          <p className="muted">
            {passes.count === 1 ? "Given to" : `Given to ${plural(passes.count, "pass", "passes")}, the last being`}{" "}
            {passLink(passes.last)}.
          </p>
        )}
        {waitsFor.length > 0 && (
          <p className="muted">
            Waits for {waitsFor.map((other) => `“${other}”`).join(", ")}
            {waitsForMore && " and more"}.
          </p>
        )}
        {part && <Part run={run} part={part} isExplained={part.state === "waiting" && waitsFor.length > 0} />}
      </div>
    </li>
  );
}

function Tick({
  tick: { outcome, checks },
  pass,
}: {
  tick: NonNullable<PlanTask["tick"]>;
  pass: ReactNode;
}): ReactNode {
  if (outcome === "unverified")
    return <p className="amber tinted">Unverified: there is only the agent's word, in {pass}.</p>;
  return (
    <p className={outcome === "verified" ? "muted" : "red tinted"}>
      {outcome === "verified" ? "Verified" : "Its tick was refused"} in {pass}
      {checks.map((label, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two checks may have one label
        <span key={index}>
          {index === 0 ? " by " : " and "}
          <code>{label}</code>
        </span>
      ))}
      .
    </p>
  );
}

interface PartProps {
  run: string;
  part: NonNullable<PlanTask["part"]>;
  /** The row has said already what the part waits for. */
  isExplained?: boolean;
}

export function Part({ run, part: { name, detail }, isExplained }: PartProps): ReactNode {
  return (
    <p className="muted">
      <Link href={loopPath(run, name)}>{name}</Link>
      {!isExplained && `: ${detail}`}
    </p>
  );
}
