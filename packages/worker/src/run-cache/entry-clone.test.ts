import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { specOf } from "../../../core/test/specs.ts";
import { sh, tempDir } from "../../../git/test/helpers.ts";
import { RunCache } from "./run-cache.ts";

/** A yard repo in which each entry has a branch, a rejected pass and an LFS file, and race-1 has been at the gate. */
function yardRepo() {
  const dir = tempDir();
  const entry = (name: string) => {
    const content = `large file of ${name}`;
    const sha256 = createHash("sha256").update(content).digest("hex");
    return `
      git checkout -q -b loopyard/run-1/${name} main
      git update-ref refs/lfs/${sha256} $(printf '${content}' | git hash-object -w --stdin)
      printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:${sha256}\\nsize ${content.length}\\n' > big.bin
      git add . && git commit -qm 'accepted pass of ${name}'
      git update-ref refs/loopyard/run-1/${name}/pass-2 $(git commit-tree -p HEAD -m 'rejected pass of ${name}' HEAD^{tree})
      git update-ref refs/replaced/${name}/old $(git commit-tree -m 'replaced head of ${name}' HEAD^{tree})`;
  };
  sh(
    dir,
    `git init -q -b main && echo '*.bin filter=lfs -text' > .gitattributes && git add . && git commit -qm Start
    ${entry("race-1")}
    git update-ref refs/merging/_candidate $(git commit-tree -p HEAD -m 'merge of race-1' HEAD^{tree})
    ${entry("race-10")}`,
  );
  return dir;
}

/** What can be read in a new worker's clone, once it has caught up with race-10's gate. */
async function readableWith(entry: string | undefined) {
  const yard = yardRepo();
  const spec = await specOf({ loops: [{ name: "race", race: 10 }] });
  const supplier = { spec: async () => spec, remote: () => ({ url: yard }), persist: (work) => work() };
  const dir = tempDir();
  const runCache = await RunCache.open("run-1", dir, supplier);
  const [tip, head] = sh(yard, "git rev-parse main loopyard/run-1/race-10").split("\n");
  await runCache.catchUp({
    kind: "gate",
    runId: "run-1",
    revision: 0,
    entry,
    tip,
    upstream: [],
    candidates: [{ head }],
  });
  const objects = sh(join(dir, "clone.git"), "git cat-file --batch-all-objects --batch");
  return objects.match(/^[a-z ]+ of race-\d+/gm).sort();
}

test("an entry's clone gets all of its own work, and no commit or LFS file of a rival's", async () => {
  const own = ["accepted pass", "large file", "rejected pass", "replaced head"].map((what) => `${what} of race-10`);
  expect(await readableWith("race-10")).toEqual(own);
  expect(await readableWith(undefined)).toEqual(
    expect.arrayContaining([...own, "accepted pass of race-1", "large file of race-1", "merge of race-1"]),
  );
});
