import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { passedLimit } from "../yaml-limits.ts";
import { isRaw, type Raw, readDocument } from "./document.ts";
import { inherit, isOwn } from "./inherit.ts";
import { combinations, expandedSize, sizeOf, substitute, usesMatrix } from "./matrix.ts";
import { misplacedAtTop, misplacedInLoop } from "./misplaced.ts";
import { type Named, resolveOrder } from "./order.ts";
import { Problems, type ReportProblem, validate } from "./problems.ts";
import { entriesHavePrompts, entriesOfRace, type ManifestLoop, raceSize, vetRace, withEntries } from "./race.ts";
import { vetCheck, vetLoop, within } from "./rules.ts";
import { Defaults, LoopEntry, MergeEntry, Settings } from "./schema.ts";

/** A valid manifest, with defaults applied, and matrices and races expanded. The files it names are not read yet. */
export interface Manifest {
  settings: Settings;
  /** Without the fields that depend on a matrix. */
  defaults: Defaults;
  loops: ManifestLoop[];
  /** Records a problem found later, such as a missing file, against a key. */
  report: ReportProblem;
  throwIfProblems(): void;
}

/** Throws one InputError that lists every problem by file, line and key. */
export function parseManifest(file: string, text: string): Manifest {
  const problems = new Problems(file);
  const { data, lineOf } = readDocument(file, text, problems);
  const report: ReportProblem = (path, message) => problems.add(lineOf(path), path, message);
  if (!isRaw(data))
    throw new InputError(`${file}:1: a manifest is a map with a \`loops\` list. \`loopyard init\` writes one.`);
  if (Number(data.version) >= 2) {
    throw new InputError(
      `${file}:${lineOf(["version"])}: version: this Loopyard reads version 1, not ${Number(data.version)}. Upgrade Loopyard.`,
    );
  }

  const { loops: entries, defaults: rawDefaults = {}, ...rest } = data;
  const settings = validate(
    Settings,
    { ...(substitute(rest, new Map(), report) as Raw), loops: entries },
    report,
    misplacedAtTop,
  );
  const gate = MergeEntry.safeParse(data.merge).data?.checks ?? [];
  gate.forEach((check, index) => {
    const here = within(report, "merge", "checks", index);
    if (check.review || check.approve) here([], "only command and score checks can run at the gate");
    else if (check.keepImproving)
      here(["keepImproving"], "compares one pass with the next, and the gate has no passes; move the check to a loop");
    else if (check.requireNewTest) here(["requireNewTest"], "is about one loop's work; move the check to a loop");
    else if (check.falsify) here(["falsify"], "runs before the gate, on a loop's own checks; move the check to a loop");
    else if (check.artifacts)
      here(["artifacts"], "belong to a loop's verdict, and the gate keeps none; move the check to a loop");
    else vetCheck(check, here);
  });
  const defaults = readDefaults(rawDefaults, gate.length > 0, within(report, "defaults"));

  const expanded = expand(Array.isArray(entries) ? entries : [], isRaw(rawDefaults) ? rawDefaults : {}, report);
  const order = resolveOrder(expanded.filter(({ name }) => name !== ""));
  const loops = withEntries(
    expanded.flatMap(({ entry, report }) =>
      entry ? [{ entry: { ...entry, after: order.get(entry.name) }, report }] : [],
    ),
  );
  // The size of a race may come from a matrix, and is known only now.
  if (loops.length > LIMITS.loopsPerRun) report(["loops"], tooManyLoops(loops.length));
  problems.throwIfAny();
  if (!settings || !defaults) throw new Error("An invalid manifest was not reported.");
  return { settings, defaults, loops, report, throwIfProblems: () => problems.throwIfAny() };
}

