import type { Attention, LoopView, RunView } from "@loopyard/core";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { Actions } from "../actions/action-host.tsx";
import { steer, waysOn } from "../actions/actions.ts";
import { loopPath } from "../paths.ts";
import { Card } from "../ui/card.tsx";

const FIRST = 4;
const MORE = 20;

export function AttentionList({ run }: { run: RunView }): ReactNode {
  const [shown, setShown] = useState(FIRST);
  const { attention } = run;
  if (attention.length === 0) return null;
  return (
    <Card title="Needs you" className="attention" aside={<span className="count">{attention.length}</span>}>
      <ul className="rows">
        {attention.slice(0, shown).map((item) => (
          <Item key={`${item.kind} ${item.message}`} run={run} item={item} />
        ))}
      </ul>
      {attention.length > shown && (
        <button type="button" className="more" onClick={() => setShown(shown + MORE)}>
          Show more ({attention.length - shown} left)
        </button>
      )}
    </Card>
  );
}

function Item({ run, item }: { run: RunView; item: Attention }): ReactNode {
  const { kind, message, commands, loop: name } = item;
  if (kind === "pick") return <Choices run={run} item={item} />;
  const loop = run.loops.find((each) => each.name === name);
  if (!loop) {
    return (
      <li>
        <p>{message}</p>
        {kind === "unpublished" && commands.map((command) => <kbd key={command}>{command}</kbd>)}
      </li>
    );
  }
  const path = loopPath(run.id, loop.name);
  const actions = kind === "approval" || kind === "stopped" ? waysOn(run, loop) : [];
  return (
    <li>
      <p>
        <Link href={path}>{loop.name}</Link>
        {message.startsWith(loop.name) ? message.slice(loop.name.length) : ` ${message}`}
      </p>
      <Actions of={loop.name} actions={kind === "stopped" ? [...actions, steer(path, loop)] : actions}>
        {kind === "approval" && <Evidence path={path} loop={loop} />}
      </Actions>
    </li>
  );
}

/** A race that waits for a pick, and a row for each entry that can be picked. */
function Choices({ run, item }: { run: RunView; item: Attention }): ReactNode {
  const entries = run.loops.filter(({ race, awaitingPick }) => race === item.race && awaitingPick);
  return (
    <>
      <li>
        <p>{item.message}</p>
      </li>
      {entries.map((loop) => (
        <li key={loop.name}>
          <p>
            <Link href={loopPath(run.id, loop.name)}>{loop.name}</Link> is green, by {loop.agent}.
          </p>
          <Actions of={loop.name} actions={waysOn(run, loop)}>
            <Evidence path={loopPath(run.id, loop.name)} loop={loop} />
          </Actions>
        </li>
      ))}
    </>
  );
}

/** What a person looks at before deciding. */
function Evidence({ path, loop }: { path: string; loop: LoopView }): ReactNode {
  return (
    <>
      <Link className="button" href={`${path}/changes`}>
        See changes
      </Link>
      {loop.checks.some(({ artifacts }) => artifacts) && (
        <Link className="button" href={`${path}/checks`}>
          See artifacts
        </Link>
      )}
    </>
  );
}
