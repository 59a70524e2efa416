import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listing, newJudge, newSandbox, newUser } from "../../test/clones.ts";
import { commitFiles, newRepo, newWorktree, pathsOf, sh, textOf } from "../../test/helpers.ts";
import { Checkouts, Worktree } from "../index.ts";

const ATTRIBUTES = String.raw`
  printf '%s\n' '* text=auto' '[attr]dos text eol=crlf' '*.csv dos' '*.c ident' '*.bin filter=lfs -text' \
    '*.u16 text working-tree-encoding=UTF-16LE eol=crlf' '*.raw -text' > .gitattributes`;

const FILES = String.raw`cd project
  printf 'old\r\n' > legacy.txt; printf 'old\r\n' > legacy.md; git add .; git commit -qm Old; git tag -a v1 -m v1
  ${ATTRIBUTES}
  mkdir -p data/unix; echo '*.csv eol=lf' > data/unix/.gitattributes; ln -s a.csv data/link.csv
  for f in data/a.csv data/unix/b.csv "$(printf 'caf\351.csv')"; do printf 'a\nb\n' > "$f"; done; chmod +x data/a.csv
  echo '$Id$' > main.c; printf 'h\0\r\0\n\0' > hi.u16; printf 'big\0\r\n' > model.bin; : > empty.bin
  git add .; git commit -qm Files; cd ..`;

const SUBMODULES = String.raw`
  git init -q inner; echo inner > inner/file; git -C inner add .; git -C inner commit -qm Inner
  git init -q theme; cd theme; printf '*.txt eol=crlf\n*.png filter=lfs -text\n' > .gitattributes; echo out > .gitignore
  echo a > a.txt; echo a > not-converted.csv; echo image > logo.png; git submodule -q add ../inner deep/inner
  git add .; git commit -qm Theme
  cd ../project; git submodule -q add --name the/theme ../theme 'docs/my theme'; git submodule -q update --init --recursive
  echo index > docs/index; git add .; git commit -qm Submodules; cd ..`;

test("a judge and a sandbox have a fresh clone's files, and their git answers as the clone's does", async () => {
  const { user, checkouts, takeIn, clone } = await newUser(FILES + SUBMODULES);
  user("git tag elsewhere $(git commit-tree -p HEAD -m Other HEAD^{tree})");
  const commit = takeIn();
  const fresh = clone();
  const [judge, sandbox] = [await newJudge(checkouts, commit), await newSandbox(checkouts, commit)];
  expect(listing(judge.dir)).toBe(listing(fresh.dir));
  expect(listing(sandbox.files)).toBe(listing(fresh.dir));
  expect(await checkouts.submodulesOf(commit)).toEqual(["docs/my theme"]);

  const questions = `git diff --exit-code; git status --porcelain; git branch --show-current; git log --format=%H
    git describe --tags --dirty; git ls-files -s --recurse-submodules; git submodule update --init --recursive 2>&1
    git submodule status --recursive | cut -d'(' -f1; git -C 'docs/my theme' log --format=%H; git status --porcelain`;
  const answers = fresh.run(questions);
  for (const run of [judge.run, sandbox.mounted()]) {
    expect(run(questions)).toBe(answers);
    expect(run("git tag")).toBe("v1");
    expect(run("cd 'docs/my theme'; rm logo.png; git checkout -q .; cat logo.png")).toBe("image");
    // LFS files come back as content, whether from a commit or from a stash.
    expect(run("echo new > model.bin; git stash -q; head -c3 model.bin; git stash pop -q; cat model.bin")).toBe(
      "bignew",
    );
  }
  expect(await sandbox.snapshot()).toEqual({ tree: user("git rev-parse HEAD^{tree}"), oversize: [], undone: [] });
});

test("git-lfs, where an image has it, needs no server", async () => {
  const { checkouts, takeIn } = await newUser(FILES);
  const commit = takeIn();
  for (const run of [(await newJudge(checkouts, commit)).run, (await newSandbox(checkouts, commit)).mounted()]) {
    const script = `export HOME="$PWD/.."; (git lfs install; git lfs install --local; git lfs pull) >&2
      rm -r model.bin "$(git rev-parse --git-dir)/lfs"
      git checkout model.bin; git status --porcelain; head -c3 model.bin`;
    expect(run(script)).toBe("big");
  }
});

test("a sandbox's git need not read converted files or submodules to know that they are unchanged", async () => {
  const { checkouts, takeIn } = await newUser(FILES + SUBMODULES);
  const { dir, agent } = await newSandbox(checkouts, takeIn());
  // This git converts nothing, so it would list any converted file that it read. It reads all as recent as the index.
  const changed = (gitDir: string, folder: string) =>
    agent(`cd '${folder}'; index='${dir}/git/${gitDir}/index'; touch -t 203701010000 "$index"; export GIT_INDEX_FILE="$index"
      git --git-dir='${checkouts.repo.dir}' --work-tree=. diff-files --name-only --ignore-submodules`);
  agent("echo more >> data/a.csv");
  expect([changed(".", "."), changed("modules/the/theme", "docs/my theme")]).toEqual(["data/a.csv", ""]);
});

