import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { commitFiles, newProject, newRepo, sh, tempDir, write } from "../../test/helpers.ts";
import { mirrorRefs, publish, revivalBy, takeIn } from "../index.ts";

/** A project whose last commit adds secret.txt, and a result on top of that commit. */
async function withSecret() {
  const { root, user, repo, offer } = await newProject();
  user("echo secret > secret.txt; git add .; git commit -qm Secret; git clone -q --bare . ../forge.git");
  const lastSeen = await takeIn(repo, root, "trunk", "refs/upstream/branch");
  const commit = await commitFiles(repo, lastSeen, { "new.txt": "landed\n" });
  const forge = join(root, "../forge.git");
  return { root, user, repo, forge, url: `file://${forge}`, offer: { ...offer, commit, lastSeen } };
}

/** Runs a script once, just before Loopyard's first git command of that name. */
function raceWith(command: string, script: string) {
  const bin = tempDir();
  const racer = `[ "$1" = ${command} ] && mkdir '${bin}/raced' 2>/dev/null && (unset GIT_DIR GIT_CONFIG_COUNT; ${script})`;
  write(bin, { git: `#!/bin/sh\nPATH=\${PATH#*:}\n${racer}\nexec git "$@"\n` });
  sh(bin, "chmod +x git");
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.each([
  ["checked out", ":", "merge", "git reset -q --hard HEAD~"],
  ["not checked out", "git switch -q --detach HEAD~", "update-ref", "git branch -qf trunk trunk~"],
])("a reset at the moment of publishing stands, on a branch that is %s", async (_, prepare, command, reset) => {
  const { root, user, repo, offer } = await withSecret();
  user(prepare);
  raceWith(command, reset);
  expect(await publish(repo, root, offer)).toEqual({ kind: "rewritten" });
  expect(user("git log --branches --format=%s; git status --short; ls")).toBe("Start\na.txt\nb.txt");
});

test.each([
  ["rewritten", "refs/heads/trunk trunk~", "Start"],
  ["deleted", "-d refs/heads/trunk", ""],
])(
  "a URL's branch that is %s at the moment of the push gets nothing, nor does the fallback",
  async (kind, update, left) => {
    const { repo, forge, url, offer } = await withSecret();
    raceWith("push", `git -C '${forge}' update-ref ${update}`);
    expect(await publish(repo, url, offer)).toEqual({ kind });
    expect(sh(forge, "git log --branches --format=%s")).toBe(left);
  },
);

test("a purged commit does not come back even as an object", async () => {
  const { root, user, repo, offer } = await withSecret();
  user("git reset -q --hard HEAD~; rm .git/ORIG_HEAD; git reflog expire --expire=now --all; git gc -q --prune=now");
  expect(await publish(repo, root, offer)).toEqual({ kind: "rewritten" });
  expect(user("git cat-file --batch-all-objects --batch-check")).not.toContain(offer.lastSeen);
});

test("a fallback branch that holds a dropped commit is replaced by the new result", async () => {
  const { repo, forge, url, offer } = await withSecret();
  write(forge, { "hooks/update": '#!/bin/sh\n[ "$1" != refs/heads/trunk ]\n' });
  sh(forge, "chmod +x hooks/update");
  await publish(repo, url, offer);
  const lastSeen = sh(forge, "git update-ref refs/heads/trunk trunk~; git rev-parse trunk");
  const commit = await commitFiles(repo, lastSeen, { "new.txt": "landed\n" });
  expect(await publish(repo, url, { ...offer, commit, lastSeen })).toMatchObject({ kind: "waiting" });
  expect(sh(forge, "git log --branches --format=%s")).toBe("Change\nStart");
});

test("a pull sees what it would bring back, by the reflog or by what the run saw", async () => {
  const { root, user, repo, offer } = await withSecret();
  const known = { branch: "trunk", commit: offer.lastSeen };
  const revival = (seen = []) => revivalBy(repo, root, { result: offer.commit, into: "night", branch: "trunk", seen });
  expect(await revival([known])).toBeUndefined();
  expect(await revival([{ ...known, branch: "night" }])).toMatchObject({ kind: "deleted", branch: "night" });
  user("git reset -q --hard HEAD~");
  expect(await revival()).toEqual({ kind: "dropped", ...known });
  user("git reflog expire --expire=now --all");
  expect(await revival([known])).toEqual({ kind: "dropped", ...known });
});

test("the refs of another home's run of the same name are not overwritten", async () => {
  const { root, user, repo, base, commit } = await newProject();
  const refs = ["refs/heads/loopyard/run-1/a", "refs/loopyard/run-1/a/pass-1"];
  await repo.updateRefs(refs.map((ref) => ({ ref, to: commit })));
  await mirrorRefs(repo, root, refs);
  const other = await newRepo();
  await takeIn(other, root, "trunk", "refs/upstream/branch");
  const to = await commitFiles(other, base, { "other.txt": "" });
  await other.updateRefs(refs.map((ref) => ({ ref, to })));
  expect(await mirrorRefs(other, root, refs)).toEqual(refs);
  expect(user(`git rev-parse ${refs.join(" ")}`)).toBe(`${commit}\n${commit}`);
});
