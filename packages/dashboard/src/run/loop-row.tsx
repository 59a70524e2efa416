import { type CommandView, formatDuration, type LoopView, type RunView } from "@loopyard/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Actions } from "../actions/action-host.tsx";
import { controls } from "../actions/actions.ts";
import { loopPath } from "../paths.ts";
import { Allowance, Passing, Spend, shortScore } from "../ui/figures.tsx";
import { PullRequest } from "../ui/forge-links.tsx";
import { LoopStatus } from "../ui/status.tsx";

export function LoopRow({ run, loop }: { run: RunView; loop: LoopView }): ReactNode {
  const doing = doingOf(loop);
  const { score } = loop;
  return (
    <>
      <LoopStatus loop={loop} />
      <div className="what">
        <span className="name">
          <Link href={loopPath(run.id, loop.name)}>{loop.name}</Link>
          <PullRequest of={loop} />
          {loop.task && (
            <span className="task" title={loop.task.title}>
              {loop.task.title}
            </span>
          )}
        </span>
        {loop.command && !loop.pausing ? (
          <Command command={loop.command} pass={loop.current?.number} title={doing} />
        ) : (
          <span className="muted" title={doing}>
            {doing}
          </span>
        )}
      </div>
      <Allowance value={loop.passesUsed} max={loop.passLimit} unit="passes" />
      {score?.keepImproving && score.best !== null ? (
        <span className="meter">
          <span>
            Score <b>{shortScore(score.best)}</b>
          </span>
        </span>
      ) : (
        <Passing tests={loop.tests} checks={loop.checks} />
      )}
      <Spend of={loop} />
      <Actions of={loop.name} actions={controls(run, loop)} />
    </>
  );
}

/** In parts, so that a narrow row cuts the last line and the command's name, and never its time. */
function Command({ command, pass, title }: { command: CommandView; pass?: number; title: string }): ReactNode {
  const { text, elapsedMs, line } = command;
  return (
    <span className="muted running-command" title={title}>
      <span>{pass ? `Pass ${pass}: ${text}` : text}</span>
      <span>{` for ${formatDuration(elapsedMs)}`}</span>
      <span>{line === null ? "." : `: ${line}`}</span>
    </span>
  );
}

export function doingOf({ pausing, current, command, detail, state, reason }: LoopView): string {
  if (pausing)
    return `It pauses once ${current ? `pass ${current.number}` : "its running work"} finishes.${command ? ` ${detail}` : ""}`;
  if (state === "stopped" && reason && !detail.includes(reason)) return `${detail} (${reason})`;
  return current ? `Pass ${current.number}: ${detail}` : detail;
}
