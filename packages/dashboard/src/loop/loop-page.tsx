import { type CheckFailures, formatDuration, type LoopDetail, plural, type RunSummary } from "@loopyard/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Actions } from "../actions/action-host.tsx";
import { loopActions } from "../actions/actions.ts";
import { useLive } from "../api/queries.ts";
import { loopPath } from "../paths.ts";
import { doingOf } from "../run/loop-row.tsx";
import { Card } from "../ui/card.tsx";
import { Allowance, Figure, Meter, Passing, Spend } from "../ui/figures.tsx";
import { Heading } from "../ui/heading.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { LoopStatus } from "../ui/status.tsx";
import { Diff } from "./diff.tsx";
import { GatePanel } from "./gate-panel.tsx";
import { PassPanel } from "./pass-panel.tsx";
import { type Entry, Timeline } from "./timeline.tsx";
import { Verdict } from "./verdict.tsx";

interface Props {
  run: string;
  loop: string;
  /** With neither a pass nor a gate, the page follows the work in hand, or else the latest pass. */
  pass?: string;
  gate?: string;
  tab?: string;
}

export function LoopPage({ run: runId, loop: name, pass, gate, tab = "" }: Props): ReactNode {
  const path = loopPath(runId, name);
  const run = useLive<RunSummary[]>("/runs").data?.find(({ id }) => id === runId);
  const query = useLive<LoopDetail>(path);
  const whole = pass === undefined && ["changes", "checks", "notes"].includes(tab) ? tab : undefined;

  return (
    <Loaded query={query}>
      {(loop) => {
        const entry = entryOf(loop, { pass, gate, tab });
        const { kind, number } = entry;
        return (
          <>
            <Heading
              title={loop.name}
              within={runId}
              status={<LoopStatus loop={loop} />}
              actions={run && <Actions actions={loopActions(run, loop)} />}
            >
              <span>{loop.agent}</span>
              <code>{loop.branch}</code>
              {loop.after.length > 0 && loop.after.length <= 5 && <span>After {loop.after.join(", ")}</span>}
            </Heading>
            <Summary path={path} loop={loop} />
            <div className="loop-body">
              <div className="side">
                <nav className="card views" aria-label="The whole loop">
                  {Object.entries({ changes: "All changes", checks: "Checks", notes: "Notes" }).map(([key, label]) => (
                    <Link key={key} href={`${path}/${key}`} aria-current={key === whole ? "page" : undefined}>
                      {label}
                    </Link>
                  ))}
                </nav>
                <Timeline path={path} loop={loop} selected={whole ? undefined : entry} tab={whole ? "" : tab} />
              </div>
              {whole && <WholeLoop path={path} loop={loop} view={whole} />}
              {!whole && kind === "gates" && <GatePanel key={number} path={path} loop={loop} number={number} />}
              {!whole && kind === "passes" && (
                <PassPanel key={number} path={path} loop={loop} number={number} tab={tab} />
              )}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

function entryOf(loop: LoopDetail, { pass, gate, tab }: Pick<Props, "pass" | "gate" | "tab">): Entry {
  if (gate !== undefined) return { kind: "gates", number: Number(gate) };
  if (pass !== undefined) return { kind: "passes", number: Number(pass) };
  const atGate = loop.gates.find(({ running }) => running);
  if (atGate && !tab) return { kind: "gates", number: atGate.number };
  // A command outside any pass is the preparation's, which goes on when the gate gives a loop back.
  const preparing = loop.command !== null && !atGate && !tab;
  return { kind: "passes", number: loop.current?.number ?? (preparing ? 0 : loop.passes.length) };
}

function Summary({ path, loop }: { path: string; loop: LoopDetail }): ReactNode {
  const { plan, task, steer } = loop;
  const artifacts = loop.checks.reduce((sum, check) => sum + (check.artifacts?.files ?? 0), 0);
  return (
    <section className="card summary" aria-label="Summary">
      <div className="doing">
        <p className={loop.state === "stopped" ? "red tinted" : ""}>{doingOf(loop)}</p>
        {task && (
          <p>
            <b>Task</b> {task.title}
          </p>
        )}
        {(loop.awaitingApproval ?? loop.awaitingPick) && artifacts > 0 && (
          <p>
            <b>Artifacts</b> <Link href={`${path}/checks`}>{plural(artifacts, "file")} to look at</Link>
          </p>
        )}
        {steer && (
          <p>
            <b>Steer</b> {steer}
          </p>
        )}
        {plan && plan.parked.length > 0 && (
          <p>
            <b>Parked</b> {plan.parked.map(({ title }) => title).join("; ")}
          </p>
        )}
        {[...new Set(loop.warnings)].map((warning) => (
          <p key={warning} className="amber tinted">
            {warning}
          </p>
        ))}
      </div>
      <dl>
        <Figure label="Passes">
          <Allowance value={loop.passesUsed} max={loop.passLimit} />
        </Figure>
        <Figure label="Passing">
          <Passing tests={loop.tests} checks={loop.checks} />
        </Figure>
        {plan && (
          <Figure label="Tasks">
            <Meter value={plan.done} max={plan.total} tone="green" />
          </Figure>
        )}
        <Figure label="Spend">
          <Spend of={loop} />
        </Figure>
        <Figure label="Time">
          <b>{formatDuration(loop.elapsedMs)}</b>
        </Figure>
      </dl>
    </section>
  );
}

function WholeLoop({ path, loop, view }: { path: string; loop: LoopDetail; view: string }): ReactNode {
  if (view === "changes") {
    const isPart = loop.landings?.length && !loop.landedCommit && loop.head !== loop.base;
    return (
      <Card title={isPart ? "Changes that have yet to land" : "All changes"}>
        <Diff path={`${path}/diff`} commit={loop.head} />
      </Card>
    );
  }
  if (view === "checks") {
    return (
      <Card title="Checks" aside={<span className="muted">On the head of the loop's branch</span>}>
        <StandingVerdict path={path} loop={loop} />
      </Card>
    );
  }
  return (
    <Card title="Notes" aside={<span className="muted">What the agent leaves for its later passes</span>}>
      {loop.notes ? <pre className="prose">{loop.notes}</pre> : <p className="empty">The agent has left no notes.</p>}
    </Card>
  );
}

function StandingVerdict({ path, loop }: { path: string; loop: LoopDetail }): ReactNode {
  return <Verdict checks={loop.checks} failures={useLive<CheckFailures[]>(`${path}/failures`).data} />;
}