test("files follow a series of commits as a fresh clone of each has them", async () => {
  const { user, checkouts, takeIn, clone } = await newUser(FILES + SUBMODULES);
  const sandbox = await newSandbox(checkouts, takeIn());
  for (const step of [
    "echo c >> data/a.csv; echo more > more.bin; rm main.c; mkdir main.c; echo x > main.c/x.csv",
    "git rm -q data/unix/.gitattributes; cd 'docs/my theme'; echo b >> a.txt; git commit -qam B; git push -q origin HEAD:b",
    "git rm -qf 'docs/my theme'; rm -r .git/modules; mkdir 'docs/my theme'; echo own > 'docs/my theme/a.txt'; rm .gitattributes",
  ]) {
    user(`(${step}); git add -A; git commit -qm Step`);
    await sandbox.snapshot();
    await sandbox.checkout(takeIn());
    expect(listing(sandbox.files)).toBe(listing(clone().dir));
  }
  expect(sandbox.agent("find . -name .git")).toBe("./.git");
});

test("with nothing to convert, the files tree is the tree itself", async () => {
  const repo = await newRepo();
  const commit = await commitFiles(repo, undefined, { ".gitattributes": "* text=auto\n*.bat eol=crlf\n", a: "a\n" });
  expect(await new Checkouts(repo).filesOf(commit)).toBe(await repo.treeOf(commit));
});

test("a missing submodule is an empty folder and a missing LFS object a pointer, until they are fetched", async () => {
  const { checkouts, takeIn, clone } = await newUser(FILES + SUBMODULES);
  const commit = takeIn({ extras: false });
  const [judge, sandbox] = [await newJudge(checkouts, commit), await newSandbox(checkouts, commit)];
  for (const run of [judge.run, sandbox.mounted()])
    expect(run("ls -A 'docs/my theme'; git status --porcelain; head -c7 model.bin")).toBe("version");
  sandbox.agent("echo x > 'docs/my theme/x'");
  const tree = await checkouts.repo.treeOf(commit);
  expect(await sandbox.snapshot()).toMatchObject({ tree, undone: ["docs/my theme/x"] });
  await sandbox.checkout(takeIn());
  expect(listing(sandbox.files)).toBe(listing(clone().dir));
});

test("a snapshot is the tree that git add -A makes, and its LFS content travels in the pack", async () => {
  const ignoreRules = "\uFEFF*.swp\r\n/scratch\r\n!keep.swp";
  const { repo, checkouts, takeIn, clone } = await newUser(FILES, { ignoreRules });
  const base = takeIn();
  const [fresh, sandbox] = [clone(), await newSandbox(checkouts, base)];
  const edits = String.raw`printf 'c\r\n' >> data/a.csv; printf 'new\r\n' | tee new.csv new.txt new.raw >> legacy.txt
    echo 'int x;' >> main.c; printf 'o\0\r\0\n\0' >> hi.u16; cp model.bin copy.bin; echo 2 >> model.bin; : > none.bin
    mkdir sub scratch; printf '*.dat filter=lfs\r\n' > sub/.gitattributes; echo data > sub/a.dat; rm -r data/unix
    touch a.swp keep.swp scratch/x`;
  sandbox.agent(edits);
  const expected = fresh.run(`printf %s '${ignoreRules}' > .git/info/exclude; ${edits}; git add -A; git write-tree`);
  const { tree } = await sandbox.snapshot();
  expect(tree).toBe(expected);
  expect(await textOf(repo, tree, "new.csv")).toBe("new\n");
  const restarted = await Worktree.open(new Checkouts(repo, { ignoreRules }), sandbox.dir);
  expect((await restarted.snapshot({ exclude: [] })).tree).toBe(expected);

  const yard = await newRepo();
  await yard.unpack(repo.pack(base, []));
  const commit = await repo.commit({ tree, parents: [base], message: "Pass" });
  await yard.unpack(repo.pack(commit, [base]));
  const judge = await newJudge(new Checkouts(yard, { ignoreRules }), commit);
  expect(judge.run("touch b.swp; git status --porcelain; cat sub/a.dat; tail -n1 model.bin")).toBe("data\n2");
  await sandbox.checkout(commit);
  expect(sandbox.mounted()("git status --porcelain; ls a.swp; cat new.txt")).toBe("a.swp\nnew");
});

test("a file that the agent left alone keeps its blob, though it is not normalised", async () => {
  const { repo, base, worktree, agent } = await newWorktree({ ".gitattributes": "* text\n", dos: "a\r\n", b: "b\n" });
  agent("touch dos; echo c > b");
  expect(await repo.changes(base, (await worktree.snapshot({ exclude: [] })).tree)).toMatchObject([{ path: "b" }]);
});

