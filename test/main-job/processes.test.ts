import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fileLoop, loopOf, outcomes, shell, startLatch, startYard } from "../support/index.ts";

/** A loop whose agent does its work first, and then misbehaves. */
const worksThen = (name: string, script: string, limits = {}) => ({
  ...fileLoop(name),
  agent: shell(`touch ${name}.txt; ${script}`),
  limits,
});

test("however an agent's process ends, the pass ends, says how, and its work is judged", async () => {
  const loops = [
    worksThen("holder", "sleep 9999 & exit 0"),
    worksThen("stubborn", "trap '' TERM INT; while :; do echo alive; sleep 0.2; done", { passTimeout: "3s" }),
    worksThen("silent", "echo done; sleep 9999", { idleTimeout: "3s" }),
    worksThen("crasher", "kill -SEGV $$"),
    worksThen("glutton", "exec tail /dev/zero", { memory: "256m" }),
    { ...fileLoop("missing"), agent: shell("no-such-agent --go") },
    { ...fileLoop("endless"), checks: [{ run: "sleep 9999", timeout: "1s" }], limits: { passes: 1 } },
  ];
  await using yard = await startYard({ manifest: { loops } });

  const { run } = await yard.run();

  expect(
    Object.fromEntries(
      run.loops.map(({ name, reason, passes }) => [name, [reason, ...passes.map(({ ending }) => ending)]]),
    ),
  ).toEqual({
    holder: ["landed", { kind: "exit", code: 0 }],
    stubborn: ["landed", { kind: "timeout" }],
    silent: ["landed", { kind: "idle" }],
    crasher: ["landed", { kind: "signal", signal: "SIGSEGV" }],
    glutton: ["landed", { kind: "out-of-memory" }],
    missing: ["agent-failed", { kind: "exit", code: 127 }],
    endless: ["pass-limit", { kind: "exit", code: 0 }],
  });
  expect(loopOf(run, "missing").detail).toContain("no-such-agent");
  expect(loopOf(run, "endless").checks[0]).toMatchObject({ status: "red", problem: expect.stringMatching(/time/) });
  expect(await yard.containers()).toEqual([]);
});

test("a 200 KB prompt full of shell syntax arrives unchanged", async () => {
  const prompt = 'Say "it\'s" `touch a` $(touch b) $HOME \\n é 日本\r\n'.repeat(4000);
  const first = `head -c ${Buffer.byteLength(prompt)}`;
  const agent = shell(`${first} | sha256sum > sums; ${first} "$LOOPYARD_PROMPT_FILE" | sha256sum >> sums`);
  const loops = [{ name: "big", promptFile: "PROMPT.md", agent, checks: ["test -f sums"] }];
  await using yard = await startYard({ manifest: { loops }, files: { "PROMPT.md": prompt } });

  await yard.run();

  const sum = createHash("sha256").update(prompt).digest("hex");
  expect(yard.repo.show("sums")).toBe(`${sum}  -\n${sum}  -`);
  expect(Buffer.byteLength(yard.prompt("big", 1)) - Buffer.byteLength(prompt)).toBeLessThanOrEqual(8192);
});

test("an agent that prints 1 GB leaves memory flat and a log of its first and last 25 MB", async () => {
  await using latch = await startLatch();
  const flood = `${latch.wait("before")}; printf 'first \\377\\376 \\033[31mred\\n'; yes 日本語の行 | head -c 100000000; head -c 900000000 /dev/zero | tr '\\0' x; echo last; ${latch.wait("after")}`;
  await using yard = await startYard({ manifest: { loops: [fileLoop("loud", flood, { network: [latch.host] })] } });
  const peakMb = () =>
    Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${yard.controller()?.pid}/status`, "utf8"))?.[1]) / 1024;
  const running = yard.startRun();
  await latch.reached("before");
  const quiet = peakMb();
  latch.release("before");
  await latch.reached("after");
  const loud = peakMb();
  latch.release("after");

  expect(outcomes((await running.result()).run)).toEqual({ loud: "landed: accepted" });
  expect(loud - quiet).toBeLessThan(150);
  const log = yard.log("loud", 1);
  expect(Math.round(Buffer.byteLength(log) / 2 ** 20)).toBe(50);
  expect(log.slice(0, 300)).toContain("first \ufffd\ufffd red\n日本語の行\n");
  expect(log.slice(100, 5_000_000).includes("\ufffd")).toBe(false);
  expect(log.slice(-200)).toContain("xlast\n");
}, 600_000);
