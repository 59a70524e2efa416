import { join } from "node:path";
import { expect, test } from "vitest";
import { sh, tempDir } from "../../test/helpers.ts";
import { usersIdentity } from "../source/identity.ts";
import { EMPTY_TREE } from "./objects.ts";
import { Repo } from "./repo.ts";

test("a commit in the user's name is known as Loopyard's own, until a person amends it", async () => {
  const root = tempDir();
  sh(root, "git init -qb main; git config user.name 'Night Shift'; git config user.email night@example.com");
  const repo = await Repo.open(join(tempDir(), "yard.git"));
  const author = await usersIdentity(root);
  const first = await repo.commit({ tree: EMPTY_TREE, parents: [], message: "Start é\n\nLoopyard-Run: r\n", author });
  await repo.updateRefs([{ ref: "refs/heads/main", to: first }]);
  const shown = sh(
    root,
    `git pull -q '${repo.dir}' main; git log --format='%an %ae, %cn %ce, %(trailers:key=Loopyard-Run)'`,
  );
  expect(shown.trim()).toBe("Night Shift night@example.com, Night Shift night@example.com, Loopyard-Run: r");

  const amended = sh(
    root,
    `touch a; git add a; git commit -q --amend --no-edit; git push -qf '${repo.dir}' main; git rev-parse main`,
  );
  expect([await repo.isOwnCommit(first), await repo.isOwnCommit(amended.trim())]).toEqual([true, false]);
});
