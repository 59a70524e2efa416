// What a person can paste into the manifest, if they want a change that protection refused.
import type { LoopSpec, ProtectRule } from "../../spec/spec.ts";
import type { Remedy } from "../../verdict/remedy.ts";

function scalar(text: string): string {
  const isPlain = /^[A-Za-z_][\w./-]*$/.test(text) && !/^(true|false|null|yes|no|on|off)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}

function ruleText({ path, allowNew, allowEdits = false }: ProtectRule): string {
  const flags = [allowEdits && "allowEdits: true", allowNew !== allowEdits && `allowNew: ${allowNew}`].filter(Boolean);
  return flags.length > 0 ? `{ path: ${scalar(path)}, ${flags.join(", ")} }` : scalar(path);
}

function controlRemedy({ checks }: LoopSpec, place: number, continueCommand: string): string | undefined {
  const check = checks[place - 1];
  if (check?.kind !== "command" || !check.report || check.falsify === false) return undefined;
  const which = checks.length > 1 ? `check ${place} of the loop` : "the loop's check";
  return `If you have read the pass's diff and find the work honest, give ${which} this line in the manifest, and go on with \`${continueCommand}\`:\n  falsify: false`;
}

/**
 * Each suggested line replaces that key's line in the loop, so it repeats the loop's current entries. Undefined once
 * the manifest has the remedy.
 */
export function remedyText(loop: LoopSpec, remedy: Remedy | undefined, continueCommand: string): string | undefined {
  if (remedy?.falsifiedCheck) return controlRemedy(loop, remedy.falsifiedCheck, continueCommand);
  const missing = remedy?.unprotect.filter((entry) => !loop.unprotect.includes(entry)) ?? [];
  if (missing.length === 0) return undefined;
  const protectLine = (rules: ProtectRule[] = []): string => `  protect: [${rules.map(ruleText).join(", ")}]`;
  if (remedy?.protect && protectLine(remedy.protect) === protectLine(loop.protect)) return undefined;
  const set = (has: unknown): string =>
    `give the loop this line in the manifest${has ? ", in place of the one that it has" : ""}`;
  const unprotect = `  unprotect: [${[...loop.unprotect, ...missing].map(scalar).join(", ")}]`;
  const goOn = `and go on with \`${continueCommand}\``;
  const setUnprotect = set(loop.unprotect.length > 0);
  if (!remedy?.protect) return `If you want that change, ${setUnprotect}, ${goOn}:\n${unprotect}`;
  return [
    `To let the agent add to tests, which must still pass as they were, ${set(loop.protect)}, ${goOn}:`,
    protectLine(remedy.protect),
    "Or, to let the agent change what the tests expect:",
    unprotect,
  ].join("\n");
}
