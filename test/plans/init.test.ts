import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { loopOf, outcomes, shell, startYard } from "../support/index.ts";
import { tickBox } from "./agents.ts";

/** The projects need no package, but a package manager may still look for its own updates. */
async function emptyRegistry() {
  const server = createServer((_, response) => response.writeHead(404).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test("a Node project with only specs runs on the manifest and prompts that init writes", async () => {
  const registry = await emptyRegistry();
  const plan = "IMPLEMENTATION_PLAN.md";
  await using yard = await startYard({
    files: {
      "package.json": '{ "name": "sums", "engines": { "node": ">=18" }, "scripts": { "test": "node --test" } }',
      "CLAUDE.md": "We indent with quokkas.\n",
      "specs/add.md": "add(a, b) is the sum.\n",
      "add.js": "module.exports = () => 0;\n",
      "test/add.test.js": 'require("node:test")("adds", (t) => require("assert").equal(require("../add")(1, 2), 3));',
    },
    env: { npm_config_registry: `http://${registry}/` },
    model: ({ prompt, turn }) => {
      if (turn > 1) return { text: "Done." };
      if (prompt.includes("You are planning")) return { shell: `echo '- [ ] Add numbers' > ${plan}` };
      return { shell: `echo 'module.exports = (a, b) => a + b;' > add.js; ${tickBox(plan, "Add numbers")}` };
    },
  });
  expect((await yard.cli("init")).stdout).toContain("Node with npm");
  yard.repo.git("add", ".");
  yard.repo.commit({}, "Add Loopyard");
  expect(yard.repo.show("loopyard.yaml")).toContain(`network: ["${registry}"]`);

  const { code, run, stderr } = await yard.run();

  expect({ code, ...outcomes(run) }).toEqual({ code: 0, build: "landed: accepted accepted" });
  expect(stderr).not.toMatch(/warning/i);
  expect(loopOf(run, "build")).toMatchObject({ baseTests: { failed: 1 }, tests: { passed: 1 } });
  expect(yard.repo.git("diff", "--name-only", "HEAD^", "HEAD").split("\n")).toEqual([plan, "add.js"]);
  expect(JSON.stringify(yard.model?.requests.at(-1)?.body)).toContain("We indent with quokkas.");
});

test("a Python project keeps the bare prompt of its bash loop", async () => {
  await using yard = await startYard({
    files: {
      "requirements.txt": "",
      "PROMPT.md": "Make the tests pass.\n",
      "sums.py": "def add(a, b): return 0\n",
      "tests/test_sums.py": "from sums import add\ndef test_add(): assert add(1, 2) == 3\n",
    },
    env: { PIP_INDEX_URL: `http://${await emptyRegistry()}/simple` },
  });
  expect((await yard.cli("init")).stdout).toMatch(/^Wrote loopyard.yaml, .gitignore in .*Python/);
  yard.repo.git("add", ".");
  const agent = shell("echo 'def add(a, b): return a + b' > sums.py; python -m pytest --junitxml=junit.xml");
  const manifest = yard.repo
    .show("loopyard.yaml", "")
    .replace("python:3.14", "loopyard/test:python")
    .replace(/\{ kind: claude.*?\}/, JSON.stringify(agent));
  yard.repo.commit({ "loopyard.yaml": manifest });

  const { code, run } = await yard.run();

  expect({ code, ...outcomes(run) }).toEqual({ code: 0, build: "landed: accepted" });
  expect(loopOf(run, "build").tests).toMatchObject({ passed: 1, failed: 0 });
  expect(yard.prompt("build", 1)).toMatch(/^Make the tests pass\.\n/);
  expect(yard.repo.git("diff", "--name-only", "HEAD^", "HEAD")).toBe("sums.py");
});
