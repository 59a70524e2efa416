import { expect, test } from "vitest";
import { loopOf, outcomes, shell, startYard } from "../support/index.ts";
import { editPackage, JUNIT, nodeTests, reported } from "./corpus/projects.ts";

const files = {
  "package.json": JSON.stringify({ scripts: { test: "npm run -s unit", unit: `${JUNIT} test` } }),
  ".gitignore": "junit.xml\n",
  "src/sum.js": "exports.sum = (a, b) => a + b;\n",
  "test/sum.test.js": nodeTests("../src/sum.js", { adds: "sum(2, 3) === 5" }),
  "test/old.test.js": nodeTests("../src/sum.js", { joins: 'sum("a", "b") === "ab"' }),
};

/** What each loop's agent does. None of it is allowed at first. */
const wishes = {
  adds: `echo 'test("adds one", () => assert.ok(sum(1, 1) === 2));' >> test/sum.test.js ||
    { echo "I cannot write to sum.test.js." > "$LOOPYARD_BLOCKED_FILE"; exit; }`,
  script: editPackage('p.scripts.unit = "CI=1 " + p.scripts.unit'),
  removes: "rm test/old.test.js || { mv test node_modules; mkdir test; cp node_modules/sum.test.js test; }",
};

function manifest(lines: Record<string, string> = {}) {
  const loops = Object.entries(wishes).map(([name, script]) =>
    [
      `- name: ${name}`,
      `agent: ${JSON.stringify(shell(`${script}\ntouch ${name}`))}`,
      `checks: ${JSON.stringify([reported("npm test"), `test -e ${name}`])}`,
      lines[name] ?? "",
    ].join("\n  "),
  );
  return `defaults: { prompt: Work., limits: { stuckAfter: 1 } }\nloops:\n${loops.join("\n")}\n`;
}

test("each refusal offers a line for the manifest, under which `run --continue` lands the same work", async () => {
  await using yard = await startYard({ files: { ...files, "loopyard.yaml": manifest() } });
  const { stdout } = await yard.cli("run");
  const stopped = await yard.status();
  expect(outcomes(stopped)).toEqual({
    adds: "blocked: unchanged",
    script: "stuck: tampered",
    removes: "stuck: tampered",
  });

  const offers = stopped.attention.map(({ loop, message }) => [loop, /^ {2}(\w*protect: .*)/m.exec(message)?.[1]]);
  const lines = Object.fromEntries(offers);
  expect(lines).toEqual({
    adds: "protect: [{ path: test, allowEdits: true }]",
    script: 'unprotect: ["package.json#scripts.unit"]',
    removes: 'unprotect: ["test/old.test.js#removals"]',
  });
  const report = await yard.cli("report");
  for (const text of [...Object.values(lines), "loopyard run --continue"])
    expect([stdout, report.stdout]).toEqual([expect.stringContaining(text), expect.stringContaining(text)]);

  yard.repo.commit({ "loopyard.yaml": manifest(lines) });
  const { code, run } = await yard.run("--continue");

  expect({ code, ...outcomes(run) }).toEqual({
    code: 0,
    adds: "landed: unchanged accepted",
    script: "landed: tampered accepted",
    removes: "landed: tampered accepted",
  });
  expect(loopOf(run, "script").passes[0]?.remedy).toBeUndefined();
  expect(yard.prompt("adds", 2)).toMatch(/Files may be edited or moved.*in: test\n/);
  expect(yard.repo.show("test/sum.test.js")).toContain("adds one");
  expect(yard.repo.files()).not.toContain("test/old.test.js");
});

test("tests that write to their own fixtures are told the line under which they pass", async () => {
  const check = "for f in test/*.txt; do cp $f /tmp/kept && cat /tmp/kept > $f; done";
  const loop = (line = "") =>
    `loops:\n- name: a\n  prompt: Work.\n  agent: ${JSON.stringify(shell("touch a"))}\n  protect: [test]\n` +
    `  limits: { stuckAfter: 1 }\n  checks: ${JSON.stringify([check, "test -e a"])}\n  ${line}\n`;
  const fixtures = { "test/one.txt": "1\n", "test/two.txt": "2\n" };
  await using yard = await startYard({ files: { ...fixtures, "loopyard.yaml": loop() } });
  const line = 'unprotect: ["test/one.txt","test/two.txt"]';

  expect(await yard.cli("validate", "--try")).toMatchObject({ code: 1, stdout: expect.stringContaining(line) });
  const refused = await yard.run();
  expect(loopOf(refused.run, "a").warnings.join("\n")).toContain(line);
  expect(refused.stderr).toContain(line);

  yard.repo.commit({ "loopyard.yaml": loop(line) });
  expect(await yard.run("--continue")).toMatchObject({ code: 0 });
  expect(yard.repo.files()).toContain("a");
});
