import { formatDuration, formatUsd, type LoopView, type PassView } from "@loopyard/core";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { Card } from "../ui/card.tsx";
import { msBetween } from "../ui/figures.tsx";
import { Status } from "../ui/status.tsx";

const PAGE = 100;

interface Props {
  path: string;
  loop: LoopView;
  selected: number | undefined;
  /** Stays open from pass to pass. */
  tab: string;
}

/** The passes, newest first. */
export function Timeline({ path, loop, selected, tab }: Props): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const entry = (number: number, children: ReactNode): ReactNode => (
    <li key={number}>
      <Link
        href={`${path}/passes/${number}${tab && `/${tab}`}`}
        aria-current={number === selected ? "page" : undefined}
      >
        {children}
      </Link>
    </li>
  );
  const { current, passes } = loop;
  const list = useRef<HTMLOListElement>(null);
  // A link may name a pass that is out of sight. scrollIntoView would move the page as well.
  useEffect(() => {
    const item = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (item) list.current?.scrollTo(item.offsetLeft - 40, item.offsetTop - 160);
  }, []);

  return (
    <Card title="Passes" className="timeline">
      <ol ref={list}>
        {current &&
          entry(
            current.number,
            <>
              <b>Pass {current.number}</b>
              <Status word="running" />
              <small>
                {current.mode} · {formatDuration(msBetween(current.startedAt, null))}
              </small>
            </>,
          )}
        {passes
          .slice(-shown)
          .map((pass) => entry(pass.number, <Ended pass={pass} />))
          .reverse()}
        {passes.length > shown && (
          <li>
            <button type="button" className="more" onClick={() => setShown(shown + PAGE)}>
              Show earlier passes
            </button>
          </li>
        )}
        {entry(
          0,
          <>
            <b>Preparation</b>
            <small>Setup, and the checks on the base</small>
          </>,
        )}
      </ol>
    </Card>
  );
}

function Ended({ pass }: { pass: PassView }): ReactNode {
  const { tests, rejection, title } = pass;
  const figures = [
    pass.mode !== "build" && pass.mode,
    tests && `${tests.passed}/${tests.passed + tests.failed} tests`,
    formatUsd(pass.spendUsd),
    formatDuration(msBetween(pass.startedAt, pass.endedAt)),
  ];
  return (
    <>
      <b>Pass {pass.number}</b>
      <Status word={pass.outcome} />
      {(rejection ?? title) && <span className={rejection ? "gist red tinted" : "gist"}>{rejection ?? title}</span>}
      <small>{figures.filter(Boolean).join(" · ")}</small>
    </>
  );
}
