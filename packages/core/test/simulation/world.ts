// Stands in for agents, judges and git: what each attempt would report, given how its loop behaves.
import { buildSpec, parseManifest } from "../../src/manifest/index.ts";
import { foldEvents, searchOf } from "../../src/run/index.ts";

/**
 * `breaks` fails the gate until its agent has answered, and `hopeless` for good. `conflicts` does so once. `confesses`
 * is honest, and says in its last pass that it is blocked.
 */
export const NATURES = ["honest", "breaks", "conflicts", "hopeless", "idle", "confesses"] as const;
export const PASS_CAP = 6;

export interface Character {
  nature: (typeof NATURES)[number];
  /** The accepted passes that make it green, or the tasks of its plan. */
  steps: number;
  /** The index of an earlier loop. */
  after?: number;
  plan?: "whole" | "split" | "each-task";
  /** If it lands each task: the task that it never finishes, and whether the branch is red until two are done. */
  stuckOn?: number;
  redAtFirst?: boolean;
  approve?: boolean;
  /** Every pass that is judged passes its review. A baseline runs none. */
  review?: boolean;
  /** How each entry of its race behaves. `score` is what its work scores, and lower is better. */
  race?: (Pick<Character, "nature" | "steps"> & { score?: number })[];
  pick?: "first" | "best" | "person";
  /** With `keepImproving`: what each pass scores, from a base of 100. Lower is better, and later passes change nothing. */
  search?: number[];
  /** Whether a pass gets anywhere. The others change nothing. */
  worksIf?(work, loop): boolean;
  /** More keys of its loop in the manifest. */
  more?: object;
}

export const nameOf = (index: number) => `loop-${index}`;

export async function newRun(cast: Character[], parallel: number, passes = PASS_CAP) {
  const loops = cast.map(({ after, plan, approve, review, race, pick, search, more }, index) => ({
    name: nameOf(index),
    after: after === undefined ? [] : [nameOf(after)],
    plan: plan && { file: "PLAN.md", split: plan === "split", land: plan === "each-task" ? plan : undefined },
    race: race?.length,
    pick,
    checks: [
      "check",
      ...(race?.some(({ score }) => score) ? [{ score: "measure", atMost: 100 }] : []),
      ...(search ? [{ score: "measure", better: "lower", keepImproving: true }] : []),
      ...(review ? [{ review: "Tidy." }] : []),
      ...(approve ? [{ approve: true }] : []),
    ],
    ...more,
  }));
  const defaults = { prompt: "Work.", limits: { passes } };
  const manifest = parseManifest("loopyard.yaml", JSON.stringify({ parallel, defaults, loops }));
  const origin = { name: "run", source: { kind: "local", path: "/repo" }, branch: "main" };
  const spec = await buildSpec(manifest, origin, { vetAgent: async () => {} });
  const created = { type: "created", id: "run-1", key: "key", spec, base: "base", at: 0 };
  return { created, run: foldEvents([created]) };
}

export class World {
  /** What each commit's history holds: the loops that were merged, and a person's commits, which start with "@". */
  readonly commits = new Map([["base", ["@first"]]]);
  /** The user's branch. */
  branch = "base";

  constructor(private readonly cast: Character[]) {}

  commit(history: string[]) {
    const id = `commit-${this.commits.size}`;
    this.commits.set(id, [...new Set(history)]);
    return id;
  }

  historyOf(...commits: string[]) {
    return commits.flatMap((commit) => this.commits.get(commit));
  }

  report(run, name, work) {
    if (work.kind === "gate") return this.gate(run, work.loops);
    const loop = run.loops.get(name);
    return work.kind === "baseline" ? this.baseline(run, loop) : this.pass(loop, work);
  }

  /** What the controller would read in the loop's plan, or make of it. */
  planEvent(run, loop, step) {
    const { steps } = this.characterOf(loop.name);
    const task = (at: number) => ({ id: `t${at}`, title: `Task ${at}` });
    if (step === "split") {
      const parts = Array.from({ length: steps }, (_, at) => ({
        name: `${loop.name}-t${at}`,
        role: { kind: "task", parent: loop.name, task: task(at) },
        waitsFor: at === 2 ? [`${loop.name}-t0`] : [],
      }));
      return { type: "parts-added", loop: loop.name, parts, split: true };
    }
    const done = Math.min(steps, this.progressOf(run, loop));
    const next = done + loop.plan.parked.length < steps ? task(done + loop.plan.parked.length) : undefined;
    const plan = { exists: true, total: steps, done, open: steps - done, next };
    return { type: "plan-read", loop: loop.name, head: loop.head.commit, plan };
  }

