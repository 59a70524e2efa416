import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Files, writeFiles } from "./repo.ts";

/** `git archive` makes both formats, with no other tool to install. `prefix` goes before each name. */
export function archive(format: "zip" | "tgz", files: Files, prefix = "") {
  const dir = mkdtempSync(join(tmpdir(), "loopyard-package-"));
  const git = (...args: string[]) => execFileSync("git", args, { cwd: dir });
  writeFiles(dir, files);
  git("init", "-q");
  git("add", ".");
  const bytes = git("archive", `--format=${format}`, `--prefix=${prefix}`, git("write-tree").toString().trim());
  rmSync(dir, { recursive: true });
  return bytes;
}
