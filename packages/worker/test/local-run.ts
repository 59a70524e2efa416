// A run on a worker with no engine: git is real, and checks run in a shell, in a new copy of their commit.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Candidate, GateOrder, Observation, Order, PassOrder, Verdict } from "@loopyard/core";
import { specOf } from "../../core/test/specs.ts";
import { commitFiles, sh, tempDir, textOf, write } from "../../git/test/helpers.ts";
import type { Job } from "../src/job.ts";
import type { GroupResult, Judges } from "../src/judge/judges.ts";
import type { CheckGroup } from "../src/judge/run-checks.ts";
import { takeSamples } from "../src/judge/samples.ts";
import { judgeLoop } from "../src/judge/verdict.ts";
import { AttemptLog } from "../src/link/attempt-log.ts";
import { openRun } from "../src/run-cache/local-runs.ts";
import type { RunCache } from "../src/run-cache/run-cache.ts";

type Files = Record<string, string | null>;

class ShellJudges implements Judges {
  readonly tolerance = "none";
  /** The commands that each judge ran. */
  readonly ran: string[][] = [];

  constructor(
    private readonly gitDir: string,
    readonly base: string,
    /** Without it, hidden checks run with no files of their own. */
    private readonly runCache?: RunCache,
  ) {}

  async runGroup({ checks, hidden, beforeSample }: CheckGroup, commit: string): Promise<GroupResult> {
    const cwd = tempDir();
    sh(this.gitDir, `git archive ${commit} | tar -xC '${cwd}'`);
    const mount = hidden && (await this.runCache?.mountOf(hidden, hidden.at));
    if (mount) cpSync(mount.source, join(cwd, mount.target), { recursive: true });
    this.ran.push(checks.map(({ check }) => check.run));
    const run = async (check): Promise<Observation> => {
      const { status, stdout, stderr } = spawnSync("sh", ["-c", check.run], { cwd, encoding: "utf8" });
      const path = check.kind === "command" ? check.report : undefined;
      const reports = path && existsSync(join(cwd, path)) ? [{ path, xml: readFileSync(join(cwd, path), "utf8") }] : [];
      return { exit: { kind: "exit", code: status ?? 1 }, output: stdout + stderr, stdout, reports };
    };
    const observations = [];
    for (const { check } of checks)
      observations.push(
        await (check.kind === "score" ? takeSamples(check, () => run(check), beforeSample) : run(check)),
      );
    return { observations, holdForTree: checks.every(({ check }) => !check.run.includes("git ")) };
  }

  stopGuessing(): boolean {
    return false;
  }
}

/** A check whose report is the repository's results.xml, which `results` writes. */
export const TESTS = { run: "cp results.xml junit.xml; ! grep -q failure junit.xml", report: "junit.xml" };

/** "a b!": test a passes, and b fails. */
export function results(cases: string): Files {
  const xml = cases.split(" ").map((each) => {
    const failure = each.endsWith("!") ? '<failure message="It broke."/>' : "";
    return `<testcase classname="suite" name="${each.replace("!", "")}">${failure}</testcase>`;
  });
  return { "results.xml": `<testsuites>\n${xml.join("\n\n\n")}\n</testsuites>\n` };
}

/** A command that fails the first time that it runs, and never again. */
export function failsOnce(): string {
  return `! mkdir '${tempDir()}/failed'`;
}

/** `blobs` holds the files of each hidden check, by its `from`. */
export async function localRun(
  manifest: Parameters<typeof specOf>[0],
  files: Files = { "a.txt": "a\n" },
  blobs?: Record<string, Files>,
) {
  const spec = await specOf(manifest);
  const dir = tempDir();
  for (const [blob, held] of Object.entries(blobs ?? {})) write(join(dir, "blobs", blob), held);
  const run = await openRun("run-1", dir, { spec: async () => spec, persist: async () => {} });
  const { repo } = run.runCache;
  const base = await commitFiles(repo, undefined, files);
  const common = { runId: "run-1", token: "token", revision: 0, runBase: base };
  await run.runCache.catchUp({ ...common, kind: "baseline", tip: base, upstream: [] });

  const jobFor = <O extends Order>(order: O): Job<O> => ({
    ...run,
    order,
    signal: new AbortController().signal,
    output: new AttemptLog(async () => {}, join(dir, "ring"), console.error),
    refusedHosts: new Map(),
    show: () => {},
  });
  const judgesOn = (commit = base) => new ShellJudges(join(dir, "clone.git"), commit, blobs && run.runCache);
  const passJob = (loop: string, more: Partial<PassOrder> = {}) =>
    jobFor<PassOrder>({
      ...common,
      kind: "pass",
      loop,
      specName: loop,
      role: { kind: "whole" },
      inherited: [],
      number: 1,
      mode: "build",
      head: { commit: base, base, checks: [] },
      verdict: [],
      ...more,
    });
  const verdictOn = async (loop: string, commit: string): Promise<Verdict> =>
    (await judgeLoop(passJob(loop), judgesOn(), { commit, previous: [], editedPaths: [], ratchet: false })).verdict;

  return {
    repo,
    base,
    judgesOn,
    passJob,
    verdictOn,
    commit: (edits: Files, parent = base) => commitFiles(repo, parent, edits),
    text: (treeish: string, path: string) => textOf(repo, treeish, path),
    parentsOf: (commit: string) => sh(join(dir, "clone.git"), `git log -1 --format=%P ${commit}`).split(" "),
    messageOf: (commit: string) => sh(join(dir, "clone.git"), `git log -1 --format=%B ${commit}`),
    gateJob: (candidates: Candidate[], more: Partial<GateOrder> = {}) =>
      jobFor<GateOrder>({
        ...common,
        kind: "gate",
        tip: base,
        upstream: [],
        state: "state",
        candidates,
        required: [],
        rewritten: false,
        ...more,
      }),
    /** A loop that comes to the gate with these edits to the base, and with its verdict on them. */
    async candidate(name: string, edits: Files, more: Partial<Candidate> = {}): Promise<Candidate> {
      const head = more.head ?? (await commitFiles(repo, base, edits));
      const specName = more.specName ?? name;
      const verdict = await verdictOn(specName, head);
      const role = { kind: "whole" as const };
      const standing = { verdict, promised: [], heldToBranch: false, greenAtBase: [] };
      return { name, specName, role, head, ...standing, message: `Land ${name}`, ...more };
    },
  };
}
