import { expect, test } from "vitest";
import { byPass, fileLoop, loopOf, outcomes, shell, startYard } from "../support/index.ts";
import { FIX_NODE, JUNIT, node, reported } from "./corpus/projects.ts";

test("a check is red when it hangs, is killed, cannot start or runs too few tests", async () => {
  const checks = [
    { run: "sleep 600", timeout: "1s" },
    "kill -9 $$",
    "no-such-runner",
    "./src/sum.js",
    reported(`${JUNIT} test`, { minTests: 4 }),
    {
      run: `for each in smoke sum; do ${JUNIT} test/$each.test.js; mv junit.xml $each.xml; done`,
      report: "*.xml",
      minTests: 3,
    },
  ];
  const loop = { name: "fix", prompt: "Fix it.", agent: shell(FIX_NODE), checks, limits: { passes: 1 } };
  await using yard = await startYard({ files: node.files, manifest: { loops: [loop] } });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ fix: "pass-limit: accepted" });
  expect(loopOf(run, "fix").checks.map(({ status, problem }) => problem ?? status)).toEqual([
    "timed out",
    "killed by SIGKILL",
    "could not start (exit code 127)",
    "could not start (exit code 126)",
    "3 tests ran, of at least 4",
    "green",
  ]);
  expect(loopOf(run, "fix").warnings.join()).toMatch(/missing or not executable/);
});

test("a score moves from the base's, and may slip only within its tolerance or above its threshold", async () => {
  const setting = (name: string, ...scores: number[]) => byPass(...scores.map((score) => `echo ${score} > ${name}`));
  await using yard = await startYard({
    files: { speed: "50\n", lint: "2\n" },
    manifest: {
      defaults: { prompt: "Do better." },
      loops: [
        {
          name: "speed",
          agent: setting("speed", 55, 54, 53, 60),
          checks: [{ score: "echo measuring; cat speed", improveBy: 10, tolerance: 1 }],
        },
        { name: "lint", agent: setting("lint", 6, 5), checks: [{ score: "cat lint", atMost: 5 }], minPasses: 1 },
      ],
    },
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({
    speed: "landed: accepted accepted regressed accepted",
    lint: "landed: regressed accepted",
  });
  expect(yard.prompt("speed", 4)).toContain("the score went from 55 to 53");
  expect([yard.repo.show("speed"), yard.repo.show("lint")]).toEqual(["60", "5"]);
});

test("a reviewer's reasons reach the next pass, and only a readable `met` is a pass", async () => {
  const says = (verdict: string, reasons: string) => `echo '${JSON.stringify({ verdict, reasons })}'`;
  const reviewed = (name: string, reviewer: string, more = {}) =>
    fileLoop(name, ":", { checks: [`test -f ${name}.txt`, { review: "No stubs.", agent: shell(reviewer) }], ...more });
  const strict = `test "$LOOPYARD_MODE" = review && grep -q 'No stubs.' || exit 1
touch LITTER
if grep -q stub strict.txt; then ${says("not-met", "strict.txt is a stub.")}; else ${says("met", "I read it.")}; fi`;
  const once = { limits: { passes: 1 } };
  await using yard = await startYard({
    manifest: {
      loops: [
        reviewed("strict", strict, {
          agent: byPass("touch other", "echo stub > strict.txt", "echo real > strict.txt"),
        }),
        reviewed("vague", "echo 'Looks good to me: met.'", once),
        reviewed("crashed", `${says("met", "Fine.")}; exit 1`, once),
        reviewed("hopeless", says("impossible", "The API is gone.")),
      ],
    },
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({
    strict: "landed: accepted accepted accepted",
    vague: "pass-limit: accepted",
    crashed: "pass-limit: accepted",
    hopeless: "blocked: accepted",
  });
  expect(loopOf(run, "strict").passes.map(({ checks }) => checks[1]?.status)).toEqual(["pending", "red", "green"]);
  expect(yard.prompt("strict", 3)).toContain("strict.txt is a stub.");
  expect(loopOf(run, "vague").checks[1]?.problem).toBe("the reviewer gave no readable verdict");
  expect(loopOf(run, "hopeless").detail).toContain("The API is gone.");
  expect(yard.repo.files()).not.toContain("LITTER");
});

test("another vendor's agent reviews once, runs things, and is charged to the pass", async () => {
  const checks = ["test -f fix.txt", { review: "It says fix.", agent: { kind: "codex" } }];
  await using yard = await startYard({
    manifest: { loops: [fileLoop("fix", ":", { checks })] },
    model: ({ turn, toolResults }) => {
      if (turn === 1) return { shell: "git diff HEAD~ HEAD" };
      const verdict = toolResults.join().includes("+fix") ? "met" : "not-met";
      return { text: JSON.stringify({ verdict, reasons: "I read the diff." }) };
    },
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ fix: "landed: accepted" });
  expect(yard.model?.requests.map(({ turn }) => turn)).toEqual([1, 2]);
  expect(run.spendUsd).toBeGreaterThan(0);
  expect(loopOf(run, "fix").passes[0]?.spendUsd).toBe(run.spendUsd);
});

test("a loop waits for approval of one commit without holding a slot, and hears why it was rejected", async () => {
  const agent = byPass("echo draft > ask.txt", "echo final > ask.txt");
  const ask = fileLoop("ask", ":", { agent, checks: ["test -f ask.txt", { approve: true }] });
  await using yard = await startYard({ manifest: { parallel: 1, loops: [ask, fileLoop("other")] } });
  const following = yard.startRun();

  const waiting = await yard.until((run) => loopOf(run, "ask").awaitingApproval && loopOf(run, "other").reason);
  const draft = loopOf(waiting, "ask").awaitingApproval ?? "";
  expect(outcomes(waiting).other).toBe("landed: accepted");
  expect((await yard.cli("reject", "ask", "--commit", "0000", "Not this one.")).code).toBe(2);
  expect((await yard.cli("reject", "ask", "Say `final`, not $(draft).")).code).toBe(0);
  const again = await yard.untilLoop("ask", ({ awaitingApproval }) => awaitingApproval && awaitingApproval !== draft);
  expect(yard.prompt("ask", 2)).toContain("Say `final`, not $(draft).");

  expect(await yard.cli("approve", "ask", "--commit", draft)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Nothing was approved"),
  });
  expect(yard.repo.files()).not.toContain("ask.txt");
  await yard.cli("approve", "ask", "--commit", loopOf(again, "ask").awaitingApproval ?? "");

  expect(outcomes((await following.result()).run).ask).toBe("landed: accepted accepted");
  expect(yard.repo.show("ask.txt")).toBe("final");
});
