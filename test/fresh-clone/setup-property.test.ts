import { execFileSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { byPass, loopOf, startYard, TestRepo } from "../support/index.ts";

const SEED = 1;
const PASSES = 7;

/** Each finds its sources in another way. */
const BUILDS = {
  copy: "cp -r src dist",
  glob: "ls src > names; for file in src/*.txt; do cat $file || true; done > bundle",
  list: "mkdir out; for file in $(cat parts.list); do cp $file out/ || true; done",
  probe: "if [ -f local.txt ]; then echo local; else echo plain; fi > mode; [ ! -x docs/c.txt ] || echo x >> mode",
  rewrite: "(cat src/a.txt || true) | tr a-z A-Z > docs/c.txt",
  history: "git ls-files > listing; git rev-list --count HEAD >> listing",
};

/** One number for every file in the checkout: its name, mode and content, or a link's target. */
const OBSERVE = `find . -name .git -prune -o -type l -printf '%p %l\\n' -o -type f -printf '%p %m\\n' -exec cksum {} ';' |
  LC_ALL=C sort | cksum | cut -d' ' -f1`;

const PATHS = ["src/a.txt", "src/b.txt", "src/new.txt", "src/deep/d.txt", "docs/c.txt", "docs/e.txt", "local.txt"];
const path = fc.constantFrom(...PATHS);
const put = (file: string, command: string) => `mkdir -p "$(dirname ${file})"; ${command}`;
const edit = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(path, fc.nat(999)).map(([file, n]) => put(file, `echo text${n} >> ${file}`)) },
  path.map((file) => `rm -f ${file}`),
  fc.tuple(path, path).map(([from, to]) => put(to, `mv ${from} ${to}`)),
  fc.constant("rm -rf src/deep"),
  path.map((file) => `chmod +x ${file}`),
  fc.constant("ln -sf ../docs/c.txt src/b.txt"),
  path.map((file) => `echo ${file} >> parts.list`),
);

test("whatever a pass edits, the judge sees the files that a fresh clone has after its setup", async () => {
  const script = fc.array(edit, { minLength: 1, maxLength: 2 }).map((edits) => edits.join("\n"));
  const stories = fc.sample(fc.array(script, { minLength: PASSES, maxLength: PASSES }), { seed: SEED, numRuns: 6 });
  const loops = Object.entries(BUILDS).map(([name, setup], index) => ({
    name,
    setup,
    // The last line makes each pass a change, and the approval keeps each project to itself.
    agent: byPass(...stories[index].map((edits, pass) => `${edits}\necho ${pass} >> journal`)),
    checks: [{ score: OBSERVE, atLeast: 0 }, { approve: true }],
  }));
  const files = {
    "src/a.txt": "a\n",
    "src/b.txt": "b\n",
    "src/deep/d.txt": "d\n",
    "src/keep": "",
    "docs/c.txt": "c\n",
    "docs/keep": "",
  };
  await using yard = await startYard({
    files: { ...files, "parts.list": "src/a.txt\n", journal: "" },
    manifest: { defaults: { prompt: "Edit.", minPasses: PASSES, limits: { stuckAfter: PASSES + 1 } }, loops },
  });

  yard.startRun();
  const run = await yard.until(({ loops }) => loops.every((loop) => loop.awaitingApproval || loop.reason));

  let reused = 0;
  for (const { name, setup } of loops) {
    const { passes, branch } = loopOf(run, name);
    expect(passes.map(({ outcome }) => outcome)).toEqual(Array(PASSES).fill("accepted"));
    for (const { number, commit, checks } of passes) {
      const clone = new TestRepo(join(yard.root, `${name}-${number}`));
      const source = join(yard.home, "runs", run.id, "yard.git");
      yard.repo.git("clone", "-q", "--no-checkout", "--branch", branch, source, clone.dir);
      const fresh = execFileSync("sh", ["-c", `umask 022; git checkout -q ${commit}; (${setup}); ${OBSERVE}`], {
        cwd: clone.dir,
        encoding: "utf8",
        stdio: "pipe",
      });
      const story = stories[loops.findIndex((loop) => loop.name === name)].slice(0, number).join("\n--\n");
      expect.soft(checks[0].score, `${name}, after:\n${story}`).toBe(Number(fresh));
      if (!yard.log(name, number).includes("Running setup")) reused += 1;
    }
  }
  // Otherwise this would only show that setup ran every time.
  expect(reused).toBeGreaterThan(PASSES);
});
