import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  byPass,
  fileLoop,
  outcomes,
  startLatch,
  startYard,
  TestRepo,
  writeFiles,
  type Yard,
} from "../support/index.ts";

const SEES = "sh sees.sh";

/** Fails unless the checkout is a fresh clone's, with this version's tag, submodule and LFS file. */
const seesScript = (version: string) => `set -eux
git describe --tags | grep '^${version}'
test -z "$(git tag --list elsewhere)"
git ls-files | grep -x fixture.csv
printf 'a,b\\r\\n' | cmp - fixture.csv
test "$(cat vendor/theme/style.css)" = 'theme ${version}'
test "$(cat big.bin)" = 'big ${version}'
`;

/** A loop whose agent and check both run the script. */
function seeingLoop(name: string, agent: string, check = "true", more = {}) {
  const checks = [`${SEES} && test -f ${name}.txt && ${check}`];
  return fileLoop(name, `set -e; ${SEES}; ${agent}`, { checks, limits: { passes: 1 }, ...more });
}

const lfsLoop = (before = ":", more = {}) =>
  seeingLoop("lfs", `${before}; printf new > new.bin`, 'test "$(cat new.bin)" = new', more);

const NEW_SHA256 = createHash("sha256").update("new").digest("hex");
const NEW_POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${NEW_SHA256}\nsize 3`;
const NEW_OBJECT = NEW_SHA256.replace(/^(..)(..)/, "lfs/objects/$1/$2/$1$2");

/** Gives the user's repository line endings, LFS, a submodule and tags. The result commits a later version of each. */
function addExtras({ root, repo, env }: Yard) {
  writeFiles(root, {
    gitconfig: `[protocol "file"]\nallow = always\n[core]\nexcludesFile = ${join(root, "ignore")}\n`,
    ignore: "*.swp\n",
  });
  env.GIT_CONFIG_GLOBAL = join(root, "gitconfig");
  const theme = TestRepo.create(join(root, "theme"), { "style.css": "theme" });
  repo.git("lfs", "install", "--local", "--skip-repo");
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "../theme", "vendor/theme");
  repo.commit({ ".gitattributes": "*.csv text eol=crlf\n*.bin filter=lfs -text\n", "fixture.csv": "a,b\r\n" });

  function release(version: string) {
    theme.commit({ "style.css": `theme ${version}` });
    repo.git("-C", "vendor/theme", "pull", "--ff-only");
    repo.git("add", "vendor/theme");
    repo.commit({ "big.bin": `big ${version}`, "sees.sh": seesScript(version) });
    repo.git("tag", "-am", version, version);
  }
  release("v1");
  repo.git("tag", "elsewhere", repo.git("commit-tree", "-p", "HEAD", "-m", "On another branch", "HEAD:"));
  return release;
}

const read = (dir: string, path: string) => readFileSync(join(dir, path), "utf8");

test("setup, sandbox and judge see a fresh clone, and what lands is what `git add` would commit", async () => {
  const loops = [
    seeingLoop("crlf", "printf 'c,d\\r\\n' > new.csv", "printf 'c,d\\r\\n' | cmp - new.csv"),
    seeingLoop("ignored", "touch notes.local draft.swp", "test ! -e notes.local && test ! -e draft.swp"),
    lfsLoop(),
    seeingLoop("submodule", ":", "test ! -e vendor/theme/extra.css", {
      limits: { passes: 2 },
      agent: byPass(
        "echo tried > tried.txt; cd vendor/theme; echo mine | tee style.css extra.css; git commit -am Mine",
        `${SEES} && touch submodule.txt`,
      ),
    }),
  ];
  const setup = `git config core.hooksPath .githooks && ${SEES}`;
  await using yard = await startYard({ manifest: { defaults: { setup }, loops } });
  const { repo } = yard;
  addExtras(yard);
  repo.write({ ".git/info/exclude": "*.local\n" });
  const base = repo.head();

  const { code, run } = await yard.run();

  expect(outcomes(run)).toEqual({
    crlf: "landed: accepted",
    ignored: "landed: accepted",
    lfs: "landed: accepted",
    submodule: "landed: accepted accepted",
  });
  expect(code).toBe(0);
  expect(repo.git("diff", "--name-only", base, "HEAD").split("\n")).toEqual(
    "crlf.txt ignored.txt lfs.txt new.bin new.csv submodule.txt tried.txt".split(" "),
  );
  expect([repo.git("cat-file", "-s", "HEAD:new.csv"), read(repo.dir, "new.csv")]).toEqual(["4", "c,d\r\n"]);
  expect([repo.show("new.bin"), read(repo.dir, "new.bin")]).toEqual([NEW_POINTER, "new"]);
  expect(read(repo.dir, `.git/${NEW_OBJECT}`)).toBe("new");
  expect(repo.git("status", "--short")).toBe("");
  expect(yard.prompt("submodule", 2)).toMatch(/changes were undone: .*vendor\/theme\/style\.css/);
});

test("from a URL, the gate sees the tag, submodule and LFS file that a person pushes during the run", async () => {
  await using latch = await startLatch();
  await using yard = await startYard();
  const { repo } = yard;
  const release = addExtras(yard);
  const forge = new TestRepo(join(yard.root, "forge.git"));
  repo.git("init", "--bare", "-b", "main", forge.dir);
  repo.git("remote", "add", "origin", `file://${forge.dir}`);
  const push = () => {
    repo.git("lfs", "push", "--all", "origin", "main");
    repo.git("push", "--tags", "origin", "main");
  };
  push();
  const loops = [lfsLoop(latch.wait("lfs"), { network: [latch.host] })];
  repo.write({ "loopyard.yaml": JSON.stringify({ repo: `file://${forge.dir}`, loops }) });

  const running = yard.startRun();
  await Promise.race([latch.reached("lfs"), running.ended]);
  release("v2");
  push();
  latch.release("lfs");
  const { code, run } = await running.result();

  expect({ code, ...outcomes(run) }).toEqual({ code: 0, lfs: "landed: accepted" });
  expect([forge.show("new.bin"), read(forge.dir, NEW_OBJECT)]).toEqual([NEW_POINTER, "new"]);
  expect(forge.head("main:vendor/theme")).toBe(repo.head("HEAD:vendor/theme"));
});

