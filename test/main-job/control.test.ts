import { expect, test } from "vitest";
import { byPass, fileLoop, loopOf, outcomes, shell, startLatch, startYard } from "../support/index.ts";

test("a second terminal looks at, pauses, resumes and kills loops, and can still look afterwards", async () => {
  await using latch = await startLatch();
  const slow = {
    ...fileLoop("slow"),
    agent: byPass(`echo half > half.txt; echo working; ${latch.wait("slow")}`, "echo again; touch slow.txt"),
  };
  const doomed = fileLoop("doomed", `echo draft > draft.txt; ${latch.wait("doomed")}`);
  await using yard = await startYard({ manifest: { defaults: { network: [latch.host] }, loops: [slow, doomed] } });
  const running = yard.start(["run"]);
  await Promise.all([latch.reached("slow"), latch.reached("doomed")]);
  const logs = yard.start(["logs", "slow", "-f"]);
  await logs.untilOutput(/working/);

  expect((await yard.cli("kill", "doomed")).code).toBe(0);
  await latch.left("doomed");
  expect((await yard.cli("pause", "slow")).stdout).toContain("finishes first");
  latch.release("slow");
  const paused = await yard.until(({ state }) => state === "paused");
  expect(outcomes(paused)).toEqual({ slow: "paused: accepted", doomed: "killed: interrupted" });
  expect(yard.repo.show("draft.txt", loopOf(paused, "doomed").passes[0]?.ref as string)).toBe("draft");

  await yard.cli("resume", "--all");
  const { code, stdout } = await running.ended;

  expect(code).toBe(1);
  expect(stdout).not.toContain("\u001b");
  expect(stdout).toMatch(/slow: pass 2 accepted.*doomed stopped \(killed\).*loopyard resume doomed/s);
  expect((await logs.ended).stdout).toMatch(/working.*again/s);
  expect(outcomes(await yard.status())).toEqual({ slow: "landed: accepted accepted", doomed: "killed: interrupted" });
  expect((await yard.cli("diff", "slow")).stdout).toContain("+half");
  expect(await yard.cli("logs", "nobody")).toMatchObject({ code: 2, stderr: expect.stringContaining("slow, doomed") });
});

test("Ctrl-C keeps the pass's work and stops everything; looking starts nothing; run resumes", async () => {
  await using latch = await startLatch();
  const loop = {
    ...fileLoop("a"),
    agent: byPass(`echo draft > draft.txt; ${latch.wait("a")}`, "touch a.txt"),
    network: [latch.host],
    limits: { passes: 1 },
  };
  await using yard = await startYard({ manifest: { loops: [loop] } });
  const running = yard.start(["run"]);
  await latch.reached("a");

  expect((await running.kill("SIGINT")).code).toBe(130);
  expect({ containers: await yard.containers(), controller: yard.controller() }).toEqual({
    containers: [],
    controller: undefined,
  });
  const suspended = await yard.status();
  expect({ state: suspended.state, ...outcomes(suspended) }).toEqual({ state: "paused", a: "paused: interrupted" });
  expect(yard.repo.show("draft.txt", loopOf(suspended, "a").passes[0]?.commit as string)).toBe("draft");

  const { code, run } = await yard.run();
  expect({ code, id: run.id, ...outcomes(run) }).toEqual({ code: 0, id: "yard-1", a: "landed: interrupted accepted" });
});

test("a trial of one pass goes on with the next run, and a cap is raised with resume", async () => {
  const loop = {
    name: "count",
    prompt: "Count.",
    agent: shell("echo $LOOPYARD_PASS > n"),
    checks: ["grep 3 n"],
    limits: { passes: 2 },
  };
  await using yard = await startYard({ manifest: { loops: [loop] } });

  expect(outcomes((await yard.run("--passes", "1")).run)).toEqual({ count: "pass-limit: accepted" });
  expect(outcomes((await yard.run()).run)).toEqual({ count: "pass-limit: accepted accepted" });
  expect(await yard.cli("resume", "count")).toMatchObject({ code: 2, stderr: expect.stringContaining("--passes") });
  expect((await yard.cli("resume", "count", "--passes", "1")).stdout).toContain("in the background");

  const run = await yard.until(({ state, published }) => state === "finished" && published);
  expect({ id: run.id, ...outcomes(run) }).toEqual({ id: "yard-1", count: "landed: accepted accepted accepted" });
});

test("what is wrong is said at once, with the status that tells input from machine", async () => {
  const manifest = "loops:\n  - name: fix\n    prompt: Fix it.\n    checks: [npm test]\n";
  await using yard = await startYard({
    files: { "loopyard.yaml": manifest, "typo.yaml": `${manifest}    protekt: [test]\n` },
  });
  const noEngine = { env: { DOCKER_HOST: `unix://${yard.root}/none.sock` } };

  const [typo, keyless, engineless, well] = await Promise.all([
    yard.cli("run", "typo.yaml"),
    yard.start(["run"], { env: { ANTHROPIC_API_KEY: "a-bare-key" } }).ended,
    yard.start(["doctor"], noEngine).ended,
    yard.cli("doctor"),
  ]);

  expect(typo).toMatchObject({ code: 2, stderr: expect.stringMatching(/typo\.yaml:5.*protekt.*protect/s) });
  expect(keyless).toMatchObject({ code: 3, stderr: expect.stringContaining("LOOPYARD_ANTHROPIC_API_KEY") });
  expect([engineless.code, well.code]).toEqual([3, 0]);
});
