// The git directory that a sandbox gets. The host writes it anew for each pass, and never runs git on it.
import { constants } from "node:fs";
import { copyFile, lchown, lstat, mkdir, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { NO_CONVERSION } from "../repo/layout.ts";
import { branchRef } from "../run/arguments.ts";
import { IDENTITY, type Owner } from "../run/environment.ts";
import { emptyFolder } from "./remove-tree.ts";
import { foldersOf, NEVER_ADDED } from "./survey.ts";

/** Where a sandbox sees them. */
export const MOUNTED = {
  gitfile: "/workspace/.git",
  gitDir: "/loopyard-git/private",
  objects: "/loopyard-git/objects",
};

const CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = false
\tlogAllRefUpdates = true
[user]
\tname = ${IDENTITY.name}
\temail = ${IDENTITY.email}
[gc]
\tauto = 0
[maintenance]
\tauto = false
`;

interface Contents {
  commit: string;
  branch: string;
  /** The host's index, which spares the sandbox's git from reading every file. */
  index: string;
  ignored: string[];
  owner: Owner | undefined;
}

export async function makePrivateGit(dir: string, { commit, branch, index, ignored, owner }: Contents): Promise<void> {
  const ref = branchRef(branch);
  const texts = {
    HEAD: `ref: ${ref}\n`,
    [ref]: `${commit}\n`,
    config: CONFIG,
    "objects/info/alternates": `${MOUNTED.objects}\n`,
    "info/attributes": `${NO_CONVERSION}\n`,
    "info/exclude": `${[...NEVER_ADDED, ...ignored.map(patternFor)].join("\n")}\n`,
  };
  const names = Object.keys(texts);

  await emptyFolder(dir);
  await Promise.all(names.map((name) => mkdir(dirname(join(dir, name)), { recursive: true })));
  await Promise.all([
    ...Object.entries(texts).map(([name, text]) => writeFile(join(dir, name), text)),
    copyFile(index, join(dir, "index"), constants.COPYFILE_FICLONE),
  ]);
  // The index's date tells git which files are too recent to be judged by theirs.
  const { atime, mtime } = await stat(index);
  await Promise.all([
    utimes(join(dir, "index"), atime, mtime),
    ...["HEAD", ref].map((name) => utimes(join(dir, name), 0, 0)),
    ...[...foldersOf(names), ...names, "index"].map((name) => owner && lchown(join(dir, name), owner.uid, owner.gid)),
  ]);
}

function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?")}`;
}

/** HEAD and the branch start out dated 1970, so this need not open anything that the agent wrote. */
export async function headMoved(dir: string, branch: string): Promise<boolean> {
  const ref = branchRef(branch);
  // From the top down, so that no link is followed.
  for (const name of [...[...foldersOf([ref])].sort(), ref, "HEAD"]) {
    const stats = await lstat(join(dir, name)).catch(() => undefined);
    if (name === ref || name === "HEAD" ? stats?.mtimeMs !== 0 : !stats?.isDirectory()) return true;
  }
  return false;
}