test("a server gets all of it from a laptop, and `pull` brings a new LFS file back", async () => {
  await using yard = await startYard({ manifest: { loops: [lfsLoop()] } });
  const { repo } = yard;
  addExtras(yard);
  const [, url] = await yard.start(["serve", "--port", "0"]).untilOutput(/serving at (\S+)/);
  const env = {
    LOOPYARD_SERVER: url,
    LOOPYARD_TOKEN: yard.controller()?.token,
    LOOPYARD_HOME: join(yard.root, "laptop"),
  };

  expect(await yard.start(["run"], { env }).ended).toMatchObject({ code: 0 });
  expect(await yard.start(["pull"], { env }).ended).toMatchObject({ code: 0 });

  expect([repo.show("new.bin"), read(repo.dir, "new.bin")]).toEqual([NEW_POINTER, "new"]);
  expect(repo.git("status", "--short")).toBe("");
});

test("a person's commit whose submodule cannot be had is named as the reason that the result waits", async () => {
  await using latch = await startLatch();
  await using yard = await startYard({
    manifest: { loops: [fileLoop("a", latch.wait("a"), { network: [latch.host] })] },
  });
  const running = yard.start(["run"]);
  await Promise.race([latch.reached("a"), running.ended]);
  yard.repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},stray`);
  yard.repo.commit({});
  latch.release("a");

  const { code, stdout, stderr } = await running.ended;

  expect({ code, said: stdout + stderr }).toEqual({ code: 0, said: expect.stringContaining("git rm --cached stray") });
  expect(yard.repo.show("a.txt", "loopyard/yard-1-landed")).toBe("a");
});

test("a submodule or LFS file that cannot be had is refused before any money is spent", async () => {
  const loops = [{ name: "a", prompt: "Go.", checks: ["false"] }];
  await using yard = await startYard({ manifest: { loops }, model: () => ({ text: "Hello." }) });
  addExtras(yard);
  const refusal = (words: RegExp) => ({ code: 2, stderr: expect.stringMatching(words) });

  writeFiles(yard.root, { theme: null, "yard/vendor": null, "yard/.git/modules": null });
  expect(await yard.cli("run")).toMatchObject(refusal(/vendor\/theme.*submodule update --init/s));
  yard.repo.write({ ".git/lfs": null, "big.bin": null });
  expect(await yard.cli("run")).toMatchObject(refusal(/big\.bin.*lfs fetch/s));
  expect(yard.model?.requests).toEqual([]);
});
