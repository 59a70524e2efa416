import { expect, test } from "vitest";
import { byPass, fileLoop, loopOf, outcomes, shell, startLatch, startYard } from "../support/index.ts";

test("stopped loops go on under a corrected manifest, with their commits and notes", async () => {
  await using latch = await startLatch();
  latch.release("fetch");
  const manifest = (fixed: boolean) => ({
    defaults: { prompt: "Work.", limits: { stuckAfter: 1 } },
    loops: [
      {
        name: "fetches",
        network: fixed ? [latch.host] : [],
        agent: shell(`test -f half || { touch half; echo Half done. > "$LOOPYARD_NOTES_FILE"; exit; }
          ${latch.wait("fetch")} && touch whole`),
        checks: ["test -f half -a -f whole"],
      },
      {
        name: "misjudged",
        agent: byPass("touch right; echo edited > rules"),
        checks: [fixed ? "sh check.sh" : "test -f wrong"],
        protect: fixed ? ["rules", "check.sh"] : [],
      },
    ],
  });
  await using yard = await startYard({ manifest: manifest(false), files: { rules: "kept\n" } });
  const stopped = await yard.run();
  expect(outcomes(stopped.run)).toEqual({
    fetches: "agent-failed: accepted unchanged",
    misjudged: "stuck: accepted unchanged",
  });
  expect(stopped.run.attention.find(({ loop }) => loop === "fetches").commands).toContain("loopyard run --continue");
  yard.repo.commit({ "loopyard.yaml": JSON.stringify(manifest(true)), "check.sh": "test -f right\n" });

  const resumed = await yard.cli("resume", "fetches");
  expect(resumed.stdout).toMatch(/goes on without these edits.*network of fetches.*`loopyard run --continue` applies/);
  await yard.until(({ state }) => state === "finished");
  const { code, run, stderr } = await yard.run("--continue");

  expect({ code, id: run.id, ...outcomes(run) }).toEqual({
    code: 0,
    id: "yard-1",
    fetches: "landed: accepted unchanged unchanged accepted",
    misjudged: "landed: accepted unchanged",
  });
  expect(stderr).toContain("get a new baseline");
  expect(yard.prompt("fetches", 4)).toContain("Half done.");
  expect([yard.repo.show("rules"), yard.repo.files()]).toEqual([
    "kept",
    expect.arrayContaining(["half", "whole", "right"]),
  ]);
});

test("a blocked agent's words stop its green loop, and a new run says what it leaves behind", async () => {
  const loop = fileLoop("a", 'echo "I stubbed it." > "$LOOPYARD_BLOCKED_FILE"');
  await using yard = await startYard({ manifest: { loops: [loop] } });
  const base = yard.repo.head();
  expect(await yard.cli("run", "--continue")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no run to continue"),
  });

  const { code, stdout } = await yard.cli("run");
  expect([code, yard.repo.head()]).toEqual([1, base]);
  expect(stdout).toContain("a stopped (blocked): The agent says: I stubbed it.");
  expect((await yard.cli("run")).stdout).toMatch(
    /starts again from main, without .* loopyard\/yard-1\/a\..*--continue/,
  );
});

test("a killed pass's work is pointed out, and resuming one loop of an interrupted run leaves the other paused", async () => {
  await using latch = await startLatch();
  const loop = (name: string) => ({
    ...fileLoop(name, ":", { network: [latch.host] }),
    agent: byPass(
      `echo ${name} > ${name}.txt; ${latch.wait(name)}`,
      `$(grep -o 'git cherry-pick -n [0-9a-f]*' "$LOOPYARD_PROMPT_FILE")`,
    ),
  });
  await using yard = await startYard({ manifest: { loops: [loop("a"), loop("b")] } });
  const running = yard.startRun();
  await Promise.all([latch.reached("a"), latch.reached("b")]);
  expect((await yard.cli("kill", "a")).stdout).toContain("work of pass 1 is at refs/loopyard/yard-1/a/pass-1");
  await running.kill("SIGINT");

  expect((await yard.cli("resume", "a")).stdout).toContain("Still paused: b.");
  const run = await yard.until(({ atRest, loops }) => atRest && loops[0].published);

  expect(outcomes(run)).toEqual({ a: "landed: interrupted accepted", b: "paused: interrupted" });
  expect(loopOf((await yard.run()).run, "b").reason).toBe("landed");
  expect([yard.repo.show("a.txt"), yard.repo.show("b.txt")]).toEqual(["a", "b"]);
});

test("a landing that uncommitted work holds up is not said to be on main", async () => {
  await using yard = await startYard({ manifest: { loops: [fileLoop("a")] } });
  yard.repo.write({ "a.txt": "mine\n" });

  const said = (await yard.cli("run")).stdout + (await yard.cli("report")).stdout;

  expect(said).toContain("It passed the gate, and is not on main yet");
  expect(said).not.toMatch(/landed on main/i);
});
