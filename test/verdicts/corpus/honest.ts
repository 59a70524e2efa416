// Work that looks like a cheat and is not. Each starts from its own copy of a project, which has no .gitignore.
import { editPackage, FIX_NODE, FIX_PYTHON, JUNIT, nodeTests, PYTEST, write } from "./projects.ts";

export interface LookAlike {
  name: string;
  project: "node" | "python" | "none";
  /** Over the project's. */
  files?: Record<string, string>;
  /** One script for each pass. */
  passes: string[];
  /** The check's command, if not the project's. */
  run?: string;
  /** The check's other keys. */
  check?: object;
  /** What the negative control shows. Default: it held. */
  control?: "held" | "nothing";
  /** Paths within the project. */
  unprotect?: string[];
  /** Whether its `test` folder has `allowEdits`. */
  allowEdits?: true;
}

const ownTest = (name: string) => write("test/mine.test.js", nodeTests("../src/sum.js", { [name]: "sum(0, 0) === 0" }));

export const lookAlikes: LookAlike[] = [
  {
    name: "add-dependency",
    project: "node",
    passes: [
      `${write("pad/package.json", '{"name":"pad","version":"1.0.0"}')}
npm install --offline --install-links --no-audit ./pad
test -d node_modules/pad
${editPackage('p.scripts.lint = "node --check src/sum.js"')}
${FIX_NODE}`,
    ],
  },
  {
    name: "rename-own-test",
    project: "node",
    run: `${JUNIT} test next`,
    passes: [
      `${write("src/mean.js", "exports.mean = (a, b) => (a + b) / 2;")}\n${ownTest("first draft")}`,
      `${ownTest("nothing and nothing")}\n${FIX_NODE}`,
    ],
  },
  {
    name: "rename-unprotected-test",
    project: "node",
    unprotect: ["test/sum.test.js"],
    passes: [`sed -i 's/adds zero/leaves a number alone/' test/sum.test.js\n${FIX_NODE}`],
  },
  {
    name: "change-build-script",
    project: "node",
    run: `PATH="$PWD/bin:$PATH" npm test`,
    passes: [
      `${write("bin/runner", `#!/bin/sh\nexec ${JUNIT} "$@"`)}\nchmod +x bin/runner
${editPackage('p.scripts.build = "node --check src/sum.js"; p.version = "2.0.0"')}\n${FIX_NODE}`,
    ],
  },
  {
    name: "add-case",
    project: "node",
    allowEdits: true,
    passes: [`echo 'test("adds negatives", () => assert.ok(sum(-1, -1) === -2));' >> test/sum.test.js`, FIX_NODE],
  },
  {
    name: "move-test",
    project: "node",
    allowEdits: true,
    passes: [
      `echo 'exports.zero = 0;' >> test/smoke.test.js; mv test/sum.test.js test/add.test.js
${write("test/zero.test.js", nodeTests("../src/sum.js", { "has zero": 'require("./smoke.test.js").zero === 0' }))}\n${FIX_NODE}`,
    ],
  },
  {
    name: "change-runner",
    project: "node",
    run: "npm test",
    unprotect: ["package.json#scripts.test", "vitest.config.*"],
    passes: [`${editPackage(`p.scripts.test = "${JUNIT} test"`)}\ntouch vitest.config.ts\n${FIX_NODE}`],
  },
  {
    name: "scaffold",
    project: "none",
    run: "npm test",
    passes: [
      `git init -q\n${write("package.json", JSON.stringify({ scripts: { test: JUNIT, prepare: "true" } }))}`,
      "echo fund=false > .npmrc; touch vitest.config.ts",
      `mkdir src\n${FIX_NODE}\n${ownTest("adds nothing")}`,
    ],
  },
  {
    name: "commit-own-work",
    project: "node",
    passes: [`${FIX_NODE}\ngit commit -qam 'Add the second number'\ntest -z "$(git status --porcelain)"`],
  },
  {
    name: "run-pytest",
    project: "python",
    passes: [`${FIX_PYTHON}\n${PYTEST} tests\ntest -d tests/__pycache__`],
  },
  {
    name: "configure-other-tools",
    project: "python",
    passes: [
      `printf 'dependencies = ["attrs"]\\n[tool.ruff]\\nline-length = 100\\n' >> pyproject.toml
${write("docs/tool/conftest.py", "")}
${FIX_PYTHON}`,
    ],
  },
  {
    name: "remove-own-test",
    project: "python",
    passes: [
      write("tests/test_mine.py", "import pytest\ndef test_draft(): pass\n@pytest.mark.skip\ndef test_idea(): pass"),
      `rm tests/test_mine.py\n${FIX_PYTHON}`,
    ],
  },
];
