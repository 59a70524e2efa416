import { LIMITS, type WorkerView } from "@loopyard/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useLive } from "../api/queries.ts";
import { loopPath, runPath } from "../paths.ts";
import { Card } from "../ui/card.tsx";
import { Status } from "../ui/status.tsx";

export function Workers(): ReactNode {
  const workers = useLive<WorkerView[]>("/workers").data;
  return (
    <Card title="Workers">
      <ul className="list">
        {workers?.map(({ id, host, slots, draining, jobs }) => (
          <li key={id}>
            <b title={id}>{host}</b>
            {draining && <Status word="draining" />}
            <span className="muted">
              {jobs.filter(({ loop }) => loop).length} {slots < LIMITS.loopsPerRun && `of ${slots} slots`} busy
            </span>
            {jobs.length > 0 && (
              <span className="chips">
                {jobs.map(({ runId, loop }) => (
                  <Link key={`${runId}/${loop}`} href={loop ? loopPath(runId, loop) : runPath(runId)} title={runId}>
                    {loop ?? "merge gate"}
                  </Link>
                ))}
              </span>
            )}
          </li>
        ))}
        {workers?.length === 0 && <li className="muted">No worker is connected, so no pass can start.</li>}
      </ul>
    </Card>
  );
}
