import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { repository } from "../../test/repository.ts";
import { loadManifest } from "./load.ts";

/** The example as its README has a user start it: alone in a new repository. */
async function start(name: string) {
  const folder = fileURLToPath(new URL(`../../../../examples/${name}`, import.meta.url));
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const cwd = repository(Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)])));
  const { spec, warnings } = await loadManifest(undefined, cwd);
  const runs = spec.loops[0].checks.map(({ run }) => spawnSync("sh", ["-c", run], { cwd, encoding: "utf8" }));
  return { names: spec.loops.map((loop) => loop.name), warnings, runs };
}

test("examples/race validates with no warning, and starts red", async () => {
  expect(await start("race")).toMatchObject({
    names: ["pages-1", "pages-2", "pages-3"],
    warnings: [],
    runs: [{ status: 1 }],
  });
});

test("examples/faster validates with no warning, and starts green with a score", async () => {
  expect(await start("faster")).toMatchObject({
    warnings: [],
    runs: [{ status: 0 }, { status: 0, stdout: expect.stringMatching(/^[\d.]+\n$/) }],
  });
});
