import type { LoopView, RunView } from "@loopyard/core";
import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useSearchParams } from "wouter";
import { Card } from "../ui/card.tsx";
import { LoopRow } from "./loop-row.tsx";

const STATES: LoopView["state"][] = ["running", "merging", "waiting", "paused", "stopped", "done"];
const ROW_PX = 57;
/** Scrolling renders only the rows that come into view. */
const Row = memo(LoopRow);

export function LoopTable({ run }: { run: RunView }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const state = search.get("state") ?? "";
  const text = search.get("q") ?? "";
  const filter = (change: Record<string, string>): void =>
    setSearch(
      Object.entries({ state, q: text, ...change }).filter(([, value]) => value),
      { replace: true },
    );
  const inState = (wanted: string): LoopView[] => run.loops.filter((loop) => !wanted || loop.state === wanted);
  const loops = inState(state).filter(({ name, task }) =>
    `${name} ${task?.title ?? ""}`.toLowerCase().includes(text.trim().toLowerCase()),
  );

  const filters = (
    <>
      <div className="filters">
        {["", ...STATES]
          .filter((each) => each === state || inState(each).length > 0)
          .map((each) => (
            <button key={each} type="button" aria-pressed={each === state} onClick={() => filter({ state: each })}>
              {each || "all"} <span className="muted">{inState(each).length}</span>
            </button>
          ))}
      </div>
      <input
        type="search"
        aria-label="Find a loop"
        placeholder="Find a loop"
        value={text}
        onChange={(event) => filter({ q: event.target.value })}
      />
    </>
  );
  return (
    <Card title="Loops" aside={filters}>
      <div className="row loop-row labels" aria-hidden="true">
        {["State", "Loop", "Passes", "Passing", "Spend"].map((label) => (
          <span key={label}>{label}</span>
        ))}
      </div>
      {loops.length > 0 ? <Rows run={run} loops={loops} /> : <p className="empty">No loop matches.</p>}
    </Card>
  );
}

/** Only the rows near the screen are in the document. */
function Rows({ run, loops }: { run: RunView; loops: LoopView[] }): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => setTop(Math.round((list.current?.getBoundingClientRect().top ?? 0) + scrollY)));
  const rows = useWindowVirtualizer({
    count: loops.length,
    estimateSize: () => ROW_PX,
    overscan: 20,
    scrollMargin: top,
  });

  return (
    <ul ref={list} className="rows windowed" style={{ height: rows.getTotalSize() }}>
      {rows.getVirtualItems().map(({ index, start }) => {
        const loop = loops[index] as LoopView;
        return (
          <li
            key={loop.name}
            ref={rows.measureElement}
            data-index={index}
            aria-label={loop.name}
            aria-posinset={index + 1}
            aria-setsize={loops.length}
            className="row loop-row"
            style={{ top: start - top }}
          >
            <Row run={run} loop={loop} />
          </li>
        );
      })}
    </ul>
  );
}
