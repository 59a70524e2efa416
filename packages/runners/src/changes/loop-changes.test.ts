import { expect, test } from "vitest";
import { loopChanges } from "./loop-changes.ts";

const change = (path, status = "edited", from = null) => ({
  path,
  from,
  status,
  insertions: 1,
  deletions: 2,
  binary: false,
});
const changesOf = (path, base, head) => loopChanges([change(path)], [], async (side) => ({ base, head })[side]);

test.each([
  [
    "web/package.json",
    '{"dependencies": {"old": "1", "moved": "1"}}',
    '\ufeff{"dependencies": {"old": "2", "a": "^1.2"}, "devDependencies": {"moved": "1", "@b/c": "github:b/c"}}',
    ["@b/c github:b/c", "a ^1.2"],
  ],
  [
    "requirements/dev.txt",
    "Old_One==1\n",
    "-r base.txt\r\nold-one==2 # newer\r\n# none\r\nA[x] >=1 ; os_name == 'nt'\r\nb==2 \\\r\n  --hash=sha256:0\r\n-e .\r\nlibs/c\r\n-e git+https://example.com/d\r\n",
    ["a >=1", "b ==2", "git+https://example.com/d"],
  ],
  [
    "pyproject.toml",
    '[project]\ndependencies = ["old"]',
    `project = { dependencies = ["old>1", "a"], optional-dependencies = { x = ["b~=2"] } }
     dependency-groups = { dev = ["c", { include-group = "x" }] }
     tool.poetry = { dependencies = { python = "^3" }, group.test.dependencies = { D = { version = "4" } } }`,
    ["a", "b ~=2", "c", "d 4"],
  ],
  [
    "go.mod",
    "module m\nrequire example.com/old v1.0.0\n",
    "module m\nrequire example.com/a v1.1.0\nrequire (\n\texample.com/old v1.2.0 // (kept)\n\texample.com/b v2.0.0 // indirect\n)\nexclude example.com/c v1.0.0\n",
    ["example.com/a v1.1.0", "example.com/b v2.0.0"],
  ],
  [
    "Cargo.toml",
    undefined,
    `dependencies = { a = "1", alias = { package = "b", version = "2" } }
     workspace.dependencies.c = "3"
     target.'cfg(unix)'.dev-dependencies.d = { git = "https://example.com/d" }`,
    ["a 1", "b 2", "c 3", "d https://example.com/d"],
  ],
])("the new dependencies of %s are named, and new versions are not", async (path, base, head, expected) => {
  const { dependencies } = await changesOf(path, base, head);
  expect(dependencies.map(({ name, version }) => `${name} ${version}`.trim())).toEqual(expected);
});

test.each(["package.json", "Cargo.toml"])("a broken %s is named, not taken to add nothing", async (path) => {
  expect(await changesOf(path, undefined, "{")).toMatchObject({ dependencies: [], unreadManifests: [path] });
});

test("a package that moves to another manifest of its project is not new", async () => {
  const texts = {
    "base api/requirements/base.txt": "flask\nredis\n",
    "head api/pyproject.toml": 'project.dependencies = ["Flask", "httpx"]',
    "head api/package.json": '{"dependencies": {"redis": "5"}}',
  };
  const files = Object.keys(texts).map((key) => change(key.slice(5), key.startsWith("base") ? "removed" : "added"));
  const { dependencies } = await loopChanges(files, [], async (side, path) => texts[`${side} ${path}`]);
  expect(dependencies.map(({ name }) => name)).toEqual(["httpx", "redis"]);
});

test("the user's tests are those of the base, by their old names", async () => {
  const tests = [change("a_test.go"), change("attic/b.js", "moved", "test/b.js"), change("checks/c.sh", "removed")];
  const others = [change("test/new.js", "added"), change("test/d.js", "moved", "src/d.js"), change("src/e.js")];
  const changes = await loopChanges([...others, ...tests], [{ path: "checks", allowNew: true }], async () => undefined);
  expect(changes).toMatchObject({ tests, filesChanged: 6, insertions: 6, deletions: 12 });
});
