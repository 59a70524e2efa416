// What the user is told of a provider that holds loops up.
import type { Provider } from "../../spec/spec.ts";
import { formatDuration, formatTime, oneLine } from "../../text.ts";
import type { Decision } from "../decide/decide.ts";
import { loopsWaitingFor } from "../decide/outages.ts";
import { askedWaitMs, providerWaitMs } from "../decide/provider-wait.ts";
import type { RunFacts } from "../facts/facts.ts";
import type { Outage } from "../facts/outage.ts";

interface OutageMessage {
  /** Identifies the outage. */
  id: string;
  message: string;
}

export function outageMessages(run: RunFacts, decision: Decision): OutageMessage[] {
  return [...run.outages].flatMap(([provider, outage]) => {
    const loops = outage.told ? loopsWaitingFor(run, decision, provider) : [];
    if (loops.length === 0) return [];
    const waiting = `Loops that wait for ${provider}: ${oneLine(loops.join(", "), 200)}.`;
    return {
      id: `${provider}-${outage.since}`,
      message: `${outage.cause} ${waiting} ${outlook(run, provider, outage)}`,
    };
  });
}

function outlook({ spec }: RunFacts, provider: Provider, outage: Outage): string {
  const { askedUntil, countedFrom, failedAt, overdue } = outage;
  if (overdue)
    return "The time allowed for waiting has run out, so a loop stops as provider-down if its next request fails.";
  if (askedUntil === undefined) {
    const stopsAt = formatTime(countedFrom + providerWaitMs(spec), failedAt);
    return `Unless ${provider} answers by about ${stopsAt} (providerWait), each loop stops as provider-down, with its work kept.`;
  }
  // A time that is only seconds away would make a new message of every request.
  const until = askedUntil - failedAt >= 60_000 ? ` until ${formatTime(askedUntil, failedAt)}` : "";
  const bound = formatDuration(askedWaitMs(spec));
  return `The provider has asked for a wait${until}. If it is still asking ${bound} after it first asked, each loop stops as provider-down, with its work kept.`;
}
