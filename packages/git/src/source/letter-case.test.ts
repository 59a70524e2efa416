import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { commitFiles, newRepo, sh, tempDir } from "../../test/helpers.ts";
import { caseCollision, refuseCaseCollisions } from "./letter-case.ts";

test.each([
  ["Foo a foo", "Foo foo"],
  ["src/Lib/a src/lib/b", "src/Lib src/lib"],
  ["Docs docs/index.md", "Docs docs"],
  ["Été été", "Été été"],
  ["a/Foo b/foo a/bar a/foo.txt", undefined],
  ["Maße Masse", undefined],
])("among %s the collision is %s", (paths, collision) => {
  expect(caseCollision(paths.split(" "))?.join(" ")).toBe(collision);
});

test("the disk decides whether a collision is refused, and the probe leaves nothing", async () => {
  const [repo, home] = [await newRepo(), tempDir()];
  const commit = await commitFiles(repo, undefined, { Foo: "1", foo: "2" });
  const ignoresCase = sh(tempDir(), "touch a A; ls") !== "A\na";
  const refusal = await refuseCaseCollisions(repo, commit, home).catch((error) => error.message);
  expect(refusal).toEqual(ignoresCase ? expect.stringContaining("Foo and foo") : undefined);
  expect(readdirSync(home)).toEqual([]);
});