test("broken attributes and files in the wrong encoding are stored as they are", async () => {
  const { repo, base, worktree, agent, checkout } = await newWorktree({ a: "a\n" });
  agent(String.raw`printf '%s\n' 'no-bom working-tree-encoding=UTF-16' 'unknown working-tree-encoding=NOPE text' \
      'bare working-tree-encoding' '!negated text' '"open text' 'odd eol=sideways b@d' 'good working-tree-encoding=latin1' \
      > .gitattributes
    for f in no-bom bare odd; do echo work > $f; done; printf 'work\r\n' > unknown; printf '\351' > good`);
  const { tree } = await worktree.snapshot({ exclude: [] });
  for (const path of ["no-bom", "unknown", "bare", "odd"]) expect(await textOf(repo, tree, path)).toBe("work\n");
  expect(await textOf(repo, tree, "good")).toBe("é");
  await checkout(await repo.commit({ tree, parents: [base], message: "Pass" }));
  expect((await worktree.snapshot({ exclude: [] })).tree).toBe(tree);
});

test("a worktree from a release that converted nothing is snapshotted, and then brought up to date", async () => {
  const { repo, base, dir, worktree, agent } = await newWorktree({ "a.csv": "a\n" });
  const commit = await commitFiles(repo, base, { ".gitattributes": "*.csv text eol=crlf\n" });
  sh(dir, `GIT_INDEX_FILE="$PWD/index" git --git-dir='${repo.dir}' --work-tree=files read-tree --reset -u ${commit}`);
  rmSync(join(dir, "base.json"));
  agent(String.raw`printf 'b\r\n' > b.csv`);
  const { tree } = await worktree.snapshot({ exclude: [] });
  expect(tree).toBe(await repo.editTree(commit, [{ path: "b.csv", content: "b\n" }]));
  expect((await worktree.snapshot({ exclude: [] })).tree).toBe(tree);
  await worktree.checkout(commit, { branch: "main", keep: [] });
  expect(agent("cat *.csv; echo end")).toBe("a\r\nend");
});

test("whatever the agent does to a submodule is named, left out, and gone at the next checkout", async () => {
  const { repo, checkouts, takeIn } = await newUser(SUBMODULES);
  const base = takeIn();
  const sandbox = await newSandbox(checkouts, base);
  const before = listing(sandbox.files);
  const theme = "docs/my theme";
  const declare = (path: string) => `printf '[submodule "new"]\\npath = ${path}\\n' >> .gitmodules`;
  for (const [script, undone] of [
    [
      `cd '${theme}'; echo x > a.txt; touch new out; rm deep/inner/file`,
      [`${theme}/a.txt`, `${theme}/deep/inner/file`, `${theme}/new`],
    ],
    [`rm -r '${theme}'; ln -s .. '${theme}'`, expect.arrayContaining([theme, `${theme}/a.txt`])],
    [`mv '${theme}' moved; ${declare("moved")}`, expect.arrayContaining([".gitmodules", "moved/a.txt"])],
    [`git init -q added; touch added/a; ${declare("added")}`, [".gitmodules", "added/a"]],
    [declare("docs"), [".gitmodules"]],
    ["echo '[broken' > .gitmodules", [".gitmodules"]],
  ] as const) {
    sandbox.agent(`echo work > docs/index; ${script}`);
    const tree = await repo.editTree(base, [{ path: "docs/index", content: "work\n" }]);
    expect(await sandbox.snapshot()).toEqual({ tree, undone, oversize: [] });
    await sandbox.checkout();
    expect(sandbox.mounted()("git status --porcelain; git submodule status --recursive | cut -c1 | tr ' ' =")).toBe(
      "=\n=",
    );
    sandbox.agent(`rm -f '${theme}/out'`);
    expect(listing(sandbox.files)).toBe(before);
  }
  sandbox.agent("rm -r docs; touch docs");
  expect(await pathsOf(repo, (await sandbox.snapshot()).tree)).toEqual([".gitmodules", theme]);
});

test("two changes to an LFS file or to a gitlink conflict, even under a union rule", async () => {
  const { user, repo, checkouts, takeIn } = await newUser(FILES + SUBMODULES);
  const base = takeIn();
  const side = (name: string) => {
    user(`git reset -q --hard ${base}; git submodule -q update; echo ${name} > model.bin
      git -C 'docs/my theme' commit -q --allow-empty -m ${name}; git commit -qam ${name}`);
    return takeIn();
  };
  const { tree, conflicts } = await repo.merge(side("ours"), side("theirs"), { union: ["**"] });
  expect(conflicts).toEqual(["docs/my theme", "model.bin"]);
  expect(await repo.filesWithConflictMarkers(tree, conflicts)).toEqual(["model.bin"]);
  const sandbox = await newSandbox(checkouts, await repo.commit({ tree, parents: [base], message: "Merge" }));
  sandbox.agent("echo '# a note' >> model.bin");
  expect(await repo.filesWithConflictMarkers((await sandbox.snapshot()).tree, conflicts)).toEqual(["model.bin"]);
  sandbox.agent("echo both > model.bin");
  expect(await textOf(repo, await checkouts.filesOf((await sandbox.snapshot()).tree), "model.bin")).toBe("both\n");
});
