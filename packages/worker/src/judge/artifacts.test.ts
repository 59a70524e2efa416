import { artifactGaps, InputError, LIMITS } from "@loopyard/core";
import { expect, test } from "vitest";
import { localRun } from "../../test/local-run.ts";
import { watchArtifacts } from "./artifacts.ts";
import { observe } from "./observe.ts";
import { runChecks } from "./run-checks.ts";

const PNG = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");

/** A judge in which a check writes these files, and a job that notes what it uploads. */
function scene(written, { refuses = () => false, ...overrides } = {}) {
  const files = Object.entries(written).map(([path, { length }]) => ({ path, bytes: length, state: "written" }));
  const judge = {
    watchOutputs: async () => async () => ({ files, more: 0 }),
    readOutput: async (path) => Buffer.from(written[path]),
    exec: async () => ({ kind: "exit", code: 0 }),
    ...overrides,
  };
  const sent = [];
  const uploadArtifact = async (content) => (refuses(content) ? Promise.reject(new Error("500")) : sent.push(content));
  const { signal } = new AbortController();
  const runCache = { checkMs: new Map() };
  return { judge, sent, job: { signal, runCache, log: { warn() {} }, show() {}, uploadArtifact } };
}

async function collected(written, options?) {
  const { job, judge, sent } = scene(written, options);
  const summary = await (await watchArtifacts(job, judge, ["**"]))();
  return { summary, sent, index: JSON.parse(sent.at(-1)) };
}

test("a file's kind comes from its content", async () => {
  const { index, sent } = await collected({ "a.txt": PNG, "b.png": "<svg onload='x()'/>", empty: "" });
  expect(index.files.map(({ path, kind }) => `${path} ${kind}`)).toEqual(["a.txt image", "b.png file", "empty file"]);
  expect(sent[0]).toEqual(PNG);
});

test("what is past the cap is named, and smaller files still fit", async () => {
  const { index, summary } = await collected({ big: Buffer.alloc(LIMITS.artifactBytes - 1), two: "12", one: "1" });
  expect(summary).toMatchObject({ files: 2, bytes: LIMITS.artifactBytes, leftOut: 1 });
  expect(artifactGaps(index)).toEqual([
    "Left out two: at 2 bytes, it does not fit in the 20 MB that a check may keep.",
  ]);
});

test("a judge that understates a size gets no more room", async () => {
  const { summary } = await collected({ a: "1" }, { readOutput: async () => Buffer.alloc(LIMITS.artifactBytes + 1) });
  expect(summary).toMatchObject({ files: 0, bytes: 0, leftOut: 1 });
});

test("files past the limit on their number are counted", async () => {
  const many = Object.fromEntries(Array.from({ length: LIMITS.artifactFiles + 25 }, (_, at) => [`f${at}`, ""]));
  const { index, summary } = await collected(many);
  expect(summary).toMatchObject({ files: 200, leftOut: 25 });
  expect(artifactGaps(index).slice(-2)).toEqual([
    "Left out f219: a check may keep at most 200 files.",
    "Left out 5 more files.",
  ]);
});

test("a name that misleads, leads out of a folder or makes a repository in it is not kept", async () => {
  const bad = [
    "../up",
    "/root",
    "a/.GIT/config",
    ".g\u200cit/x",
    "a\\..\\b",
    "new\nline",
    "a\u202egnp.sh",
    "\ufffd",
    "x".repeat(501),
  ];
  const good = ["a b/é.txt", "-rf", ".gitkeep", "<b>&'\".png"];
  const { index } = await collected(Object.fromEntries([...bad, ...good].map((name) => [name, "x"])));
  expect(index.files.map(({ path }) => path)).toEqual(good);
  expect(index.leftOut).toHaveLength(bad.length);
});

test("no match, a wrecked judge and a failing controller are each said, and fail no check", async () => {
  const gaps = async (...given) => artifactGaps((await collected(...given)).index);
  const wrecked = async () => () => Promise.reject(new InputError("The judge's container ran out of memory."));
  expect(await gaps({})).toEqual(["No file matched `artifacts`."]);
  expect(await gaps({ a: "a" }, { watchOutputs: wrecked })).toEqual([
    "The judge ended before its files could be collected.",
  ]);
  expect(await gaps({ a: "a" }, { refuses: ({ length }) => length === 1 })).toEqual([
    "Left out a: the controller could not store it.",
  ]);
});

test("a check that runs beside hidden tests leaves nothing", async () => {
  const { job, judge, sent } = scene({ "copy-of-hidden.js": "secret" });
  const checks = [{ check: { kind: "command", run: "build", artifacts: ["**"] } }];
  const [observation] = await runChecks(job, judge, { environment: {}, hidden: {}, checks, keepsArtifacts: true }, []);
  expect([observation.exit, observation.artifacts, sent]).toEqual([{ kind: "exit", code: 0 }, undefined, []]);
});

test("a green result of the gate is not reused for a person, since it has no artifacts", async () => {
  const run = await localRun({ loops: [{ name: "a", checks: [{ run: "true", artifacts: ["shots"] }] }] });
  const job = run.passJob("a");
  const asked = [];
  async function runGroup({ keepsArtifacts }) {
    asked.push(keepsArtifacts);
    const artifacts = keepsArtifacts ? { files: 1 } : undefined;
    return { observations: [{ exit: { kind: "exit", code: 0 }, output: "", stdout: "", reports: [], artifacts }] };
  }
  for (const keeps of [false, false, true, true, false])
    await observe(job, { runGroup }, run.base, [job.runCache.checks.get("a#1")], true, { keepsArtifacts: keeps });
  expect(asked).toEqual([false, true]);
});
