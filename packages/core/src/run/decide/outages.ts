// When an outage begins and ends, when a person is told of it, and when its loops stop.
import { Provider } from "../../spec/spec.ts";
import { formatDuration, formatTime } from "../../text.ts";
import type { RunEvent } from "../facts/events.ts";
import type { RunFacts } from "../facts/facts.ts";
import type { Outage } from "../facts/outage.ts";
import type { Contact } from "../work/contacts.ts";
import type { Decision } from "./decide.ts";
import { askedWaitMs, providerWaitMs } from "./provider-wait.ts";

const TELL_AFTER_MS = 60_000;
/** A person is not told of a rate limit that ends sooner than this. */
const TELL_OF_ASKED_MS = 5 * 60_000;
const LONGEST_ASK_MS = 24 * 3600_000;
/** A shorter wait is over before another pass could start, so it is not worth an event. */
const ASK_WORTH_STORING_MS = 3_000;
/** The displayed time at which the loops will stop is corrected once it is off by this much. */
const DRIFT_MS = 3_000;

/** What the controller knows of one provider, beyond the facts. */
export interface ProviderNews {
  provider: Provider;
  /** The latest report from each loop that has used the provider. */
  contacts: (Contact & { loop: string })[];
  /** For how much awake time loops have waited since the outage was last stored. */
  waitedMs: number;
}

/** The loops that are waiting for the provider now. While there are none, the outage's time is not counted. */
export function loopsWaitingFor(run: RunFacts, { steps, needs }: Decision, provider: Provider): string[] {
  if (run.suspended || run.trouble) return [];
  const failed = run.outages.get(provider)?.loops ?? [];
  return [...run.loops.values()]
    .filter((loop) => {
      const { name, attempt, phase, halt, person } = loop;
      if (halt || person.paused) return false;
      if (attempt) return attempt.work.kind === "pass" && !attempt.cancel && failed.includes(name);
      const step = steps.get(name)?.kind;
      const atWork = phase.kind === "working" || phase.kind === "resolving";
      return atWork && (step === "pass" || step === "await-time") && needs(loop).includes(provider);
    })
    .map(({ name }) => name);
}

/** The next event that follows from `news`. Record the event and call again, until there is no event. */
export function nextOutageEvent(
  run: RunFacts,
  decision: Decision,
  news: ProviderNews,
  now: number,
): RunEvent | undefined {
  const { provider, contacts } = news;
  const stored = run.outages.get(provider);
  const answeredAt = Math.max(run.heardUpTo[provider] ?? 0, ...contacts.map((each) => each.answeredAt ?? 0));
  const end = (heardUpTo: number): RunEvent => {
    const delay = run.delays[provider];
    const keepDelay = delay?.asked === true && delay.until - now <= LONGEST_ASK_MS;
    return { type: "outage-ended", provider, heardUpTo, keepDelay };
  };
  if (stored && answeredAt > stored.since) return end(answeredAt);

  const outage = updated(stored, news, answeredAt, now);
  if (!outage) return undefined;
  outage.told ||= isWorthTelling(run, outage, now);
  // A reply that is still coming in may yet end the outage.
  outage.overdue = contacts.some(({ answering }) => answering) ? undefined : overdue(run, provider, outage);
  const waiting = loopsWaitingFor(run, decision, provider);
  if (waiting.length > 0 && !outage.overdue && outage.askedUntil === undefined) {
    if (Math.abs(now - outage.downMs - outage.countedFrom) > DRIFT_MS) outage.countedFrom = now - outage.downMs;
  }
  if (!stored || isWorthStoring(run, stored, outage, now)) return { type: "outage-noted", provider, outage };

  // A loop with a running pass stops only after its gateway has given up and its work has been judged.
  const idle = waiting.filter((name) => !run.loops.get(name)?.attempt);
  if (stored.overdue && idle.length > 0)
    return { type: "halted", loops: idle, halt: { reason: "provider-down", message: stored.overdue } };
  const allStopped = stored.overdue !== undefined && waiting.length === 0 && !run.suspended && !run.trouble;
  return allStopped || !isNeeded(run, decision, provider) ? end(outage.failedAt) : undefined;
}

