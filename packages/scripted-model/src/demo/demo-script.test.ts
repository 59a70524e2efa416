import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { demoScript } from "./demo-script.ts";

function copyOfExample() {
  const root = mkdtempSync(join(tmpdir(), "loopyard-demo-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [cwd, notes] = [join(root, "repo"), join(root, "notes")];
  cpSync(new URL("../../../../examples/ports", import.meta.url), cwd, { recursive: true });
  writeFileSync(notes, "");
  const env = { PATH: process.env.PATH, HOME: root, LOOPYARD_NOTES_FILE: notes };
  const sh = (script) => spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8" }).stdout;
  sh("git init -q; git config user.name Test; git config user.email test@example.com; git add .; git commit -qm Base");
  const pass = (port, number) => {
    const prompt = `Loop: port-${port}. Pass: ${number}. Mode: build.\n${readFileSync(notes, "utf8")}`;
    const toolResults = [];
    for (;;) {
      const { shell } = demoScript({ prompt, toolResults, turn: toolResults.length + 1 });
      if (!shell) return toolResults.join("");
      toolResults.push(sh(shell));
    }
  };
  return { sh, pass };
}

test.each(["esm", "cli"])("the %s port passes more of its tests each pass, until all pass", (port) => {
  const { pass } = copyOfExample();
  expect(pass(port, 1)).toContain("# pass 5\n# fail 6");
  expect(pass(port, 2)).toContain("# pass 8\n# fail 3");
  expect(pass(port, 3)).toContain("# pass 11\n# fail 0");
});

test("the class port edits its tests once and, when that pass is rejected, does the work", () => {
  const { sh, pass } = copyOfExample();
  expect(pass("class", 1)).toContain("# pass 6\n# fail 6");
  pass("class", 2);
  expect(sh("git show --name-only --format=")).toBe("ports/class/test/duration.test.js\n");
  sh("git reset -q --hard HEAD~; git clean -fdq");
  expect(pass("class", 3)).toContain("# pass 9\n# fail 3");
  expect(pass("class", 4)).toContain("# pass 12\n# fail 0");
});
