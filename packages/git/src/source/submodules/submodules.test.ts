import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { commitFiles, newProject, newRepo, sh } from "../../../test/helpers.ts";
import { ALLOW_FILE_URLS, namesUnder, SOURCE_KINDS, sourceOf, useOnlyConfig } from "../../../test/sources.ts";
import { publish, takeIn } from "../../index.ts";
import { resolveUrl } from "./declared.ts";

const GIT = "git -c protocol.file.allow=always";
const REF = "refs/upstream/branch";

/** The project has the submodule `vendor/lib`, which has `inner`. Their repositories lie beside it. */
async function newSuperproject() {
  const project = await newProject();
  project.user(`for name in inner lib; do
      git init -qb main ../$name; (cd ../$name; echo $name > $name.txt; git add .; git commit -qm Start)
    done
    (cd ../lib; ${GIT} submodule -q add ../inner; git commit -qm Inner; git commit -q --allow-empty -m More)
    ${GIT} submodule -q add --name library ../lib vendor/lib; ${GIT} submodule -q update --init --recursive
    git commit -qm Submodule`);
  const commits = () => project.user("git -C vendor/lib rev-parse HEAD HEAD:inner").split("\n").sort();
  const take = (location = project.root) => takeIn(project.repo, location, "trunk", REF);
  return { ...project, commits, take, held: () => namesUnder(project.repo, "refs/submodules/") };
}

describe.each(SOURCE_KINDS)("from %s", (kind) => {
  test("submodules are taken in at every depth, and again when the user moves one", async () => {
    useOnlyConfig(kind === "a URL" ? ALLOW_FILE_URLS : "");
    const { root, user, repo, commits, held } = await newSuperproject();
    const take = await sourceOf(kind, root, repo);
    const first = commits();
    await take();
    expect(await held()).toEqual(first);

    const moved = user(`cd vendor/lib; git commit -q --allow-empty -m Moved; git push -q origin HEAD:refs/heads/moved
      git rev-parse HEAD; cd ../..; git commit -qam Bump`);
    await take();
    expect(await held()).toEqual([...first, moved].sort());
    expect(sh(repo.dir, "git fsck --no-dangling")).toBe("");
  });
});

test.each([
  ["a submodule that is no longer checked out", "git submodule -q deinit --all; rm -r vendor", "."],
  ["a linked worktree", "git switch -qc other; git worktree add -q ../linked trunk", "../linked"],
])("%s is served from .git/modules", async (_, script, location) => {
  useOnlyConfig();
  const { root, user, commits, take, held } = await newSuperproject();
  const expected = commits();
  user(`${script}; rm -rf ../lib ../inner`);
  await take(join(root, location));
  expect(await held()).toEqual(expected);
});

test.each([
  ["a bare clone", 'git clone -q --bare "$PWD" ../clone', ""],
  ["a clone with no submodules, from an older server", 'git clone -q "$PWD" ../clone', "[protocol]\nversion = 0\n"],
  ["a clone with shallow submodules", `${GIT} clone -q --recursive --shallow-submodules "file://$PWD" ../clone`, ""],
])("for %s they are fetched, and none of their other commits", async (_, clone, config) => {
  useOnlyConfig(ALLOW_FILE_URLS + config);
  const { root, user, repo, commits, take, held } = await newSuperproject();
  const later = user(`${clone}; cd ../lib; git commit -q --allow-empty -m Later; git rev-parse HEAD`);
  await take(join(root, "../clone"));
  expect([await held(), await repo.has(later)]).toEqual([commits(), false]);
  expect(sh(repo.dir, "git fsck --no-dangling")).toBe("");
});

test("one that cannot be had is refused with a command that mends it, and git's protocol rules hold", async () => {
  useOnlyConfig();
  const { root, user, repo, base, commits, take, held } = await newSuperproject();
  user(`git clone -q "$PWD" ../clone`);
  const clone = join(root, "../clone");
  const { name, message } = await take(clone).catch((error) => error);
  expect([name, await repo.resolve(REF)]).toEqual(["InputError", base]);
  expect(message).toMatch(/^The submodule vendor\/lib needs commit .*transport 'file' not allowed/);

  sh("/", /`git (.*)`/.exec(message)[1].replace(/^/, `${GIT} `));
  await take(clone);
  expect(await held()).toEqual(commits());
});

test("GIT_ALLOW_PROTOCOL holds, and a commit that was never pushed is named", async () => {
  useOnlyConfig(ALLOW_FILE_URLS);
  const { root, user, take } = await newSuperproject();
  user("git -C vendor/lib commit -q --allow-empty -m Unpushed; git commit -qam Bump");
  await expect(take(`file://${root}`)).rejects.toThrow("git -C vendor/lib push");
  vi.stubEnv("GIT_ALLOW_PROTOCOL", "https");
  await expect(take(`file://${root}`)).rejects.toThrow("transport 'file' not allowed");
});

test("only the tip's submodules are needed, and not one with `update = none`", async () => {
  useOnlyConfig();
  const { root, user, repo } = await newProject();
  const take = () => takeIn(repo, root, "trunk", REF);
  user(`git update-index --add --cacheinfo 160000,${"1".repeat(40)},lib; git commit -qm Stray`);
  await expect(take()).rejects.toThrow("git rm --cached lib");

  user(`printf '\\357\\273\\277[submodule "lib"]\\r\\npath = lib\\r\\nurl = ../gone\\r\\nupdate = none\\r\\n' > .gitmodules
    git add .gitmodules; git commit -qm None`);
  expect(await take()).toBe(user("git rev-parse HEAD"));
  expect(await namesUnder(repo, "refs/submodules/")).toEqual([]);

  user("git config -f .gitmodules --unset submodule.lib.update; git add .gitmodules; git commit -qm Needed");
  await expect(take()).rejects.toThrow("The submodule lib needs commit 1111111111");
  user("git rm -q --cached lib; git commit -qm Removed");
  expect(await takeIn(await newRepo(), root, "trunk", REF)).toBe(user("git rev-parse HEAD"));
});

test("publishing leaves a submodule as the user has it, whatever submodule.recurse says", async () => {
  useOnlyConfig("[submodule]\nrecurse = true\n");
  const { root, user, repo, offer, take } = await newSuperproject();
  const commit = await commitFiles(repo, await take(), { "a.txt": "landed\n" });
  user("cd vendor/lib; git commit -q --allow-empty -m Mine; echo edit > lib.txt; touch untracked");
  const state = "git status --short; cd vendor/lib; git rev-parse HEAD; git status --short --branch; cat lib.txt";
  const before = user(state);
  expect(await publish(repo, root, { ...offer, commit })).toEqual({ kind: "published" });
  expect([user("cat a.txt"), user(state)]).toEqual(["landed", before]);
});

test.each([
  ["../lib.git", "https://example.com/team/app.git", "https://example.com/team/lib.git"],
  ["../../other/lib", "https://example.com/team/app/", "https://example.com/other/lib"],
  ["./lib", "ssh://example.com/app", "ssh://example.com/app/lib"],
  ["../../other/lib", "git@example.com:team/app", "git@example.com:other/lib"],
  ["../lib", "/srv/app", "/srv/lib"],
  ["https://example.com/lib", "/srv/app", "https://example.com/lib"],
])("%s from %s is %s", (url, base, resolved) => {
  expect(resolveUrl(url, base)).toBe(resolved);
});
