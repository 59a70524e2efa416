import { describe, expect, test } from "vitest";
import { newProject, newRepo, sh } from "../../test/helpers.ts";
import { SOURCE_KINDS, sourceOf } from "../../test/sources.ts";
import { takeIn } from "../index.ts";

describe.each(SOURCE_KINDS)("from %s", (kind) => {
  test("the tags in the branch's history are taken in and kept up to date, and no others", async () => {
    const { root, user } = await newProject();
    user(`git tag light; git tag -am One v1; git tag -am Nested nested v1; git tag blob HEAD:a.txt
      git switch -qc other; git commit -q --allow-empty -m Other; git tag -am Other elsewhere; git switch -q trunk`);
    const repo = await newRepo();
    const take = await sourceOf(kind, root, repo);
    const tags = () => sh(repo.dir, "git tag").split("\n");

    await take();
    expect(tags()).toEqual(["light", "nested", "v1"]);
    expect(sh(repo.dir, "git rev-parse v1 nested; git fsck --no-dangling")).toBe(user("git rev-parse v1 nested"));

    user("git tag -d light; git tag light/rc; git tag -f v1 other; git tag -am Two v2");
    await take();
    expect(tags()).toEqual(["light/rc", "nested", "v2"]);
    expect(await repo.has(user("git rev-parse other"))).toBe(false);

    user("git commit -q --amend -m Rewritten; git tag -am Three v3");
    await take();
    expect(tags()).toEqual(["v3"]);
  });
});

test("a run with two branches has the tags of both", async () => {
  const { root, user, repo } = await newProject();
  user("git tag v1; git switch -qc next; git commit -q --allow-empty -m Next; git tag v2");
  await takeIn(repo, root, "next", "refs/upstream/into");
  await takeIn(repo, root, "trunk", "refs/upstream/branch");
  expect(sh(repo.dir, "git tag")).toBe("v1\nv2");
});
