import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { RunSpec } from "@loopyard/core";
import { expect, onTestFinished, test } from "vitest";
import { init } from "../commands/init.ts";
import { loadManifest } from "./load.ts";

function repository(committed, untracked = {}) {
  const parent = mkdtempSync(join(tmpdir(), "loopyard-"));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  const root = join(parent, "My Café");
  const write = (files) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: root });
  write(committed);
  git("init", "-qb", "trunk");
  git("add", ".");
  git("commit", "-qm", "Start");
  write(untracked);
  return root;
}

test("folders travel as repeatable archives, and a build sees no secret or hidden test", async () => {
  const prompt = "\ufeffDo `it`\r\n$(now)";
  const root = repository(
    { Dockerfile: "FROM x", ".dockerignore": "big\r\n", "big/a": "", "lib/a.js": "1", "P.md": prompt },
    {
      ".env": "KEY=1",
      "held/t.js": "secret",
      "loopyard.yml": `loops: [{ name: a, promptFile: P.md, image: { build: Dockerfile }, references: [{ from: lib, at: /ref }],
        checks: [{ run: x, hidden: { from: held, at: hidden } }, { score: y, improveBy: -5 }] }]`,
    },
  );
  const { spec, blobs, warnings } = await loadManifest(undefined, root);
  expect(RunSpec.parse(spec)).toMatchObject({ name: "My-Cafe", merge: { into: "trunk" }, loops: [{ prompt }] });
  const { environment, checks } = spec.loops[0];
  const list = async (id) =>
    execFileSync("tar", ["t"], { input: await buffer(blobs.get(id).open()), encoding: "utf8" })
      .split("\n")
      .filter((name) => name.includes("."));
  expect(await list(environment.image.context)).toEqual([".dockerignore", "P.md", "lib/a.js", "loopyard.yml"]);
  expect(await list(environment.references[0].blob)).toEqual(["a.js"]);
  expect(await list(checks[0].hidden.blob)).toEqual(["t.js"]);
  expect(checks[1]).toMatchObject({ better: "lower", improveBy: 5 });
  expect(warnings.join()).toContain("uncommitted");
  utimesSync(join(root, "held/t.js"), 5, 5);
  expect([...(await loadManifest(undefined, root)).blobs.keys()]).toEqual([...blobs.keys()]);
});

test.each([
  ["history of trunk", "checks: [{ run: x, hidden: { from: held, at: h } }]"],
  ["Name the folder", "checks: [{ run: x, hidden: { from: held/t.js, at: h } }]"],
  ["not committed", "checks: [x], plan: plan.md"],
  ["prices", "checks: [x], agent: { model: nonesuch }"],
])("a run that could only fail is refused with: %s", async (message, fields) => {
  const root = repository(
    { "held/t.js": "" },
    { "plan.md": "- [ ] a", "loopyard.yaml": `loops: [{ name: a, prompt: p, ${fields} }]` },
  );
  await expect(loadManifest(undefined, root)).rejects.toThrow(message);
});

test.each(["pyproject.toml", "Cargo.toml", "go.mod", "README.md"])(
  "init writes a valid manifest beside %s",
  async (file) => {
    const cwd = repository({ [file]: "" });
    await init({ cwd });
    expect((await loadManifest(undefined, cwd)).spec.loops[0].planner.prompt).toContain("You are planning");
  },
);

test("init keeps a bash loop's prompt and plan, and its check writes a report", async () => {
  const cwd = repository({
    "package.json": '{"scripts":{"test":"node --test a.test.js"}}',
    "a.test.js": 'require("node:test")("adds", () => {});',
    "PROMPT.md": "Mine",
    "@fix_plan.md": "- [ ] a",
  });
  await init({ cwd });
  const [loop] = (await loadManifest(undefined, cwd)).spec.loops;
  expect(loop).toMatchObject({ prompt: "Mine", plan: { file: "@fix_plan.md" } });
  execFileSync("sh", ["-c", loop.checks[0].run], { cwd });
  expect(readFileSync(join(cwd, loop.checks[0].report), "utf8")).toContain('name="adds"');
  await expect(init({ cwd })).rejects.toThrow("exists already");
});
