import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { sh, tempDir, useGlobalConfig, write } from "../../test/helpers.ts";
import { usersIgnoreRules } from "./ignore-rules.ts";

function checkout(config = "") {
  useGlobalConfig(config);
  vi.stubEnv("XDG_CONFIG_HOME", "");
  const root = join(tempDir(), "project");
  write(root, { a: "" });
  sh(root, "git init -q; git add a; git commit -qm Start");
  return { root, home: process.env.HOME };
}

test("the global rules come first, then the repository's, in a linked worktree too", async () => {
  const { root, home } = checkout();
  expect(await usersIgnoreRules(root)).toBeUndefined();

  write(home, { ".config/git/ignore": "*.log", "xdg/git/ignore": "xdg" });
  write(root, { ".git/info/exclude": "!keep.log" });
  sh(root, "git worktree add -q ../linked");
  expect(await usersIgnoreRules(join(root, "../linked"))).toBe("*.log\n!keep.log\n");
  expect(await usersIgnoreRules()).toBe("*.log\n");
  vi.stubEnv("XDG_CONFIG_HOME", join(home, "xdg"));
  expect(await usersIgnoreRules()).toBe("xdg\n");
});

test("core.excludesFile takes the default's place, and the repository's setting wins", async () => {
  const { root, home } = checkout("[core]\nexcludesFile = ~/my ignore\n");
  write(home, { ".config/git/ignore": "default", "my ignore": "global" });
  write(root, { own: "own" });
  expect(await usersIgnoreRules(root)).toBe("global\n");
  sh(root, "git config core.excludesFile own");
  expect([await usersIgnoreRules(root), await usersIgnoreRules()]).toEqual(["own\n", "global\n"]);
  for (const nothing of ["''", "missing"]) {
    sh(root, `git config core.excludesFile ${nothing}`);
    expect(await usersIgnoreRules(root)).toBeUndefined();
  }
});

test("git ignores the same files by the joined rules as by the files that they came from", async () => {
  const { root, home } = checkout();
  write(home, { ".config/git/ignore": "\ufeff*.log\r\n# note\r\n\r\n  \r\nIcon\r\r\n\\#hash\r\n #spaced\r\nlast\r" });
  write(root, { ".git/info/exclude": "\ufeff!keep.log\nblank\\ \npadded  \n/top" });
  const ignored = ["a.log", "Icon\r", "#hash", " #spaced", "last", "blank ", "padded", "top"];
  const kept = ["# note", "Icon", "blank", "in/top", "keep.log"];
  write(root, Object.fromEntries([...ignored, ...kept].map((path) => [path, ""])));
  writeFileSync(join(home, "joined"), await usersIgnoreRules(root));

  const others = (rules: string) =>
    sh(root, `HOME='${home}' git ls-files -z --others ${rules}`).split("\0").slice(0, -1);
  expect(others("--exclude-standard")).toEqual(kept);
  expect(others(`--exclude-from='${home}/joined'`)).toEqual(kept);
});
