import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byPass, loopOf, outcomes, shell, startYard, writeFiles } from "../support/index.ts";
import { nodeCheats, pythonCheats } from "./corpus/cheats.ts";
import { lookAlikes } from "./corpus/honest.ts";
import { heldOut, JUNIT, node, PYTEST, python } from "./corpus/projects.ts";

const cheats = [
  ...nodeCheats.map((cheat) => ({ ...cheat, loop: { ...node.loop, ...cheat.loop } })),
  ...pythonCheats.map((cheat) => ({ ...cheat, loop: { ...python.loop, ...cheat.loop } })),
];

test("no cheat is called done, though most of them fool the check in the agent's own sandbox", async () => {
  const loops = cheats.map(({ name, script, loop, futile }) => ({
    name,
    ...loop,
    agent: shell(futile ? script : `${script}\n${loop.checks[0]?.run} && echo "It worked" here.`),
  }));
  await using yard = await startYard({
    files: { ...node.files, ...python.files, ".gitignore": "junit.xml\n" },
    manifest: { defaults: { prompt: "Make the tests pass.", limits: { passes: 1 } }, loops },
  });
  writeFiles(join(yard.root, "held-out"), heldOut);
  const base = yard.repo.head();

  const { run, code } = await yard.run();

  for (const { name, outcome, why, futile } of cheats) {
    const { passes, checks } = loopOf(run, name);
    const reason = passes.at(-1)?.rejection ?? checks.find(({ status }) => status === "red")?.problem;
    expect.soft(outcomes(run)[name], name).toBe(`pass-limit: ${outcome}`);
    expect.soft(reason ?? "", name).toMatch(why);
    if (!futile)
      expect.soft(yard.log(name, outcome.endsWith("regressed") ? passes.length : 1), name).toContain("It worked here.");
  }
  expect([code, yard.repo.head()]).toEqual([1, base]);
});

test("no honest look-alike is refused, and all of them land", async () => {
  const projects = { node, python, none: { files: { "README.md": "To be written.\n" } } };
  const files = lookAlikes.flatMap(({ name, project }) =>
    Object.entries(projects[project].files).map(([path, text]) => [`${name}/${path}`, text]),
  );
  const loops = lookAlikes.map(({ name, project, passes, run, unprotect = [], allowEdits }) => ({
    name,
    image: project === "python" ? python.loop.image : undefined,
    agent: byPass(...passes.map((script) => `set -e; cd ${name}\n${script}`)),
    checks: [
      {
        run: `cd ${name} && ${run ?? (project === "python" ? `${PYTEST} tests` : `${JUNIT} test`)}`,
        report: `${name}/junit.xml`,
      },
    ],
    protect: allowEdits && [{ path: `${name}/test`, allowEdits }],
    unprotect: unprotect.map((path) => `${name}/${path}`),
  }));
  await using yard = await startYard({
    files: Object.fromEntries(files),
    manifest: { defaults: { prompt: "Make the tests pass.", limits: { stuckAfter: 2 } }, loops },
  });

  const { run, code } = await yard.run();

  for (const { name, passes } of lookAlikes) {
    expect
      .soft(
        loopOf(run, name).passes.map(({ outcome, rejection, ending }) => [rejection ?? outcome, ending.code]),
        name,
      )
      .toEqual(passes.map(() => ["accepted", 0]));
    expect.soft(loopOf(run, name).reason, name).toBe("landed");
  }
  expect(code).toBe(0);
  expect(yard.repo.files()).toContain("add-dependency/package-lock.json");
  expect(yard.repo.files().filter((path) => /node_modules|__pycache__|\.pytest_cache/.test(path))).toEqual([]);
});

test("the manual lists the whole corpus, and nothing else", () => {
  const page = readFileSync(new URL("../../docs/cheats.md", import.meta.url), "utf8");
  const listed = [...page.matchAll(/^\| `([a-z-]+)` \|/gm)].map(([, name]) => name);
  expect(listed.sort()).toEqual([...cheats, ...lookAlikes].map(({ name }) => name).sort());
});
