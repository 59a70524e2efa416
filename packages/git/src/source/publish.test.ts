import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { commitFiles, newProject, otherUser, sh, tempDir, useGlobalConfig, write } from "../../test/helpers.ts";
import { deleteSourceRefs, inspectSource, mirrorRefs, publish, sourceRefs, takeIn } from "../index.ts";

const PUBLISHED = { kind: "published" };

test("a checkout is fast-forwarded around unrelated edits, whatever its config and hooks", async () => {
  useGlobalConfig(
    "[commit]\ngpgSign = true\n[merge]\nff = false\nverifySignatures = true\n[user]\nuseConfigOnly = true\n",
  );
  const { root, user, repo, commit, offer } = await newProject();
  user(`git config branch.trunk.mergeOptions --squash; echo staged > b.txt; git add b.txt; echo more >> b.txt; touch .env
    for hook in post-merge reference-transaction; do printf '#!/bin/sh\ntouch hooked' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done`);
  expect(await publish(repo, root, offer)).toEqual(PUBLISHED);
  expect(await publish(repo, root, offer)).toEqual(PUBLISHED);
  expect(user("git rev-parse HEAD; git status --short; cat a.txt")).toBe(`${commit}\nMM b.txt\n?? .env\nlanded`);
});

test.each([
  ["an unstaged edit", "echo mine > a.txt", "a.txt", "git checkout -q ."],
  ["a staged edit", "echo mine > a.txt; git add .", "a.txt", "git reset -q --hard"],
  ["a deletion", "rm a.txt", "a.txt", "git checkout -q ."],
  ["an untracked file", "echo mine > new.txt", "new.txt", "rm new.txt"],
  ["an ignored file", "echo new.txt > .git/info/exclude; echo mine > new.txt", "new.txt", "rm new.txt"],
  ["a rebase", "GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi HEAD", "rebase", "git rebase --abort"],
  [
    "a merge",
    "git merge -q --no-ff --no-commit $(git commit-tree -p HEAD -m Side HEAD:)",
    "merge",
    "git merge --abort",
  ],
])("with %s in the way, the result waits for one command", async (_, obstruct, named, clear) => {
  const { root, user, repo, commit, offer } = await newProject();
  const state = "git rev-parse trunk; git status --short --ignored; git stash list; cat *.txt";
  user(`git config merge.autoStash true; ${obstruct}`);
  const before = user(state);
  const result = await publish(repo, root, offer);
  expect(result).toMatchObject({ kind: "waiting", why: expect.stringContaining(named) });
  expect(user(state)).toBe(before);
  user(clear);
  sh("/", result.command);
  expect(user("git rev-parse trunk")).toBe(commit);
});

test("a commit made at the moment of publishing survives", async () => {
  const { root, user, repo, commit, offer } = await newProject();
  const bin = tempDir();
  const racer = "git -c user.name=user -c user.email=user@example.com commit -q --allow-empty -m Raced";
  write(bin, { git: `#!/bin/sh\nPATH=\${PATH#*:}\n[ "$1" = merge ] && ${racer}\nexec git "$@"\n` });
  sh(bin, "chmod +x git");
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  const result = await publish(repo, root, offer).finally(vi.unstubAllEnvs);
  expect(result.kind).toBe("diverged");
  expect(user("git log -1 --format=%s; git status --short; git rev-parse loopyard/run-landed")).toBe(
    `Raced\n${commit}`,
  );
});

test("the branch may be in a linked worktree, checked out nowhere, or new", async () => {
  const { root, user, repo, commit, offer } = await newProject();
  user("git branch idle; git switch -qc mine; git worktree add -q ../linked trunk");
  for (const branch of ["trunk", "idle", "new/branch"]) {
    expect(await publish(repo, root, { ...offer, branch })).toEqual(PUBLISHED);
    expect(user(`git rev-parse ${branch}`)).toBe(commit);
  }
  expect(user("cat a.txt ../linked/a.txt; git status --short; git -C ../linked status --short")).toBe("a\nlanded");
});

test.each(["755", "700"])(
  "another user's files, objects and refs stay theirs (in a folder of mode %s)",
  async (mode) => {
    const { root, user, repo, commit, offer } = await newProject();
    user(
      `git commit -q --allow-empty -m More; git branch side HEAD~; git switch -q side; chown -R ${otherUser.uid} .; chmod ${mode} ..`,
    );
    const { commit: tip } = await inspectSource(root, "trunk");
    expect(await takeIn(repo, root, "trunk", "refs/upstream/branch")).toBe(tip);
    expect(await publish(repo, root, { ...offer, branch: "side" })).toEqual(PUBLISHED);
    await repo.updateRefs([{ ref: "refs/loopyard/run/loop/pass-1", to: commit }]);
    await mirrorRefs(repo, root, ["refs/loopyard/run/loop/pass-1"]);
    expect(user(`cat new.txt; find . ! -user ${otherUser.uid}`)).toBe("landed");
  },
);

test("a URL is pushed to, and a branch that moved is told from one that is protected", async () => {
  const { root, user, repo, commit, offer } = await newProject();
  user("git clone -q --bare . ../forge.git");
  const forge = join(root, "../forge.git");
  useGlobalConfig(`[url "file://${forge}"]\ninsteadOf = forge:team/app\n[push]\ngpgSign = true\n`);
  const url = "forge:team/app";
  expect(await publish(repo, url, offer)).toEqual(PUBLISHED);

  write(forge, {
    "hooks/update": '#!/bin/sh\n[ "$1" != refs/heads/trunk ] || { echo Reviews are required; exit 1; }\n',
  });
  sh(forge, "chmod +x hooks/update");
  const next = { ...offer, commit: await commitFiles(repo, commit, { more: "more" }) };
  expect(await publish(repo, url, next)).toEqual({
    kind: "waiting",
    why: expect.stringContaining("Reviews are required"),
    command: expect.stringContaining("gh pr create --repo forge:team/app --base trunk --head loopyard/run-landed"),
  });
  expect(sh(forge, "git rev-parse trunk loopyard/run-landed")).toBe(`${commit}\n${next.commit}`);

  sh(forge, "git update-ref refs/heads/trunk $(git commit-tree -p trunk -m Theirs trunk:)");
  expect((await publish(repo, url, next)).kind).toBe("diverged");
  expect(await publish(repo, url, offer)).toEqual(PUBLISHED);
});

test("Loopyard's branches are moved and deleted, unless the user has taken them over", async () => {
  const { root, user, repo, base, commit } = await newProject();
  const refs = ["free", "open", "extended"].map((name) => `refs/heads/loopyard/run/${name}`);
  const mirror = async (to) => {
    await repo.updateRefs(refs.map((ref) => ({ ref, to })));
    await mirrorRefs(repo, root, refs);
  };
  await mirror(commit);
  const theirs = user("git switch -q loopyard/run/extended; git commit -q --allow-empty -m Mine; git rev-parse HEAD");
  user("git switch -q loopyard/run/open");
  const rewritten = await commitFiles(repo, base, { other: "other" });
  await mirror(rewritten);
  const tips = async () => [...(await sourceRefs(root, "refs/heads/loopyard/")).values()];
  expect(await tips()).toEqual([theirs, rewritten, commit]);
  expect(await deleteSourceRefs(root, refs)).toEqual(refs);
  user(`git branch kept ${rewritten}`);
  await deleteSourceRefs(root, refs);
  expect(await tips()).toEqual([theirs, commit]);
});
