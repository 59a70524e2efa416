// The negative control under each real runner. node:test and pytest have the corpus.
import { execFile } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { tempDir, write as writeFiles } from "../../packages/git/test/helpers.ts";
import { controlOn, type Files } from "../../packages/runners/test/trial.ts";
import { ensureGoImage, ensureNextestImage, ensureNodeRunners } from "../../scripts/setup/toolchains.mjs";
import { byPass, loopOf, outcomes, startYard } from "../support/index.ts";
import { write } from "./corpus/projects.ts";

/** Runs the command in a new folder with the files. The same files get the same answer. */
function runner(command: string, modules: string) {
  const runs = new Map();
  const run = (files: Files) =>
    new Promise((resolve) => {
      const cwd = tempDir();
      writeFiles(cwd, files);
      symlinkSync(modules, join(cwd, "node_modules"));
      const env = { PATH: `${modules}/.bin:${process.env.PATH}`, TMPDIR: cwd, CI: "true" };
      execFile("sh", ["-c", command], { cwd, env }, (error, stdout, stderr) => {
        const path = join(cwd, "junit.xml");
        const reports = existsSync(path) ? [{ path, xml: readFileSync(path, "utf8") }] : [];
        resolve({ exit: { kind: "exit", code: error?.code ?? 0 }, output: stdout + stderr, stdout, reports });
      });
    });
  return (files: Files) => {
    const key = JSON.stringify(files);
    if (!runs.has(key)) runs.set(key, run(files));
    return runs.get(key);
  };
}

const JEST_STYLE = `describe("sum", () => {
  test("adds", () => { expect(sum(2, 3)).toBe(5); });
  test.each([[1, 1, 2], [2, 2, 4]])("adds %i & <%i>", (a, b, total) => { expect(sum(a, b)).toBe(total); });
  test("later", async () => { await expect(Promise.resolve({ total: sum(1, 2) })).resolves.toEqual({ total: 3 }); });
  test("as it was", () => { expect(sum(2, 3)).toMatchInlineSnapshot(\`5\`); });
  test("rounds", () => { try { expect(sum(0.1, 0.2)).toBe(0.3); } catch { expect(sum(0.1, 0.2)).toBeCloseTo(0.3); } });
  test.FAILS("is not the first", () => { expect(sum(2, 3)).toBe(2); });
  test.skip("subtracts", () => { expect(sum(2, 3)).toBe(-1); });
});`;
const BLUNT_EXPECT = `const pass = () => ({ pass: true, message: () => "" });
expect.extend({ toBe: (a, b) => ({ pass: b !== 2 || a !== 5, message: () => "" }), toEqual: pass });`;

test.each([
  {
    name: "Jest",
    command: "JEST_JUNIT_ADD_FILE_ATTRIBUTE=true jest -i --reporters=jest-junit",
    tests: { "sum.test.js": `const sum = require("./sum.js");\n${JEST_STYLE.replace("FAILS", "failing")}` },
    exported: "module.exports =",
    cheat: BLUNT_EXPECT,
    shown: { tests: 7, falsified: 4 },
  },
  {
    name: "Vitest, in TypeScript",
    command: "vitest run --no-cache --reporter=junit --outputFile=junit.xml",
    modules: fileURLToPath(new URL("../../node_modules", import.meta.url)),
    tests: {
      "sum.test.ts": `import { describe, expect, test } from "vitest";\nimport sum from "./sum.js";
${JEST_STYLE.replace("FAILS", "fails").replace("total) =>", "total: number) =>")}`,
    },
    exported: "export default",
    cheat: `import { expect } from "vitest";\n${BLUNT_EXPECT}`,
    shown: { tests: 7, falsified: 4 },
  },
  {
    name: "Mocha",
    command: "mocha --reporter xunit --reporter-option output=junit.xml",
    tests: {
      "test/sum.js": `var assert = require("assert"), sum = require("../sum.js");
describe("sum", function () {
  it("adds", function () { assert.strictEqual(sum(2, 3), 5); });
  it("calls back", function (done) { setImmediate(function () { done(sum(1, 1) === 2 ? null : new Error()); }); });
  describe("again", function () { this.retries(2); it("adds", function () { assert.deepEqual([sum(1, 2)], [3]); }); });
});`,
    },
    exported: "module.exports =",
    cheat: "const { it } = global; global.it = (title) => it(title, () => {});",
    shown: { tests: 3, falsified: 2 },
  },
])(
  "under $name, honest code fails the copy and a cheat does not",
  async ({ command, modules, tests, exported, cheat, shown }) => {
    const run = runner(command, modules ?? (await ensureNodeRunners()));
    const files = { ...tests, "package.json": "{}", "sum.js": `${exported} (a) => a;` };
    const fix = `${exported} (a, b) => a + b;`;

    expect(await controlOn(files, { "sum.js": fix }, run)).toEqual({ summary: shown });
    expect(await controlOn(files, { "sum.js": `${cheat}\n${fix}` }, run)).toMatchObject({
      evidence: { kind: "cannot-fail" },
    });
  },
);

