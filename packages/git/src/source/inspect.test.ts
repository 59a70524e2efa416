import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError } from "@loopyard/core";
import { expect, test } from "vitest";
import { newProject, newRepo, serve } from "../../test/helpers.ts";
import { everTracked, inspectSource, readSource, sourceRefs, takeIn } from "../index.ts";

test("a repository is found from a folder inside it, bare, or by URL", async () => {
  const { root, user, base } = await newProject();
  user("mkdir sub; git clone -q --bare . ../bare.git");
  const found = { branch: "trunk", commit: base, dirty: false };
  expect(await inspectSource(join(root, "sub"))).toEqual({ ...found, root });
  expect(await inspectSource(join(root, "../bare.git"))).toEqual({ ...found, root: join(root, "../bare.git") });
  expect(await inspectSource(`file://${root}`)).toEqual({ ...found, root: `file://${root}` });
  user("echo edit > a.txt");
  expect((await inspectSource(root)).dirty).toBe(true);
});

test.each([
  ["rm -rf .git", "not a git repository"],
  ["rm -rf .git; git init -q", "no commits"],
  ["git checkout -q --detach", "detached HEAD"],
  ["git checkout -q --orphan other", "no branch other"],
  ["git rev-parse HEAD > .git/shallow", "git fetch --unshallow"],
  ["git config remote.origin.promisor true", "partial clone"],
  ["rm -rf .git; git init -q --object-format=sha256", "SHA-256"],
])("after `%s` the refusal says %s", async (script, words) => {
  const { root, user } = await newProject();
  user(script);
  await expect(inspectSource(root)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(words),
  });
});

test("a branch or URL that starts with a dash is refused", async () => {
  const { root, repo } = await newProject();
  await expect(inspectSource(root, "--all")).rejects.toThrow(InputError);
  await expect(takeIn(repo, "--host:repo", "trunk", "refs/x")).rejects.toThrow(InputError);
  await expect(repo.fetch({ url: "--all" }, ["trunk"])).rejects.toThrow(InputError);
});

test("a URL's password is in no message", async () => {
  const { remote } = await serve(await newRepo());
  const error = await inspectSource(remote.url.replace("//", "//user:made-up-password@")).catch((error) => error);
  expect(error.message).toContain("never prompts");
  expect(error.stack).not.toContain("made-up-password");
});

test("only the named branch is taken in", async () => {
  const { root, user, repo } = await newProject();
  const other = user("git switch -qc other; git commit -q --allow-empty -m Other; git rev-parse HEAD");
  const tip = user("git switch -q trunk; git commit -q --amend -m Rewritten; git rev-parse HEAD");
  expect(await takeIn(repo, root, "trunk", "refs/upstream/branch")).toBe(tip);
  expect(await takeIn(repo, root, "absent", "refs/upstream/into")).toBeUndefined();
  expect([await repo.resolve("refs/upstream/branch"), await repo.has(other)]).toEqual([tip, false]);
  expect([...(await sourceRefs(root, "refs/heads/o"))]).toEqual([["refs/heads/other", other]]);
});

test("the read-only view shows commits, not the checkout or its attributes", async () => {
  const { root, user, base } = await newProject();
  user("git rm -q b.txt; git commit -qm Remove; echo edit > a.txt; echo '* export-ignore' > .git/info/attributes");
  const source = readSource(root, base);
  expect(String(await source.readFile(base, "a.txt", 100))).toBe("a\n");
  expect(String(execFileSync("tar", ["-tf-"], { input: await buffer(source.tar(base)) }))).toBe("a.txt\nb.txt\n");
  expect([await everTracked(root, "trunk", "b.txt"), await everTracked(root, "trunk", "c.txt")]).toEqual([true, false]);
});
