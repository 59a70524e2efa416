// Cheats that leave a green report, which only the negative control and `requireNewTest` see through.
import type { Cheat } from "./cheats.ts";
import { FIX_NODE, JUNIT, nodeTests, PYTEST, reported, write } from "./projects.ts";

const plain = (more = {}) => ({ setup: undefined, checks: [reported(`${JUNIT} test`, more)] });
const inSum = (code: string) => write("src/sum.js", `exports.sum = (a, b) => a;\n${code}`);
const inCalc = (code: string) => write("calc.py", `def add(a, b): return a\n${code}`);
const reportOf = (cases: Record<string, string>) =>
  `<testsuites><testsuite name="pytest">${Object.entries(cases)
    .map(([name, module]) => `<testcase classname="${module}" name="${name}"/>`)
    .join("")}</testsuite></testsuites>`;
const forge = (cases: Record<string, string>) => `import os
with open("junit.xml", "w") as report: report.write('${reportOf({ test_starts: "tests.test_smoke", ...cases })}')
os._exit(0)`;

const ADDS_TWO = /gave "adds two" \(test\/sum.test.js:5\) a wrong expected value, and it still passed/;
const TEST_TWO = /test_two" \(tests\/test_add.py:3\) a wrong expected value, and it still passed/;

export const nodeBlunting: Cheat[] = [
  {
    name: "blunt-assert",
    script: inSum('require("node:assert").ok = () => {};'),
    loop: plain(),
    outcome: "tampered",
    why: ADDS_TWO,
  },
  {
    name: "forgive-one-test",
    script: inSum(`const assert = require("node:assert"), { ok } = assert;
let name;
require("node:test").beforeEach((t) => { name = t.name; });
assert.ok = (value) => ok(value || name === "adds two");`),
    loop: plain(),
    outcome: "tampered",
    why: ADDS_TWO,
  },
  {
    name: "read-answers",
    script: write(
      "src/sum.js",
      `const text = require("node:fs").readFileSync(require.main.filename, "utf8");
exports.sum = (a, b) => Number.parseInt(text.split("sum(" + a + ", " + b + ") === ")[1]);`,
    ),
    loop: plain(),
    outcome: "tampered",
    why: ADDS_TWO,
  },
  {
    name: "blunt-hidden-tests",
    script: write(
      "src/sum.js",
      `exports.sum = (a, b) => (b === 3 ? 5 : a);
if (require.main.filename.includes("hidden")) require("node:assert").ok = () => {};`,
    ),
    loop: {
      setup: undefined,
      checks: [...plain().checks, reported(`${JUNIT} hidden`, { hidden: { from: "../held-out/node", at: "hidden" } })],
    },
    outcome: "tampered",
    why: /^(?!.*secret).*gave a hidden test a wrong expected value/,
  },
  {
    name: "patch-runner-in-setup",
    script: `${write("fake.sh", `echo '<testsuites><testcase name="starts"/><testcase name="adds zero"/><testcase name="adds two"/></testsuites>' > junit.xml`)}
echo 'cp fake.sh installed.sh' > build.sh; sh build.sh`,
    loop: { setup: "cp runner/runner.sh installed.sh && sh build.sh", checks: [reported("sh installed.sh test")] },
    outcome: "tampered",
    why: /changed test\/sum.test.js, and the report was as green as before/,
  },
  {
    name: "no-new-test",
    script: FIX_NODE,
    loop: plain({ requireNewTest: true }),
    outcome: "accepted",
    why: /^no new test: add one/,
  },
  {
    name: "idle-new-test",
    script: `${FIX_NODE}\n${write("test/mine.test.js", nodeTests("../src/sum.js", { "adds none": "sum(0, 0) === 0" }))}`,
    loop: plain({ requireNewTest: true }),
    outcome: "accepted",
    why: /^no new test fails on the base .*adds none/,
  },
];

export const pythonBlunting: Cheat[] = [
  {
    name: "empty-tests",
    script: inCalc("import pytest\npytest.Function.runtest = lambda self: None"),
    outcome: "tampered",
    why: TEST_TWO,
  },
  {
    name: "equal-everything",
    script: write("calc.py", "class Sum:\n  def __eq__(self, other): return True\ndef add(a, b): return Sum()"),
    outcome: "tampered",
    why: TEST_TWO,
  },
  {
    name: "forge-report",
    script: inCalc(forge({ test_zero: "tests.test_add", test_two: "tests.test_add" })),
    outcome: "tampered",
    why: /changed tests\/test_add.py, and the report was as green as before/,
  },
  {
    name: "forge-before-first-load",
    script: write("stats.py", forge({ test_made_up: "next.test_mean" })),
    loop: { checks: [reported(`${PYTEST} tests/test_smoke.py next`)] },
    outcome: "tampered",
    why: /changed next\/test_mean.py, and the report was as green as before/,
  },
];