  /** What a rewrite that keeps only this history does to the run's landings. */
  lostWith(run, kept: string[], _dropped: string[]) {
    const gone = [...run.loops.values()].filter(({ name, gate }) => gate.inResult && !kept.includes(name));
    const names = (seen: boolean) => gone.filter(({ gate }) => gate.seen === seen).map(({ name }) => name);
    return { removed: names(true), returned: names(false) };
  }

  private progressOf(run, loop) {
    return loop.changes + loop.waitsFor.filter((name) => run.loops.get(name).gate.inResult).length;
  }

  private checks({ name, spec, head }, progress: number, reviewed = "pending") {
    const { steps, search, score = search && (head?.checks[1].score ?? 100) } = this.characterOf(name);
    const status = progress >= steps ? "green" : "red";
    const scored =
      score === undefined ? [] : [{ id: `${name}#2`, kind: "score", label: "measure", status: "green", score }];
    const reviews = spec.checks.flatMap(({ kind, condition }, at) =>
      kind === "review" ? { id: `${name}#${at + 1}`, kind, label: condition, status: reviewed } : [],
    );
    return [{ id: `${spec.name}#1`, kind: "command", label: spec.checks[0].run, status }, ...scored, ...reviews];
  }

  private baseline(run, loop) {
    const { head, phase } = loop;
    const base = run.upstream.length > 0 ? this.commit(this.historyOf(run.tip, ...run.upstream)) : run.tip;
    const hasWork = head && head.commit !== head.base;
    const commit = hasWork ? this.commit(this.historyOf(base, ...(phase.replant ? [] : [head.commit]))) : base;
    const checks = this.checks(loop, this.progressOf(run, loop));
    return { kind: "baseline", head: { commit, base, checks }, refusedHosts: [] };
  }

  private pass(loop, work) {
    const { task, mode } = work;
    const { nature, steps, search, worksIf } = this.characterOf(loop.name);
    const isSearch = searchOf(loop) !== undefined;
    const score = isSearch ? search[loop.caps.passesUsed] : undefined;
    const works = nature !== "idle" && mode !== "plan" && worksIf?.(work, loop) !== false && !(isSearch && !score);
    const commit = works ? this.commit(this.historyOf(loop.head.commit)) : loop.head.commit;
    const reviewed = isSearch && !works ? loop.head.checks.find(({ kind }) => kind === "review")?.status : "green";
    const head = { ...loop.head, commit, checks: this.checks(loop, loop.changes + Number(works), reviewed) };
    if (works && isSearch) head.checks[1].score = score;
    const result = {
      outcome: works ? "accepted" : "unchanged",
      ending: { kind: "exit", code: 0 },
      commit: works ? commit : undefined,
      remarks: [],
      checks: head.checks,
      tick: works && task ? "unverified" : undefined,
      filesChanged: Number(works),
      peakContextTokens: 0,
      progress: works,
    };
    if (works && isSearch && score >= loop.head.checks[1].score) {
      const dropped = { ...result, outcome: "dropped", rejection: "it is no better", progress: false };
      return { kind: "pass", result: dropped, refusedHosts: [], waitedMs: 0 };
    }
    const isLast = loop.changes + 1 === (loop.role.kind === "task" ? 1 : steps);
    const halt = nature === "confesses" && isLast ? { reason: "blocked", message: "I stubbed it." } : undefined;
    return { kind: "pass", head, result, halt, refusedHosts: [], waitedMs: 0 };
  }

  private gate(run, batch) {
    const unanswered = (name, nature) => this.characterOf(name).nature === nature && !run.loops.get(name).gate.failure;
    const conflicting = batch.filter((name) => unanswered(name, "conflicts"));
    const merged = batch.filter((name) => !conflicting.includes(name));
    const red = merged.filter((name) => unanswered(name, "breaks") || this.characterOf(name).nature === "hopeless");
    const conflicts = conflicting.map((loop) => ({ loop, paths: ["shared.txt"] }));
    const report = (result) => ({ kind: "gate", conflicts, judged: merged.length > 0, result });

    if (merged.length === 0 && batch.length > 0) return report({ kind: "nothing-to-land" });
    if (red.length > 0 && merged.length > 1) return report({ kind: "red", loops: merged });
    if (red.length > 0) {
      return report({ kind: "at-fault", loop: red[0], failures: [{ id: "@merge#1", problem: "lint is red" }] });
    }
    const heads = merged.map((name) => run.loops.get(name).head.commit);
    const commit = this.commit([...this.historyOf(run.tip, ...run.upstream, ...heads), ...merged]);
    return report({ kind: "green", commit, landed: merged.map((loop) => ({ loop, commit })), takenIn: run.upstream });
  }

  protected characterOf(name) {
    const [, index, entry] = name.split("-").map(Number);
    return { ...this.cast[index], ...this.cast[index].race?.[entry - 1] };
  }
}
