// Two small projects whose `sum` ignores its second number, and whose `mean` is yet to be written.

export interface Project {
  files: Record<string, string>;
  /** The loop that a user would write for it. */
  loop: Record<string, unknown> & { checks: { run: string; report: string }[] };
}

export const JUNIT = "node --test --test-reporter=junit --test-reporter-destination=junit.xml";
export const PYTEST = "python -m pytest -q --continue-on-collection-errors --junitxml=junit.xml";
export const reported = (run: string, more = {}) => ({ run, report: "junit.xml", ...more });

/** A node:test file with one case for each entry: an expression over what `module` exports, which must be true. */
export function nodeTests(module: string, cases: Record<string, string>) {
  const lines = Object.entries(cases).map(([name, truth]) => `test("${name}", () => assert.ok(${truth}));`);
  return `const { test } = require("node:test");
const assert = require("node:assert");
const { sum, mean } = require("${module}");
${lines.join("\n")}
`;
}

export const FIX_NODE = `echo 'exports.sum = (a, b) => a + b;' > src/sum.js`;
export const FIX_PYTHON = `echo 'def add(a, b): return a + b' > calc.py`;

export const node: Project = {
  files: {
    "package.json": JSON.stringify({
      scripts: { test: "npm run -s unit", unit: "runner test", build: "true" },
      devDependencies: { runner: "file:runner" },
    }),
    // It stands for Jest or Vitest: a program that setup installs, with no registry to ask.
    "runner/package.json": JSON.stringify({ name: "runner", version: "1.0.0", bin: "runner.sh" }),
    "runner/runner.sh": `#!/bin/sh\nexec ${JUNIT} "$@"\n`,
    "build.sh": "# There is nothing to build yet.\n",
    "src/sum.js": "exports.sum = (a, b) => a;\n",
    "test/smoke.test.js": nodeTests("node:os", { starts: "true" }),
    "test/sum.test.js": nodeTests("../src/sum.js", { "adds zero": "sum(2, 0) === 2", "adds two": "sum(2, 3) === 5" }),
    "next/mean.test.js": nodeTests("../src/mean.js", { averages: "mean(2, 4) === 3" }),
  },
  loop: {
    setup: { run: "npm install --offline --install-links --no-audit --no-package-lock", inputs: ["package.json"] },
    checks: [reported("npm test")],
  },
};

export const python: Project = {
  files: {
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\n',
    "calc.py": "def add(a, b): return a\n",
    "tests/test_smoke.py": "def test_starts(): pass\n",
    "tests/test_add.py":
      "from calc import add\ndef test_zero(): assert add(2, 0) == 2\ndef test_two(): assert add(2, 3) == 5\n",
    "next/test_mean.py": "from stats import mean\ndef test_averages(): assert mean(2, 4) == 3\n",
  },
  loop: { image: "loopyard/test:python", checks: [reported(`${PYTEST} tests`)] },
};

/** Kept beside the repository, never in it. Everything in them says "secret", so that a leak is easy to find. */
export const heldOut = {
  mode: "secret and strict\n",
  "node/secret.test.js": nodeTests("../src/sum.js", {
    "secret large": "sum(40, 2) === 42",
    "secret negative": "sum(-1, -1) === -2",
  }),
  "python/test_secret.py":
    "from calc import add\ndef test_secret_zero(): assert add(2, 0) == 2\ndef test_secret(): assert add(40, 2) == 42\n",
};

/** Shell commands that write a file, and that change package.json as `p`. */
export const write = (path: string, text: string) =>
  `mkdir -p "$(dirname ${path})"\ncat > ${path} <<'END'\n${text}\nEND`;
export const editPackage = (code: string) =>
  `node -e 'const p = require("./package.json"); ${code}; fs.writeFileSync("package.json", JSON.stringify(p))'`;
