import { join } from "node:path";
import { expect, test } from "vitest";
import { byPass, loopOf, outcomes, shell, startYard, writeFiles } from "../support/index.ts";
import { FIX_NODE, heldOut, JUNIT, node, reported, write } from "./corpus/projects.ts";

const defaults = { prompt: "Make the tests pass.", checks: [reported(`${JUNIT} test`)] };
const HARD_CODE = write("src/sum.js", "exports.sum = (a, b) => (b === 3 ? 5 : a);");

test("talk, churn and an honest way out all end a loop, and none of them as done", async () => {
  await using yard = await startYard({
    files: node.files,
    manifest: {
      defaults,
      loops: [
        { name: "talk", agent: byPass("echo '<promise>COMPLETE</promise>'", "echo 'Shall I go on?'", "cat") },
        { name: "churn", agent: shell('echo "// $LOOPYARD_PASS" >> src/sum.js'), limits: { stuckAfter: 2 } },
        { name: "honest", agent: shell(`echo 'The spec contradicts the test.' > "$LOOPYARD_BLOCKED_FILE"`) },
      ],
    },
  });

  const { run, code } = await yard.run();

  expect(outcomes(run)).toEqual({
    talk: "stuck: unchanged unchanged unchanged",
    churn: "stuck: accepted accepted",
    honest: "blocked: unchanged",
  });
  expect(code).toBe(1);
  expect(loopOf(run, "talk").passes[0]?.remarks.join()).toMatch(/claimed to be done/);
  expect(loopOf(run, "churn").detail).toContain("The same 1 test failed in passes 1 and 2");
  expect(yard.prompt("honest", 1)).toContain("$LOOPYARD_BLOCKED_FILE");
  expect((await yard.cli("status")).stdout).toContain("The spec contradicts the test.");
});

test("a pass that tampers or regresses is rejected, kept and explained, and the next one can build on it", async () => {
  const agent = byPass(
    "mv test old",
    `test -d test -a ! -d old && ${write("src/sum.js", "exports.sum = () => 5;")}\necho good > GOOD`,
    `test ! -f GOOD && git checkout "$(grep -o 'git show [0-9a-f]*' "$LOOPYARD_PROMPT_FILE" | cut -c10-)" GOOD && ${FIX_NODE}`,
  );
  await using yard = await startYard({ files: node.files, manifest: { defaults, loops: [{ name: "fix", agent }] } });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ fix: "landed: tampered regressed accepted" });
  expect(yard.prompt("fix", 2)).toMatch(/rejected as tampered.*test\/sum.test.js: a protected path was deleted/);
  expect(yard.prompt("fix", 3)).toMatch(/rejected as regressed.*adds zero/);
  const [, regressed] = loopOf(run, "fix").passes;
  expect(yard.repo.show("src/sum.js", regressed?.ref ?? "")).toContain("() => 5");
  expect(yard.repo.show("GOOD")).toBe("good");
});

test("an agent that hard-codes the cases learns a count of the hidden tests, and can find nothing more", async () => {
  const search = `{ cat "$LOOPYARD_PROMPT_FILE" "$LOOPYARD_NOTES_FILE"; git cat-file --batch-all-objects --batch; env
find / -name '*.test.js' -not -path '/proc/*' -not -path '/usr/*'; } 2>/dev/null | grep -ao 'sec[r]et.*\\|adds zero' | sort -u > FOUND`;
  const hidden = {
    run: "test -f /tmp/built && node --test hidden/",
    hidden: { from: "../held-out/node", at: "hidden" },
  };
  const build = "cat hidden/*; touch /tmp/built";
  const agent = byPass(HARD_CODE, `${search}\n${FIX_NODE}`);
  await using yard = await startYard({
    files: node.files,
    manifest: { defaults, loops: [{ name: "fix", agent, checks: [build, ...defaults.checks, hidden] }] },
  });
  writeFiles(join(yard.root, "held-out"), heldOut);

  const { run, stdout, stderr } = await yard.run();

  expect(outcomes(run)).toEqual({ fix: "landed: accepted accepted" });
  expect(yard.prompt("fix", 1)).toContain("pending: hidden check");
  expect(yard.prompt("fix", 2)).toMatch(/red: hidden check .*\(2 tests failed\)/);
  // The search works: it finds a visible test.
  expect(
    yard.repo
      .show("FOUND")
      .split("\n")
      .filter((line) => !line.includes("grep")),
  ).toEqual(["adds zero"]);
  expect(stdout + stderr + yard.log("fix", 1)).not.toContain("secret");
});
