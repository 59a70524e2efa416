import { setTimeout as sleep } from "node:timers/promises";
import Docker from "dockerode";
import { expect, test } from "vitest";
import { byPass, loopOf, outcomes, startYard, type Yard } from "../support/index.ts";
import { FIX_NODE, JUNIT, node, reported } from "./corpus/projects.ts";

// Judges share no state, so a test that is to fail on cue has to be told from outside. This one waits to be told.
const FLAKY = `require("node:test")("is lucky", () => {
  require("node:child_process").execSync("mkfifo /tmp/coin && grep -q pass /tmp/coin");
});`;

/** Gives the next run of the flaky test its result. */
async function toss(yard: Yard, side: string) {
  const docker = new Docker();
  const Cmd = ["sh", "-c", `test -p /tmp/coin && mkdir /tmp/tossed && echo told && echo ${side} > /tmp/coin`];
  const tell = async (id: string) => {
    const exec = await docker.getContainer(id).exec({ Cmd, AttachStdout: true });
    const output = await (await exec.start({})).toArray();
    return output.join("").includes("told");
  };
  // The engine has no event for a file that appears.
  for (; ; await sleep(100)) {
    const judges = (await yard.containers()).filter(({ Labels }) => Labels["loopyard.role"] === "judge");
    // A judge may end while it is being asked.
    for (const { Id } of judges) if (await tell(Id).catch(() => false)) return;
  }
}

test("a flaky test is retried and named, and no pass is blamed for it", async () => {
  const agent = byPass("echo '// A start.' >> src/sum.js", FIX_NODE);
  await using yard = await startYard({
    files: { ...node.files, "test/luck.test.js": FLAKY },
    manifest: { loops: [{ name: "fix", prompt: "Fix it.", agent, checks: [reported(`${JUNIT} test`)] }] },
  });
  const following = yard.startRun();

  const results = { base: ["pass"], first: ["fail", "pass"], second: ["fail"], unchanged: ["pass"] };
  for (const side of Object.values(results).flat()) await toss(yard, side);
  const { run } = await following.result();

  expect(outcomes(run)).toEqual({ fix: "landed: accepted accepted unchanged" });
  expect(loopOf(run, "fix").passes.map(({ checks }) => checks[0])).toMatchObject([
    { status: "red", failing: ["adds two"], flaky: ["is lucky"] },
    { status: "red", failing: ["is lucky"] },
    { status: "green", flaky: ["is lucky"] },
  ]);
  expect((await yard.cli("report")).stdout).toMatch(/flaky.*is lucky/i);
});
