import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A user's checkout on `trunk`, alone in a scratch folder. */
export function repository(committed, untracked = {}) {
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
