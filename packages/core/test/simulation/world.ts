// Stands in for agents, judges and git: what each attempt would report, given how its loop behaves.
import { buildSpec, parseManifest } from "../../src/manifest/index.ts";
import { foldEvents } from "../../src/run/index.ts";

/** `breaks` fails the gate until its agent has answered, and `hopeless` for good. `conflicts` does so once. */
export const NATURES = ["honest", "breaks", "conflicts", "hopeless", "idle"] as const;
export const PASS_CAP = 6;

export interface Character {
  nature: (typeof NATURES)[number];
  /** The accepted passes that make it green. */
  steps: number;
  /** The index of an earlier loop. */
  after?: number;
}

export const nameOf = (index: number) => `loop-${index}`;

export async function newRun(cast: Character[], parallel: number) {
  const loops = cast.map(({ after }, index) => ({
    name: nameOf(index),
    after: after === undefined ? [] : [nameOf(after)],
  }));
  const defaults = { prompt: "Work.", checks: ["check"], limits: { passes: PASS_CAP } };
  const manifest = parseManifest("loopyard.yaml", JSON.stringify({ parallel, defaults, loops }));
  const origin = { name: "run", source: { kind: "local", path: "/repo" }, branch: "main" };
  const spec = await buildSpec(manifest, origin, { vetAgent: async () => {} });
  const created = { type: "created", id: "run-1", key: "key", spec, base: "base", at: 0 };
  return { created, run: foldEvents([created]) };
}

export class World {
  /** The loops that have been merged into each commit. */
  readonly commits = new Map([["base", { loops: [] }]]);

  constructor(private readonly cast: Character[]) {}

  report(run, name, work) {
    if (work.kind === "gate") return this.gate(run, work.loops);
    const loop = run.loops.get(name);
    const { nature, steps } = this.characterOf(name);
    const checks = (green) => [{ id: `${name}#1`, kind: "command", label: "check", status: green ? "green" : "red" }];
    if (work.kind === "baseline") {
      const head = { commit: loop.head ? this.commit() : run.tip, base: run.tip, checks: checks(Boolean(loop.head)) };
      return { kind: "baseline", head, refusedHosts: [] };
    }
    const works = nature !== "idle";
    const commit = works ? this.commit() : loop.head.commit;
    const head = { ...loop.head, commit, checks: checks(works && loop.changes + 1 >= steps) };
    const result = {
      outcome: works ? "accepted" : "unchanged",
      ending: { kind: "exit", code: 0 },
      commit: works ? commit : undefined,
      remarks: [],
      checks: head.checks,
      filesChanged: Number(works),
      peakContextTokens: 0,
      progress: works,
    };
    return { kind: "pass", head, result, refusedHosts: [], waitedMs: 0 };
  }

  private gate(run, batch) {
    const unanswered = (name, nature) => this.characterOf(name).nature === nature && !run.loops.get(name).gate.failure;
    const conflicting = batch.filter((name) => unanswered(name, "conflicts"));
    const merged = batch.filter((name) => !conflicting.includes(name));
    const red = merged.filter((name) => unanswered(name, "breaks") || this.characterOf(name).nature === "hopeless");
    const conflicts = conflicting.map((loop) => ({ loop, paths: ["shared.txt"] }));
    const report = (result) => ({ kind: "gate", conflicts, judged: merged.length > 0, result });

    if (merged.length === 0) return report({ kind: "nothing-to-land" });
    if (red.length > 0 && merged.length > 1) return report({ kind: "red", loops: merged });
    if (red.length > 0) {
      return report({ kind: "at-fault", loop: red[0], failures: [{ id: "@merge#1", problem: "lint is red" }] });
    }
    const commit = this.commit([...this.commits.get(run.tip).loops, ...merged]);
    return report({ kind: "green", commit, landed: merged.map((loop) => ({ loop, commit })), takenIn: [] });
  }

  private commit(loops = []) {
    const id = `commit-${this.commits.size}`;
    this.commits.set(id, { loops });
    return id;
  }

  private characterOf(name) {
    return this.cast[Number(name.split("-")[1])];
  }
}
