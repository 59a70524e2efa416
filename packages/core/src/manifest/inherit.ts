import { isRaw, type Raw } from "./document.ts";

function withoutPrompts(base: Raw, own: Raw): Raw {
  const { prompt: _prompt, promptFile: _promptFile, ...rest } = base;
  return "prompt" in own || "promptFile" in own ? rest : base;
}

/** A model, command or argument of one kind of agent means nothing to another. */
function inheritAgent(base: unknown, own: unknown): unknown {
  const from = typeof base === "string" ? { kind: base } : base;
  if (!isRaw(from) || !isRaw(own)) return own;
  const kind = String(from.kind ?? (from.run ? "command" : "claude")).toLowerCase();
  return String(own.kind ?? kind).toLowerCase() === kind ? { ...from, ...own } : own;
}

const SHORTHANDS: Record<string, string> = { setup: "run", plan: "file" };

/** Lays a loop over the defaults: maps merge, lists and scalars replace. */
export function inherit(base: Raw, own: Raw): Raw {
  const merged = { ...withoutPrompts(base, own), ...own };
  for (const [key, value] of Object.entries(own)) {
    const main = SHORTHANDS[key];
    const from = main && typeof base[key] === "string" ? { [main]: base[key] } : base[key];
    if (key === "agent") merged[key] = inheritAgent(from, value);
    else if (key === "planner" && isRaw(from) && isRaw(value)) merged[key] = inherit(from, value);
    else if (key !== "image" && isRaw(from) && isRaw(value)) merged[key] = { ...from, ...value };
  }
  return merged;
}

/** Whether the value at `path` of the merged loop was written in `own`, and not in the defaults. */
export function isOwn(base: unknown, own: unknown, [key, ...rest]: readonly PropertyKey[]): boolean {
  if (typeof key !== "string" || !isRaw(base) || !isRaw(own)) return true;
  return key in own ? isOwn(base[key], own[key], rest) : !(key in base);
}
