import { expect, test } from "vitest";
import { Simulation } from "../../../test/simulation/simulation.ts";
import { attentionOf } from "./attention.ts";

/** What the user is told of a red loop that does nothing, once `prepare` has had its way with it. */
async function stopOf(prepare = (_loop) => {}) {
  const simulation = await Simulation.start([{ nature: "idle", steps: 1 }]);
  simulation.settle();
  const loop = simulation.run.loops.get("loop-0");
  loop.spec.ignoredEnvFiles = [".env", "my app/.env"];
  prepare(loop);
  return attentionOf(simulation.run, simulation.decide())[0];
}

const halted = (reason: string) => (loop) => {
  loop.phase.end = { reason, message: "It stopped." };
};

test.each([
  ["stuck", undefined],
  ["blocked", halted("blocked")],
  ["setup-failed", (loop) => halted("setup-failed")(Object.assign(loop, { head: undefined }))],
])("a loop that stops as %s without the user's env files is pointed to `files`", async (reason, prepare) => {
  const { message, commands } = await stopOf(prepare);
  expect(message).toContain(`stopped (${reason})`);
  expect(message).toMatch(/Git ignores \.env and my app\/\.env.*\n {2}files: \[\.env, "my app\/\.env"\]$/);
  expect(commands).toContain("loopyard run --continue");
});

test.each([
  ["is out of money", halted("budget")],
  ["was killed", halted("killed")],
  ["has a broken agent", halted("agent-failed")],
  ["is red only in a review", (loop) => Object.assign(loop.head.checks[0], { kind: "review" })],
  ["lacks no env file", (loop) => Object.assign(loop.spec, { ignoredEnvFiles: undefined })],
])("a loop that %s gets no false lead", async (_, prepare) => {
  const stop = await stopOf(prepare);
  expect(stop.kind).toBe("stopped");
  expect(JSON.stringify(stop)).not.toMatch(/files/);
});
