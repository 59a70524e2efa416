import { type CheckSummary, plainText } from "@loopyard/core";
import type { ReactNode } from "react";
import { Status } from "../ui/status.tsx";

interface Props {
  checks: CheckSummary[];
  outputs?: Record<string, string>;
}

export function Verdict({ checks, outputs = {} }: Props): ReactNode {
  if (checks.length === 0) return <p className="empty">No check was run.</p>;
  return (
    <ul className="rows checks">
      {checks.map((check) => (
        <Check key={check.id} check={check} output={outputs[check.id]} />
      ))}
    </ul>
  );
}

function Check({ check, output }: { check: CheckSummary; output: string | undefined }): ReactNode {
  const { status, label, tests, score, problem, warning, failing = [], flaky = [] } = check;
  return (
    <li>
      <Status word={status} />
      <div>
        <code>{label}</code>
        <p className="facts">
          {tests && (
            <span>
              {tests.passed} passed, {tests.failed} failed, {tests.skipped} skipped
            </span>
          )}
          {score !== undefined && <span>Score {score}</span>}
          {problem && <span className="red tinted">{problem}</span>}
        </p>
        {warning && <p className="amber tinted">{warning}</p>}
        {failing.length > 0 && <pre>{failing.map((name) => `✗ ${name}`).join("\n")}</pre>}
        {flaky.length > 0 && <p className="amber tinted">Flaky: {flaky.join(", ")}</p>}
        {output && (
          <details open={status === "red"}>
            <summary>Output</summary>
            <pre className="terminal">{plainText(output)}</pre>
          </details>
        )}
      </div>
    </li>
  );
}
