import { existsSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "@loopyard/core";
import { expect, test } from "vitest";
import {
  commitFiles,
  newWorktree,
  otherUser,
  pathsOf,
  sh,
  tempDir,
  textOf,
  useGlobalConfig,
  write,
} from "../../test/helpers.ts";
import { Checkouts, Worktree } from "../index.ts";

const all = { exclude: [] };
const LIST = "find . -mindepth 1 ! -name .git | LC_ALL=C sort | cut -c3- | xargs";

test("the user's config converts nothing, and no filter of the repository runs", async () => {
  useGlobalConfig('[core]\nautocrlf = true\n[filter "upper"]\nclean = tr a-z A-Z\nsmudge = tr a-z A-Z\n');
  write(process.env.HOME, { ".config/git/ignore": "*.txt\n" });
  const { repo, worktree } = await newWorktree({ ".gitattributes": "*.txt ident filter=upper\n", "out.txt": "out\n" });
  expect(readFileSync(join(worktree.files, "out.txt"), "utf8")).toBe("out\n");
  write(worktree.files, { "in.txt": "in\r\n" });
  expect(await textOf(repo, (await worktree.snapshot(all)).tree, "in.txt")).toBe("in\r\n");
});

test("the files of nested repositories land as files", async () => {
  const { repo, worktree, agent } = await newWorktree({ ".gitignore": "node_modules\n", "old/a": "a" });
  agent(`git init -q new/app; echo a > new/app/a; git -C new/app add a; git -C new/app commit -qm a
    git init -q old; git init -q node_modules/dep
    mkdir -p linked upper/.GiT .GIT; echo 'gitdir: ../old/.git' > linked/.git; touch linked/a upper/a upper/.GiT/x .GIT/x`);
  const { tree } = await worktree.snapshot(all);
  expect(await pathsOf(repo, tree)).toEqual([".gitignore", "linked/a", "new/app/a", "old/a", "upper/a"]);
  expect(agent("find . -iname .git | sort")).toBe("./.git\n./node_modules/dep/.git");
});

test("FIFOs, locked folders and links out of the tree neither hang a snapshot nor leak into it", async () => {
  const outside = tempDir();
  write(outside, { secret: "secret", rules: "*\n" });
  const { repo, worktree, agent, checkout } = await newWorktree({ "was-file": "a", "was-folder/secret": "a" });
  agent(`rm -r was-file was-folder; mkfifo was-file pipe .gitignore .gitattributes; ln -s '${outside}' was-folder
    mkdir locked linked; echo a > locked/a; chmod 0 locked/a locked; ln -s '${outside}/rules' linked/.gitignore; touch linked/a; chmod 0 .`);
  const { tree } = await worktree.snapshot(all);
  expect((await repo.listFiles(tree)).map(({ mode, path }) => `${mode} ${path}`)).toEqual([
    "120000 linked/.gitignore",
    "100644 linked/a",
    "100644 locked/a",
    "120000 was-folder",
  ]);
  await checkout();
  expect(agent(LIST)).toBe("was-file was-folder was-folder/secret");
  expect(sh(outside, "ls; cat secret")).toBe("rules\nsecret\nsecret");
  agent("mkdir -p a/b; chmod 0 a/b a");
  await worktree.remove();
  expect(existsSync(worktree.files)).toBe(false);
});

test("odd names land, and names that git refuses are left out", async () => {
  const { repo, worktree, agent, checkout } = await newWorktree({ ".gitignore": "*.log\n" });
  const names = ["*", "--force", ":(exclude)a", ":!b/c", "line\nbreak"];
  write(worktree.files, Object.fromEntries([...names, ":(top)x.log", "git~1/a", ".git /a"].map((name) => [name, "x"])));
  agent(`touch "$(printf 'caf\\351')"; ln -s x .gitmodules; mkdir -p $(printf 'a-rather-long-name-%0200d/' $(seq 25))`);
  const { tree } = await worktree.snapshot(all);
  expect((await pathsOf(repo, tree)).sort()).toEqual([...names, ".gitignore", "caf\uFFFD"].sort());
  await checkout();
  expect(readdirSync(worktree.files).sort()).toEqual([".git", ".gitignore", ":(top)x.log"]);
});

test("a file past the limit is named and left out", async () => {
  const { repo, base, worktree, agent, checkout } = await newWorktree({ grown: "small" });
  agent("touch huge");
  for (const name of ["grown", "huge"]) truncateSync(join(worktree.files, name), LIMITS.committedFileBytes + 1);
  expect(await worktree.snapshot(all)).toEqual({
    tree: await repo.treeOf(base),
    oversize: ["grown", "huge"],
    undone: [],
  });
  await checkout();
  expect(agent("ls; cat grown")).toBe("grown\nsmall");
});

test("tracked files stay tracked when ignored, and setup's outputs stay out", async () => {
  const { repo, base, worktree, agent } = await newWorktree({ ".gitignore": "dist\n", "dist/kept": "1" });
  agent("echo 2 > dist/kept; mkdir deps; touch dist/built deps/a");
  const { tree } = await worktree.snapshot({ exclude: ["deps"] });
  expect(await repo.changes(base, tree)).toMatchObject([{ path: "dist/kept", status: "modified" }]);
});

test("a lock that a killed git left on the index costs no work", async () => {
  const { repo, dir, worktree } = await newWorktree({ n: "0" });
  write(worktree.files, { n: "edited" });
  write(dir, { "index.lock": "" });
  expect(await textOf(repo, (await worktree.snapshot(all)).tree, "n")).toBe("edited");
});

test("quick edits of the same size are all seen, after a restart too", async () => {
  const { repo, dir, worktree } = await newWorktree({ n: "0" });
  for (const n of "12345") {
    write(worktree.files, { n });
    write(dir, { "index.lock": "" });
    const restarted = await Worktree.open(new Checkouts(repo, {}), dir, {});
    expect(await textOf(repo, (await restarted.snapshot(all)).tree, "n")).toBe(n);
  }
});

test.each([true, false])(
  "going back removes what a pass added, even what it hid (snapshot: %s)",
  async (snapshotted) => {
    const { base, worktree, agent, checkout } = await newWorktree({ ".gitignore": "cache\n", "src/a": "a", b: "b" });
    agent(`mkdir -p cache deps new/empty sub b.new; touch cache/x deps/x hidden sub/hidden
    echo hidden >> .gitignore; echo hidden > sub/.gitignore; mv src moved; ln -s moved src; rm b; mv b.new b; touch b/x`);
    if (snapshotted) await worktree.snapshot({ exclude: ["deps"] });
    await checkout(base, ["deps"]);
    expect(agent(LIST)).toBe(".gitignore b cache cache/x deps deps/x src src/a");
  },
);

test("a commit that differs a little from the last snapshot is checked out", async () => {
  const { repo, base, worktree, agent, checkout } = await newWorktree({ plan: "[ ]", "old/a": "a" });
  await worktree.snapshot(all);
  await checkout(await commitFiles(repo, base, { plan: "[x]", "old/a": null }));
  expect(agent(`${LIST}; cat plan`)).toBe("plan\n[x]");
});

test("everything belongs to the sandbox's user after each checkout", async () => {
  const { repo, base, dir, worktree, checkout } = await newWorktree({ "src/a": "a" }, { owner: otherUser });
  const strangers = () => sh(dir, `find files git gitfile ! -user ${otherUser.uid}`);
  expect(strangers()).toBe("");
  await worktree.snapshot(all);
  const edited = await commitFiles(repo, base, { "src/a": "b" });
  await checkout(edited);
  expect(strangers()).toBe("");
  await checkout(await commitFiles(repo, edited, { "new/deep/b": "b" }));
  expect(strangers()).toBe("");
});

test("the gitfile is among the files too, and is mended if the engine let an agent replace it", async () => {
  const { base, worktree, agent, checkout } = await newWorktree({ a: "a\n" });
  const gitfile = agent("cat .git");
  expect(gitfile).toMatch(/^gitdir: \//);
  agent("rm .git; mkdir .git");
  await worktree.snapshot(all);
  await checkout(base);
  expect(agent("cat .git")).toBe(gitfile);
});

test("the agent's git works on a directory of its own, which the next pass gets anew", async () => {
  const { repo, base, worktree, agent, checkout } = await newWorktree({ a: "a\n" });
  const keep = ["my [deps]"];
  const gitDir = worktree.gitMounts().find(({ readOnly }) => !readOnly).source;
  // What the mounts do in a sandbox.
  const inSandbox = (script) =>
    agent(
      `export GIT_DIR='${gitDir}' GIT_WORK_TREE=. GIT_ALTERNATE_OBJECT_DIRECTORIES='${repo.objectsDir}'\n${script}`,
    );
  write(worktree.files, { "my [deps]/x": "x" });
  await checkout(base, keep);
  expect(inSandbox("git status --short --branch; git log --format=%s")).toBe("## loopyard/run/loop\nChange");
  expect(inSandbox("echo b > a; git diff --name-only; git stash -q; touch junk; git clean -qfd; ls")).toBe(
    "a\na\nmy [deps]",
  );
  expect(await worktree.agentCommitted()).toBe(false);

  const own = inSandbox("git stash pop -q; git commit -qam Mine; git branch main; git rev-parse HEAD");
  expect(await worktree.agentCommitted()).toBe(true);
  expect([await repo.has(own), (await repo.listRefs("refs/")).size]).toEqual([false, 0]);

  const { tree } = await worktree.snapshot({ exclude: keep });
  await checkout(await repo.commit({ tree, parents: [base], message: "Pass 1" }), keep);
  expect(inSandbox("git status --short; git log --all --format=%s; cat a")).toBe("Pass 1\nChange\nb");
  expect(await worktree.agentCommitted()).toBe(false);
});

test("installed and compiled folders stay out at any depth, though what is tracked in them stays tracked", async () => {
  const { repo, worktree, agent } = await newWorktree({ ".gitignore": "!node_modules\n", "old/node_modules/a": "a" });
  agent(`for d in node_modules a/b/__pycache__ a/.pytest_cache .venv old/node_modules; do mkdir -p $d; touch $d/x; done
    ln -s ../node_modules a/node_modules; touch a/b/c; echo edited > old/node_modules/a`);
  const { tree } = await worktree.snapshot(all);
  expect(await pathsOf(repo, tree)).toEqual([".gitignore", "a/b/c", "old/node_modules/a"]);
  expect(await textOf(repo, tree, "old/node_modules/a")).toBe("edited\n");
});
