// Real clones with real git-lfs, to compare Loopyard's checkouts with.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { MOUNTED } from "../src/checkout/git-directory.ts";
import { Checkouts, Worktree } from "../src/index.ts";
import { newRepo, sh, tempDir, write } from "./helpers.ts";

/** Every path with its kind, whether it can be run, and a digest of its bytes. */
export const listing = (dir: string) =>
  sh(
    dir,
    `find . -name .git -prune -o -type f -exec sha1sum {} + -o -printf '%y %p %l\\n' | LC_ALL=C sort
    find . -name .git -prune -o -type f -perm -100 -print | LC_ALL=C sort`,
  );

/** A user with git-lfs, whose `script` makes the repository `project` and any others beside it. */
export async function newUser(script: string, options: { ignoreRules?: string } = {}) {
  const home = tempDir();
  const user = (commands: string, dir = "project") => sh(join(home, dir), `export HOME='${home}'\n${commands}`);
  user("git lfs install --skip-repo; git config --global protocol.file.allow always", ".");
  user(`git init -qb main project\n${script}`, ".");
  const repo = await newRepo();
  const checkouts = new Checkouts(repo, options);

  /** Stores the project's tip, with its tags, submodules and LFS objects. */
  const takeIn = ({ extras = true } = {}) => {
    const yard = `git --git-dir='${repo.dir}'`;
    user(`${yard} fetch -q --no-recurse-submodules . +main:refs/heads/tip '+refs/tags/*:refs/tags/*'`);
    if (extras)
      user(`for head in $(find .git -path '*/modules/*' -name HEAD ! -path '*/logs/*' ! -path '*/refs/*'); do
          dir=$(dirname $head); ${yard} fetch -q --no-tags $dir HEAD:refs/submodules/$(git --git-dir=$dir rev-parse HEAD)
        done
        for file in $(find .git -path '*/lfs/objects/*' -type f); do
          ${yard} update-ref refs/lfs/$(basename $file) $(${yard} hash-object -w --no-filters $file)
        done`);
    return user("git rev-parse HEAD");
  };
  const clone = () => {
    const dir = join(tempDir(), "clone");
    user(`git clone -q --recurse-submodules "file://$PWD" '${dir}'`);
    return { dir, run: (commands: string) => user(`cd '${dir}'\n${commands}`) };
  };
  return { user, repo, checkouts, takeIn, clone };
}

/** A folder that stands for a container's root. Its git has no git-lfs. */
function container(checkouts: Checkouts, root: string) {
  // In place of the mount, the files name the objects where they are.
  const mount = `grep -rlx ${MOUNTED.objects} --include=alternates . | while read -r f; do echo '${checkouts.repo.objectsDir}' > "$f"; done`;
  return (script: string) => sh(root, `${mount}\ncd workspace\n${script}`);
}

/** What a judge gets. */
export async function newJudge(checkouts: Checkouts, commit: string) {
  const root = tempDir();
  const dir = join(root, "workspace");
  mkdirSync(dir);
  execFileSync("tar", ["-xf-"], { cwd: dir, input: await buffer(checkouts.repo.tar(await checkouts.filesOf(commit))) });
  const { settings, heads, repositories } = await checkouts.gitFiles(commit, "main");
  write(dir, { ...settings, ...heads });
  const run = container(checkouts, root);
  for (const path of repositories) run(`cd './${path}'; git read-tree --reset HEAD; git update-index -q --refresh`);
  return { dir, run };
}

/** A worktree, and a way to run commands on a copy of what its sandbox has mounted. */
export async function newSandbox(checkouts: Checkouts, commit: string) {
  const dir = tempDir();
  const worktree = await Worktree.open(checkouts, dir);
  const checkout = (target = commit) => worktree.checkout(target, { branch: "main", keep: [] });
  await checkout();
  const mounted = () => {
    const root = tempDir();
    sh(root, `mkdir loopyard-git; cp -a '${dir}/git' .${MOUNTED.gitDir}; cp -a '${worktree.files}' workspace`);
    write(root, { "workspace/.git": `gitdir: ..${MOUNTED.gitDir}\n` });
    return container(checkouts, root);
  };
  const snapshot = () => worktree.snapshot({ exclude: [] });
  return {
    dir,
    files: worktree.files,
    checkout,
    snapshot,
    mounted,
    agent: (script: string) => sh(worktree.files, script),
  };
}
