import { expect, test } from "vitest";
import { byPass, loopOf, startLatch, startYard } from "../support/index.ts";

test("the report says what a loop changed, and leaves out what it merged from the branch", async () => {
  await using latch = await startLatch();
  const work = `echo ours > shared.txt; echo 'one more' >> test/edited.js; git mv test/moved.js 'old one.js'; rm test/gone.js
    touch test/new.js; printf '\\0' > logo.png; echo '{"dependencies": {"left-pad": "^1.3.0"}}' > package.json`;
  const agent = byPass(`${work}; ${latch.wait("first")}`, "echo both > shared.txt");
  const loop = { name: "a", prompt: "Work.", agent, protect: [], network: [latch.host], checks: ["test -f logo.png"] };
  const files = {
    "shared.txt": "base\n",
    "package.json": "{}\n",
    ...Object.fromEntries(["edited", "moved", "gone", "theirs"].map((name) => [`test/${name}.js`, `// ${name}\n`])),
  };
  await using yard = await startYard({ manifest: { loops: [loop] }, files });
  const running = yard.startRun();
  await latch.reached("first");
  yard.repo.commit({ "shared.txt": "theirs\n", "test/theirs.js": "// changed\n", "requirements.txt": "flask\n" });
  latch.release("first");
  const { run } = await running.result();
  expect(loopOf(run, "a").passes.map(({ mode }) => mode)).toEqual(["build", "resolve"]);

  expect(JSON.parse((await yard.cli("report", "--json")).stdout).loops[0].changes).toMatchObject({
    filesChanged: 7,
    insertions: 3,
    deletions: 3,
    tests: [
      { path: "old one.js", from: "test/moved.js", status: "moved" },
      { path: "test/edited.js", status: "edited", insertions: 1, deletions: 0 },
      { path: "test/gone.js", status: "removed", insertions: 0, deletions: 1 },
    ],
    dependencies: [{ file: "package.json", name: "left-pad", version: "^1.3.0" }],
  });
  const { stdout } = await yard.cli("report");
  for (const line of [
    "- a: It changed 3 of your test files: test/moved.js (moved), test/edited.js (edited), test/gone.js (removed).",
    "7 files changed, +3 -3.",
    "- logo.png: added, binary",
    "- test/moved.js: moved to old one.js",
    "- left-pad ^1.3.0, in package.json",
  ])
    expect(stdout.split("\n")).toContain(line);
  expect(stdout).not.toMatch(/theirs\.js|flask/);
});
