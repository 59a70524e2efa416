import { execFileSync } from "node:child_process";
import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { RunSpec } from "@loopyard/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { repository } from "../../test/repository.ts";
import { init } from "../commands/init.ts";
import { validate } from "../commands/validate.ts";
import { loadManifest } from "./load.ts";

test("folders travel as repeatable archives, and a build sees no secret or hidden test", async () => {
  const prompt = "\ufeffDo `it`\r\n$(now)";
  const root = repository(
    {
      Dockerfile: "FROM x",
      ".dockerignore": "big\r\n",
      "big/a": "",
      "lib/a.js": "1",
      "lib/in/empty": "",
      "P.md": prompt,
    },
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
  const dated = { input: await buffer(blobs.get(environment.references[0].blob).open()), encoding: "utf8" } as const;
  expect(execFileSync("tar", ["tv", "--utc"], dated)).toMatch(/1970-01-01.* in\/empty/);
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
  ["git ignores", "checks: [x], plan: tmp/plan.md, planner: { when: start }"],
  ["no checkboxes", "checks: [x], plan: prose.md"],
  ["prices", "checks: [x], agent: { model: nonesuch }"],
])("a run that could only fail is refused with: %s", async (message, fields) => {
  const root = repository(
    { "held/t.js": "", ".gitignore": "tmp", "prose.md": "- a" },
    { "plan.md": "- [ ] a", "loopyard.yaml": `loops: [{ name: a, prompt: p, ${fields} }]` },
  );
  await expect(loadManifest(undefined, root)).rejects.toThrow(message);
});

test("validate --json keeps its shape", async () => {
  const root = repository({ "loopyard.yaml": "loops: [{ name: a, prompt: p, agent: { run: go }, checks: [x] }]" });
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  await validate(join(root, "loopyard.yaml"), { json: true });
  const checks = [{ kind: "command", description: "x" }];
  expect(JSON.parse(String(write.mock.calls[0][0]))).toEqual({
    file: join(root, "loopyard.yaml"),
    name: "My-Cafe",
    branch: "trunk",
    into: "trunk",
    parallel: 4,
    maxSpendUsd: 25,
    loops: [
      {
        name: "a",
        after: [],
        agent: { kind: "command", model: null },
        plan: null,
        race: null,
        onStuck: [],
        budgetUsd: 25,
        files: [],
        services: [],
        checks,
      },
    ],
    warnings: [expect.stringContaining("exit code alone")],
  });
});

test("one warning names the loops that only an exit code judges, and one a budget too small for its plan", async () => {
  const root = repository({
    "plan.md": Array.from({ length: 200 }, (_, at) => `- [ ] task ${at}\n`).join(""),
    "loopyard.yaml": `defaults: { prompt: p, checks: [x] }
loops: [{ name: a }, { name: b, plan: plan.md }, { name: c, checks: [{ run: x, report: r.xml }] }]`,
  });
  expect((await loadManifest(undefined, root)).warnings).toEqual([
    expect.stringContaining("Loops a and b are judged by exit code alone"),
    expect.stringContaining("b has a budget of $25.00 for 200 open tasks"),
  ]);
});

test("init gives a planner of the user's own the file that its prompt names, even without checkboxes", async () => {
  const cwd = repository({
    "PROMPT_plan.md": "Update @IMPLEMENTATION_PLAN.md",
    "PROMPT_build.md": "Build",
    "IMPLEMENTATION_PLAN.md": "- a bullet",
  });
  await init({ cwd });
  const { spec, warnings } = await loadManifest(undefined, cwd);
  expect(spec.loops[0].plan.file).toBe("IMPLEMENTATION_PLAN.md");
  expect(warnings.join()).toContain("may rewrite it");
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
    "test/helper.js": "",
    "PROMPT.md": "Mine",
    "@fix_plan.md": "- [ ] a",
  });
  await init({ cwd });
  const [loop] = (await loadManifest(undefined, cwd)).spec.loops;
  expect(loop).toMatchObject({ prompt: "Mine", plan: { file: "@fix_plan.md", recheck: true } });
  expect(loop.protect.map(({ path }) => path)).toEqual(["test", "**/*.{test,spec}.*"]);
  execFileSync("sh", ["-c", loop.checks[0].run], { cwd });
  expect(readFileSync(join(cwd, loop.checks[0].report), "utf8")).toContain('name="adds"');
  await expect(init({ cwd })).rejects.toThrow("exists already");
});
