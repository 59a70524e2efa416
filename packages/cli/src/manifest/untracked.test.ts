import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { InputError, RunSpec, refuseTrackedFiles } from "@loopyard/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { repository } from "../../test/repository.ts";
import { init } from "../commands/init.ts";
import { validate } from "../commands/validate.ts";
import { loadManifest } from "./load.ts";

const LOOP = "prompt: p, agent: { run: go }, checks: [x]";

async function printed(action: () => Promise<unknown>) {
  const spies = [vi.spyOn(process.stdout, "write").mockReturnValue(true), vi.spyOn(console, "log").mockReturnValue()];
  onTestFinished(() => void vi.restoreAllMocks());
  await action();
  const text = spies.flatMap((spy) => spy.mock.calls.map(([each]) => String(each))).join("\n");
  vi.restoreAllMocks();
  return text;
}

test("each entry is an archive of its full paths, and its content is nowhere else", async () => {
  const root = repository(
    { "config/tracked": "" },
    {
      ".env": "KEY=hush\r\n",
      "../outside/in/run.sh": "hush",
      "../real.env": "linked",
      "ci/a.env": "hush a",
      "ci/b.env": "hush b",
      "ci/loopyard.yaml": `repo: ..
defaults:
  setup: { run: make, timeout: 90s }
  files: [../.env, { from: ../../outside, at: ./config/local/ }, { from: link }]
loops:
  - { name: all, ${LOOP} }
  - { name: "m-$(matrix.k)", matrix: { k: [a, b] }, files: [{ from: "$(matrix.k).env", at: .env }], ${LOOP} }
  - { name: none, files: [], setup: make, ${LOOP} }
merge: { checks: [x] }`,
    },
  );
  symlinkSync("../../real.env", join(root, "ci/link"));
  chmodSync(join(root, "../outside/in/run.sh"), 0o700);
  const file = join(root, "ci/loopyard.yaml");
  const { spec, blobs } = await loadManifest(file, root);
  const tar = async (flags: string, { blob }) =>
    execFileSync("tar", [flags], { input: await buffer(blobs.get(blob).open()), encoding: "utf8" });
  const listing = async (entry) => (await tar("tv", entry)).trim().replace(/ .* /g, " ").split("\n");

  const [all, a, b, none] = RunSpec.parse(spec).loops.map(({ environment }) => environment);
  expect(all.files.map(({ at }) => at)).toEqual([".env", "config/local", "ci/link"]);
  expect(await Promise.all(all.files.map(listing))).toEqual([
    ["-rw-r--r-- .env"],
    ["drwxr-xr-x config/local", "drwxr-xr-x config/local/in", "-rwxr-xr-x config/local/in/run.sh"],
    ["-rw-r--r-- ci/link"],
  ]);
  const contents = [all.files[0], all.files[2], a.files[0], b.files[0]].map((entry) => tar("xO", entry));
  expect(await Promise.all(contents)).toEqual(["KEY=hush\r\n", "linked", "hush a", "hush b"]);
  expect(spec.merge.environment.files).toEqual(all.files);
  expect(all.setup.timeoutMs).toBe(90_000);
  expect(JSON.stringify(none)).not.toMatch(/files|timeoutMs/);

  const [text, json] = [await printed(() => validate(file, {})), await printed(() => validate(file, { json: true }))];
  expect(text).toMatch(/for at most 1m30s\n {2}files +\.env\n +config\/local\n/);
  expect(JSON.parse(json).loops[0].files).toEqual([".env", "config/local", "ci/link"]);
  expect(text + json + JSON.stringify(spec)).not.toMatch(/hush|inputs`/);
});

test("every bad entry is refused at once, by line", async () => {
  const entries = [
    ["gone", /gone does not exist/],
    ['".env*"', /takes no globs/],
    ["dangling", /dangling does not exist/],
    ["src/a.js", /trunk tracks src\/a.js/],
    ["{ from: .env, at: src }", /src is a folder in which trunk tracks src\/a.js/],
    ["{ from: .env, at: src/a.js/x }", /inside src\/a.js, which is a file/],
    ["{ from: .env, at: to-src/x }", /inside to-src, which is a link/],
    ["../outside", /outside the repository, so say where it goes/],
    [".", /the repository itself/],
    [".git/config", /cannot lie in .git/],
    ['{ from: .env, at: "a\\nb" }', /control character/],
    ["linking", /linking\/held is a link/],
    ["pipe", /neither a regular file nor a folder/],
    ["held/t.js", /overlaps the hidden tests/],
    ["{ from: .., at: up }", /overlaps the hidden tests/],
    ["linking/held", /overlaps the hidden tests/],
    ["{ from: .env, at: secret/x }", /overlaps secret, where hidden tests appear/],
    ["{ from: .env, at: plan.md }", /overlaps plan.md, the plan/],
    ["{ from: .env, at: one }", undefined],
    ["{ from: .env, at: one }", /one overlaps one, an earlier entry/],
    ["{ from: .env, at: one/two }", /one\/two overlaps one, an earlier entry/],
    ["{ from: .env, at: one-more }", undefined],
    ["{ from: .env, at: src/a.js.env }", undefined],
  ] as const;
  const root = repository(
    { "src/a.js": "" },
    {
      ".env": "",
      "../outside": "",
      "held/t.js": "",
      "linking/a": "",
      "loopyard.yaml": `loops:
  - name: a
    prompt: p
    plan: plan.md
    checks: [{ run: x, hidden: { from: held, at: secret } }]
    files:
${entries.map(([entry]) => `      - ${entry}`).join("\n")}`,
    },
  );
  const script = `ln -s nowhere dangling; ln -s ../held linking/held; mkfifo pipe; ln -s src to-src
    git add to-src; git -c user.name=t -c user.email=t@example.com commit -qm Link`;
  execFileSync("sh", ["-ec", script], { cwd: root });

  const error = await loadManifest(undefined, root).catch((thrown) => thrown);

  expect(error).toBeInstanceOf(InputError);
  const line = (index: number, { source }: RegExp) =>
    expect.stringMatching(`^loopyard.yaml:${index + 7}: loops\\[0\\].files\\[${index}\\]: .*${source}`);
  expect(error.message.split("\n")).toEqual(entries.flatMap(([, why], index) => (why ? [line(index, why)] : [])));
});

test("with a URL, an entry needs its place, which is held against the branch once that is fetched", async () => {
  const root = repository({ a: "" }, { ".env": "" });
  const load = (files: string) => {
    const manifest = `repo: ${pathToFileURL(root)}\nloops: [{ name: a, files: [${files}], ${LOOP} }]`;
    writeFileSync(join(root, "loopyard.yaml"), manifest);
    return loadManifest(undefined, root);
  };
  await expect(load(".env")).rejects.toThrow("is a URL, so say where it goes");
  const { spec } = await load("{ from: .env, at: theme/.env }");
  const tree = (path: string) => [{ path, mode: "160000", oid: "" }];
  expect(() => refuseTrackedFiles(spec, tree("theme"))).toThrow("inside theme, which is a submodule");
  expect(() => refuseTrackedFiles(spec, tree("themes"))).not.toThrow();
});

const IGNORING = { ".gitignore": ".env*\n*.env\nnode_modules\n", "api/a.js": "" };

test("each loop knows the ignored env files that it runs without, as its manifest would name them", async () => {
  const noise = [".env.example", ".env.production.local", ".envrc", "node_modules/x/.env", "api/.env/bin/python"];
  const root = repository(IGNORING, {
    ...Object.fromEntries([".env", ".env.test", "api/test.env", "new/.env", ...noise].map((path) => [path, ""])),
    "api/loopyard.yaml": `loops:
  - { name: bare, ${LOOP} }
  - { name: some, files: [{ from: ../.env.test, at: .env }, ../new], ${LOOP} }
  - { name: all, files: [../.env, ../.env.test, test.env, ../new/.env], ${LOOP} }`,
  });
  const { spec } = await loadManifest("api/loopyard.yaml", root);
  expect(spec.loops.map((loop) => loop.ignoredEnvFiles)).toEqual([
    ["../.env", "../.env.test", "test.env", "../new/.env"],
    ["test.env"],
    undefined,
  ]);
});

test("init offers the ignored env files, and brings none until the user uncomments its line", async () => {
  const cwd = repository(IGNORING, { ".env": "", "my app/.env.local": "" });
  const line = 'files: [.env, "my app/.env.local"]';
  expect(await printed(() => init({ cwd }))).toContain(`uncomment this line in loopyard.yaml:\n  ${line}\n`);
  expect((await loadManifest(undefined, cwd)).blobs.size).toBe(0);

  const file = join(cwd, "loopyard.yaml");
  writeFileSync(file, readFileSync(file, "utf8").replace(`# ${line}`, line));
  const [loop] = (await loadManifest(undefined, cwd)).spec.loops;
  expect(loop.environment.files.map(({ at }) => at)).toEqual([".env", "my app/.env.local"]);
});
