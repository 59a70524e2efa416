import type { LoopSpec, RunSpec } from "../../spec/spec.ts";
import { runCommand } from "../view/run-command.ts";

interface Amendment {
  /** Absent if nothing that is safe to apply has changed. */
  spec?: RunSpec;
  notices: string[];
}

// The keys not listed below decide what a verdict means, so a change to them would invalidate the verdicts so far.
const SAFE_RUN_KEYS = [
  "parallel",
  "budgetUsd",
  "tokensPerHour",
  "providerWaitMs",
  "prices",
  "notify",
  "schedule",
  "author",
] as const;
const SAFE_MERGE_KEYS = ["followMs", "rounds", "drafts"] as const;
const SAFE_LOOP_KEYS = ["prompt", "agent", "network", "limits", "pick", "planner", "onStuck"] as const;

/** Applies the edits to a manifest that are safe for a running run, and explains why the others are not applied. */
export function amendSpec(current: RunSpec, edited: RunSpec, file?: string): Amendment {
  const run = { file, spec: current };
  const { spec, safe, unsafe } = compareSpecs(current, edited);
  const notices = [];
  if (safe.length > 0) notices.push(`Applied from the edited manifest: ${listOf(safe)}.`);
  if (unsafe.length > 0) {
    notices.push(
      `Not applied, because the run's verdicts so far rest on the old values: ${listOf(unsafe)}. ` +
        `\`${runCommand(run, "--continue")}\` applies these edits and judges the loops' work again, and \`${runCommand(run, "--new")}\` starts afresh.`,
    );
  }
  return { spec: same(spec, current) ? undefined : spec, notices };
}

/** Names each edit. `spec` is the current spec with the safe edits applied. */
export function compareSpecs(current: RunSpec, edited: RunSpec): { spec: RunSpec; safe: string[]; unsafe: string[] } {
  const applied: string[] = [];
  const refused: string[] = [];

  function take<T extends object>(from: T, to: T, safe: readonly (keyof T)[], where: string): T {
    const result = { ...from };
    for (const key of new Set([...Object.keys(from), ...Object.keys(to)]) as Set<keyof T & string>) {
      if (same(from[key], to[key])) continue;
      const isSafe = safe.includes(key);
      if (isSafe) result[key] = to[key];
      (isSafe ? applied : refused).push(
        `${key === "environment" ? "image, setup, services, files or env" : key.replace(/Ms$/, "")}${where}`,
      );
    }
    return result;
  }

  const loops = current.loops.map((loop) => {
    const next = edited.loops.find(({ name }) => name === loop.name);
    if (!next) refused.push(`the removal of ${loop.name} (\`loopyard kill ${loop.name}\` stops it)`);
    if (!next) return loop;
    const before = loop.environment.setup;
    const after = withReach(loop, next).environment.setup;
    if (!same(before?.network, after?.network) && same(loop.network, next.network))
      applied.push(`setup.network of ${loop.name}`);
    // `ignoredEnvFiles` lists what `files` leaves out, so the new list applies only if `files` is unchanged.
    const { ignoredEnvFiles } = same(loop.environment.files, next.environment.files) ? next : loop;
    return take(
      { ...withReach(loop, next), ignoredEnvFiles },
      { ...next, ignoredEnvFiles },
      SAFE_LOOP_KEYS,
      ` of ${loop.name}`,
    );
  });
  const hasSameForge = same(current.forge, edited.forge);
  const added = edited.loops.filter((loop) => hasSameForge && !current.loops.some(({ name }) => name === loop.name));
  applied.push(...added.map(({ name }) => `the new loop ${name}`));
  const merge = { ...current.merge, environment: reaching(current.merge.environment, edited.merge.environment) };
  for (const key of hasSameForge ? SAFE_MERGE_KEYS : []) {
    if (merge[key] === edited.merge[key]) continue;
    Object.assign(merge, { [key]: edited.merge[key] });
    applied.push(`merge.${key.replace(/Ms$/, "")}`);
  }
  // The ignore rules come from the user's disk, so a change to them is not an edit to the manifest.
  const { ignoreRules } = edited;
  // Nor is a change in a newer release's default models. A run keeps the defaults that it started with.
  const { defaultModels } = current;
  const taken = take(
    { ...current, merge, ignoreRules },
    { ...edited, loops: current.loops, defaultModels },
    SAFE_RUN_KEYS,
    "",
  );
  return { spec: { ...taken, loops: [...loops, ...added] }, safe: applied, unsafe: refused };
}

function withReach(loop: LoopSpec, next: LoopSpec): LoopSpec {
  return { ...loop, environment: reaching(loop.environment, next.environment) };
}

/** Setup's hosts and timeout, the credentials, and the limits on memory and CPU, are as safe to change as any limit. */
function reaching(from: LoopSpec["environment"], to: LoopSpec["environment"]): LoopSpec["environment"] {
  const setup =
    from.setup && to.setup ? { ...from.setup, network: to.setup.network, timeoutMs: to.setup.timeoutMs } : from.setup;
  return { ...from, setup, memoryBytes: to.memoryBytes, cpus: to.cpus, credentials: to.credentials };
}

export function same(a: unknown, b: unknown): boolean {
  const sorted = (_key: string, value: unknown): unknown =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort())
      : value;
  return JSON.stringify(a, sorted) === JSON.stringify(b, sorted);
}

export function listOf(items: string[]): string {
  return items.length > 8 ? `${items.slice(0, 8).join("; ")}; and ${items.length - 8} more` : items.join("; ");
}
