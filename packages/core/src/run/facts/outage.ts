// What is known of a provider that turns the run's requests away.
import type { Provider } from "../../spec/spec.ts";

/** It lasts from a failed request to the next one that succeeds. */
export interface Outage {
  /** When the first and the latest request failed, by the workers' clocks. */
  since: number;
  failedAt: number;
  cause: string;
  /** Set if the latest failure came with a time to come back at. */
  askedUntil?: number;
  /** The loops whose requests have failed. */
  loops: string[];
  /** How long loops have waited, with the run going and the machine awake: unasked, and because the provider asked. */
  downMs: number;
  askedMs: number;
  /** When the outage would have begun, had all the time since then counted towards `downMs`. */
  countedFrom: number;
  /** It has lasted long enough for a person to be told. */
  told: boolean;
  /** It has lasted too long. This is what its loops stop with. */
  overdue?: string;
}

/** No pass that needs the provider starts until then. `asked`: the provider named the time. */
interface Delay {
  until: number;
  message: string;
  asked?: boolean;
}

export interface ProviderFacts {
  delays: Partial<Record<Provider | "tokens", Delay>>;
  outages: Map<Provider, Outage>;
  /** When each provider's last outage ended, by the workers' clocks. */
  heardUpTo: Partial<Record<Provider, number>>;
}

export type OutageEvent =
  /** It has begun, or goes on. */
  | { type: "outage-noted"; provider: Provider; outage: Outage }
  /** `heardUpTo`: failures up to this time begin no new outage. `keepDelay`: a wait that was asked for still holds. */
  | { type: "outage-ended"; provider: Provider; heardUpTo: number; keepDelay: boolean };

export function applyOutageEvent(run: ProviderFacts, event: OutageEvent): void {
  const { provider } = event;
  if (event.type === "outage-ended") {
    endOutage(run, provider, event.heardUpTo);
    if (!event.keepDelay) run.delays[provider] = undefined;
    return;
  }
  const { askedUntil, cause } = event.outage;
  run.outages.set(provider, event.outage);
  if (askedUntil !== undefined) delay(run, provider, { until: askedUntil, message: cause, asked: true });
}

/** A later report never cuts short a wait that the provider asked for. */
export function delay(run: ProviderFacts, key: Provider | "tokens", wait: Delay): void {
  const before = run.delays[key];
  if (!before?.asked || wait.until > before.until) run.delays[key] = wait;
}

/** So that a loop which is resumed gets a whole new wait. */
export function endOverdueOutages(run: ProviderFacts): void {
  for (const [provider, { overdue, failedAt }] of run.outages) if (overdue) endOutage(run, provider, failedAt);
}

function endOutage(run: ProviderFacts, provider: Provider, heardUpTo: number): void {
  run.outages.delete(provider);
  run.heardUpTo[provider] = heardUpTo;
}
