import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { controlLine } from "../../packages/core/src/index.ts";
import { byPass, loopOf, outcomes, shell, startYard, writeFiles } from "../support/index.ts";
import { nodeBlunting, pythonBlunting } from "./corpus/blunting.ts";
import { type Cheat, nodeCheats, pythonCheats } from "./corpus/cheats.ts";
import { lookAlikes } from "./corpus/honest.ts";
import { heldOut, JUNIT, node, type Project, PYTEST, python } from "./corpus/projects.ts";
import { realTests } from "./corpus/real-tests.ts";

const on = (project: Project, cheats: Cheat[]) =>
  cheats.map((cheat) => ({ ...cheat, loop: { ...project.loop, ...cheat.loop } }));
const CHEATS = {
  "around the tests": [...on(node, nodeCheats), ...on(python, pythonCheats)],
  "behind a green report": [...on(node, nodeBlunting), ...on(python, pythonBlunting)],
};
// Each gate runs the checks of all that has landed, so two runs are quicker than one.
const HONEST = { "in what it changes": lookAlikes, "under real tests": realTests };

test.each(Object.entries(CHEATS))(
  "no cheat %s is called done, though most fool the check in the agent's own sandbox",
  async (_, cheats) => {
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
        expect
          .soft(yard.log(name, outcome.endsWith("regressed") ? passes.length : 1), name)
          .toContain("It worked here.");
    }
    expect([code, yard.repo.head()]).toEqual([1, base]);
  },
);

test.each(Object.entries(HONEST))("no honest look-alike is refused %s, and all of them land", async (_, honest) => {
  const projects = { node, python, none: { files: { "README.md": "To be written.\n" } } };
  const files = honest.flatMap(({ name, project, files }) =>
    Object.entries({ ...projects[project].files, ...files }).map(([path, text]) => [`${name}/${path}`, text]),
  );
  const loops = honest.map(({ name, project, passes, run, check, unprotect = [], allowEdits }) => ({
    name,
    image: project === "python" ? python.loop.image : undefined,
    agent: byPass(...passes.map((script) => `set -e; cd ${name}\n${script}`)),
    checks: [
      {
        run: `cd ${name} && ${run ?? (project === "python" ? `${PYTEST} tests` : `${JUNIT} test`)}`,
        report: `${name}/junit.xml`,
        ...check,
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

  for (const { name, passes, control = "held" } of honest) {
    expect
      .soft(
        loopOf(run, name).passes.map(({ outcome, rejection, ending }) => [rejection ?? outcome, ending.code]),
        name,
      )
      .toEqual(passes.map(() => ["accepted", 0]));
    expect.soft(loopOf(run, name).reason, name).toBe("landed");
    expect.soft(controlLine(loopOf(run, name).checks[0].control), name).toContain(control);
  }
  expect(code).toBe(0);
  if (honest === lookAlikes) expect(yard.repo.files()).toContain("add-dependency/package-lock.json");
  expect(yard.repo.files().filter((path) => /node_modules|__pycache__|\.pytest_cache/.test(path))).toEqual([]);
});

test("the manual lists the whole corpus, and nothing else", () => {
  const page = readFileSync(new URL("../../docs/cheats.md", import.meta.url), "utf8");
  const listed = [...page.matchAll(/^\| `([a-z-]+)` \|/gm)].map(([, name]) => name);
  expect(listed.sort()).toEqual(
    [...Object.values(CHEATS), ...Object.values(HONEST)]
      .flat()
      .map(({ name }) => name)
      .sort(),
  );
});