/** The providers for which `nextOutageEvent` may return an event. */
export function providersInTrouble(run: RunFacts, contacts: Contact[]): Provider[] {
  return Provider.options.filter(
    (provider) => run.outages.has(provider) || contacts.some((each) => each.provider === provider && each.failure),
  );
}

function updated(stored: Outage | undefined, news: ProviderNews, answeredAt: number, now: number): Outage | undefined {
  const failures = news.contacts
    .flatMap(({ loop, failure }) => (failure && failure.at > answeredAt ? { ...failure, loop } : []))
    .sort((a, b) => a.at - b.at);
  const [first] = failures;
  const outage = stored ? { ...stored } : first && begun(first, now);
  if (!outage) return undefined;
  if (stored) outage[stored.askedUntil === undefined ? "downMs" : "askedMs"] += Math.round(news.waitedMs);
  outage.loops = [...new Set([...outage.loops, ...failures.map(({ loop }) => loop)])];
  for (const { at, cause, askedUntil } of failures) {
    if (at < outage.failedAt) continue;
    // A wait that the provider asked of one request still holds, whatever it answers to other requests meanwhile.
    const standing = (outage.askedUntil ?? 0) > Math.max(at, askedUntil ?? 0);
    Object.assign(outage, { failedAt: at }, !standing && { cause, askedUntil });
  }
  return outage;
}

function begun({ at, cause, silentMs = 0 }: NonNullable<Contact["failure"]>, now: number): Outage {
  const downMs = Math.round(silentMs);
  return { since: at, failedAt: at, cause, loops: [], downMs, askedMs: 0, countedFrom: now - downMs, told: false };
}

function isWorthTelling({ spec }: RunFacts, outage: Outage, now: number): boolean {
  const { downMs, askedMs, askedUntil, since, failedAt } = outage;
  const waitMs = providerWaitMs(spec);
  if (downMs >= Math.min(TELL_AFTER_MS, waitMs / 4)) return true;
  if (askedUntil === undefined) return false;
  return askedMs + Math.max(0, askedUntil - now) >= TELL_OF_ASKED_MS || Math.min(askedMs, failedAt - since) >= waitMs;
}

function overdue({ spec }: RunFacts, provider: Provider, outage: Outage): string | undefined {
  const { cause, downMs, askedMs, askedUntil, since, failedAt } = outage;
  if (askedUntil === undefined) {
    if (downMs < providerWaitMs(spec)) return undefined;
    return `${cause} No request to ${provider} has succeeded for ${formatDuration(providerWaitMs(spec))} (providerWait).`;
  }
  if (askedUntil - failedAt > LONGEST_ASK_MS)
    return `${cause} The provider asks for a wait of more than a day, until ${formatTime(askedUntil, failedAt)}.`;
  // A wait that the provider asked for is served in full. The loops give up only if the provider then asks again.
  if (Math.min(askedMs, failedAt - since) < askedWaitMs(spec)) return undefined;
  return `${cause} The provider has kept asking for more time for over ${formatDuration(askedWaitMs(spec))}.`;
}

/** The time waited is stored in steps, so a restart of the controller loses at most one step. */
function isWorthStoring({ spec }: RunFacts, stored: Outage, outage: Outage, now: number): boolean {
  const stepMs = Math.min(60_000, providerWaitMs(spec) / 20);
  return (
    outage.told !== stored.told ||
    (outage.overdue === undefined) !== (stored.overdue === undefined) ||
    outage.countedFrom !== stored.countedFrom ||
    outage.loops.length !== stored.loops.length ||
    (outage.askedUntil === undefined) !== (stored.askedUntil === undefined) ||
    (outage.askedUntil ?? 0) > Math.max(stored.askedUntil ?? 0, now + ASK_WORTH_STORING_MS) ||
    outage.downMs + outage.askedMs - stored.downMs - stored.askedMs >= stepMs
  );
}

function isNeeded(run: RunFacts, { steps, needs }: Decision, provider: Provider): boolean {
  return [...run.loops.values()].some((loop) => {
    const step = steps.get(loop.name)?.kind;
    return step !== "done" && step !== "stopped" && needs(loop).includes(provider);
  });
}