function readDefaults(raw: unknown, hasGate: boolean, report: ReportProblem): Defaults | undefined {
  if (!isRaw(raw)) return validate(Defaults, raw, report);
  for (const key of [
    "image",
    "setup",
    "start",
    "references",
    "files",
    "network",
    "env",
    "services",
    "credentials",
    "runtime",
  ]) {
    if (hasGate && usesMatrix(raw[key]))
      report([key], "cannot use a matrix, since `merge.checks` run with it too; move it to the loop");
  }
  return validate(
    Defaults,
    Object.fromEntries(Object.entries(raw).filter(([, value]) => !usesMatrix(value))),
    report,
    misplacedInLoop,
  );
}

function tooManyLoops(total: number): string {
  return `makes ${total} loops, past the limit of ${LIMITS.loopsPerRun} loops a run`;
}

function expand(entries: unknown[], defaults: Raw, reportAtRoot: ReportProblem): (Named & { entry?: LoopEntry })[] {
  const tooMany = (total: number): [] => {
    reportAtRoot(["loops"], tooManyLoops(total));
    return [];
  };
  if (entries.length > LIMITS.loopsPerRun) return tooMany(entries.length);

  const size = { values: 0, characters: 0 };
  const written = entries.flatMap((own, index) => {
    if (passedLimit(size, LIMITS.expandedManifest)) return [];
    const report: ReportProblem = (path, message) =>
      reportAtRoot(isOwn(defaults, own, path) ? ["loops", index, ...path] : ["defaults", ...path], message);
    if (!isRaw(own)) {
      report([], "must be a map with a name, a prompt and checks");
      return [];
    }
    const { matrix: rawMatrix = {}, ...loop } = inherit(defaults, own);
    const matrix = validate(Defaults.shape.matrix, rawMatrix, within(report, "matrix"));
    if (!matrix) return [];
    const { values, characters } = expandedSize(loop, matrix);
    const entries = Math.min(raceSize(loop.race), LIMITS.entriesPerRace);
    size.values += values * entries;
    size.characters += characters * entries;
    return [{ loop, matrix, report }];
  });
  const total = written.reduce((sum, { matrix }) => sum + sizeOf(matrix), 0);
  if (total > LIMITS.loopsPerRun) return tooMany(total);
  const limit = passedLimit(size, LIMITS.expandedManifest);
  if (limit) {
    reportAtRoot(["loops"], `may ${limit}, with defaults and matrices written out; use fewer loops, or a promptFile`);
    return [];
  }

  const templates = new Set(written.map(({ loop }) => loop.name));
  return written.flatMap(({ loop, matrix, report }) => {
    if (loop.checks === undefined || (Array.isArray(loop.checks) && loop.checks.length === 0)) {
      report(["checks"], "the loop has no check, so nothing could say that it is done");
    }
    return combinations(matrix).map((values) => {
      const { after = [], ...fields } = loop;
      const filled = substitute(fields, values, report) as Raw;
      // A loop with the same matrix key waits for its own counterpart; any other waits for the whole matrix.
      const names = (validate(Defaults.shape.after, after, within(report, "after")) ?? []).map((name, index) => {
        let whole = false;
        const one = substitute(name, values, (_path, message) => {
          whole = true;
          if (!templates.has(name)) report(["after", index], message);
        });
        return whole ? name : String(one);
      });
      const entry = validate(LoopEntry, filled, report, misplacedInLoop);
      const hasPrompt =
        "prompt" in loop ||
        "promptFile" in loop ||
        (isRaw(loop.plan) && "issues" in loop.plan) ||
        (entry ? entriesHavePrompts(entry) : "race" in loop);
      if (!hasPrompt) report([], "has no prompt; give `prompt` or `promptFile`");
      if (entry) vetRace(entry, report);
      for (const each of entry ? entriesOfRace({ entry, report }) : [])
        vetLoop(each.entry, each.report, each.raceAgent);
      return {
        name: typeof filled.name === "string" ? filled.name : "",
        template: String(loop.name),
        after: names,
        entry,
        report,
      };
    });
  });
}
