// On a disk that ignores letter case, Foo and foo are one file, and a snapshot would drop one of them.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { InputError, oneLine } from "@loopyard/core";
import { GITLINK } from "../repo/objects.ts";
import type { Repo } from "../repo/repo.ts";
import { SUBMODULES } from "./intake.ts";

/** The first two files or folders whose paths differ only in letter case. */
export function caseCollision(paths: string[]): [string, string] | undefined {
  const spellings = new Map<string, string>();
  for (const path of paths) {
    let prefix = "";
    for (const part of path.split("/")) {
      prefix += prefix ? `/${part}` : part;
      const folded = prefix.toLowerCase();
      const other = spellings.get(folded) ?? prefix;
      if (other !== prefix) return [other, prefix];
      spellings.set(folded, prefix);
    }
  }
  return undefined;
}

/** `dir` is the folder in which the commit is going to be checked out. */
export async function refuseCaseCollisions(repo: Repo, commit: string, dir: string): Promise<void> {
  if (!(await ignoresCase(dir))) return;
  const collision = caseCollision(await checkedOutPaths(repo, commit))?.map((path) => oneLine(path));
  if (!collision) return;
  throw new InputError(
    `${collision.join(" and ")} differ only in letter case, which the disk of ${dir} ignores. ` +
      "Rename one with `git mv` and commit, or set LOOPYARD_HOME to a folder on a case-sensitive disk.",
  );
}

async function ignoresCase(dir: string): Promise<boolean> {
  await mkdir(dir, { recursive: true });
  const probe = await mkdtemp(join(dir, "case-probe-"));
  try {
    return existsSync(join(dir, basename(probe).toUpperCase()));
  } finally {
    await rm(probe, { recursive: true });
  }
}

async function checkedOutPaths(repo: Repo, commit: string): Promise<string[]> {
  const paths: string[] = [];
  for (const { path, mode, oid } of await repo.listFiles(commit)) {
    paths.push(path);
    if (mode !== GITLINK || !(await repo.resolve(SUBMODULES + oid))) continue;
    for (const inner of await checkedOutPaths(repo, oid)) paths.push(`${path}/${inner}`);
  }
  return paths;
}