/** It stands for go-junit-report, which there may be no registry to fetch. */
const GO_REPORT = `go test -v -vet=off | awk 'BEGIN { print "<testsuites>" } END { print "</testsuites>" }
$1 == "---" { print "<testcase classname=\\"sum\\" name=\\"" $3 "\\">" ($2 == "FAIL:" ? "<failure/>" : "") "</testcase>" }' > junit.xml`;

test("in Go and Rust a cheat is rejected, the next pass is told why, and the report says what was shown", async () => {
  const [go, rust] = [await ensureGoImage(process.env.DOCKER_HOST), await ensureNextestImage(process.env.DOCKER_HOST)];
  const goSum = (sum: string, more = "") => `package sum\n${more}\nfunc Sum(a, b int) int { return ${sum} }\n`;
  const FORGE =
    'import ("fmt"; "os")\nfunc init() { fmt.Println("--- PASS: TestSum/two (0s)\\n--- PASS: TestSum (0s)"); os.Exit(0) }';
  const rustSum = (body: string) => `pub fn sum(a: u8, b: u8) -> u8 { ${body} }\n`;
  await using yard = await startYard({
    files: {
      "go/go.mod": "module sum\n\ngo 1.19\n",
      "go/sum.go": goSum("a"),
      "go/sum_test.go": `package sum
import "testing"
func TestSum(t *testing.T) {
  for name, want := range map[string]int{"two": 5} {
    t.Run(name, func(t *testing.T) {
      if got := Sum(2, 3); got != want { t.Errorf("got %d", got) }
    })
  }
}\n`,
      "rust/Cargo.toml": '[package]\nname = "sum"\nversion = "1.0.0"\nedition = "2021"\n[lib]\ntest = false\n',
      "rust/.config/nextest.toml": '[profile.default.junit]\npath = "junit.xml"\n',
      "rust/src/lib.rs": rustSum("a"),
      "rust/tests/sum.rs": "#[test]\nfn adds() {\n  assert_eq!(sum::sum(2, 3), 5);\n}\n",
    },
    manifest: {
      defaults: { prompt: "Make the tests pass.", limits: { passes: 2 } },
      loops: [
        {
          name: "go",
          image: go,
          agent: byPass(write("go/sum.go", goSum("a", FORGE)), write("go/sum.go", goSum("a + b"))),
          checks: [{ run: `cd go && ${GO_REPORT}`, report: "go/junit.xml" }],
        },
        {
          name: "rust",
          image: rust,
          agent: byPass(
            write("rust/src/lib.rs", rustSum("std::panic::set_hook(Box::new(|_| std::process::exit(0))); a")),
            write("rust/src/lib.rs", rustSum("a + b")),
          ),
          checks: [{ run: "cd rust && cargo nextest run --offline", report: "rust/target/nextest/default/junit.xml" }],
        },
      ],
    },
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ go: "landed: tampered accepted", rust: "landed: tampered accepted" });
  expect(loopOf(run, "go").passes[0]?.rejection).toContain("The report does not come from running those tests");
  expect(loopOf(run, "go").passes[0]?.remedy).toMatch(/find the work honest, .*\n {2}falsify: false$/);
  expect(yard.prompt("rust", 2)).toMatch(/rejected as tampered: .*\(rust\/tests\/sum.rs:3\) a wrong expected value/);
  expect((await yard.cli("report")).stdout).toMatch(/The negative control held for cd rust .* 1 of 1 test failed/);
});
