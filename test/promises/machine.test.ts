// Promise 7, for the faults of the machine: every wait has a bound, and a sleep counts against none.
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startInbox } from "../money/inbox.ts";
import { redisPid } from "../money/redis.ts";
import { docker } from "../support/docker.ts";
import { heldCheck } from "../support/held-check.ts";
import { fileLoop, loopOf, outcomes, startLatch, startYard, type Yard } from "../support/index.ts";
import { Process } from "../support/process.ts";
import { CLI } from "../support/yard.ts";

const notify = [{ kind: "webhook", urlEnv: "HOOK" }];

function touch(file: string) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, "");
}

/** Returns the function that thaws them. */
function freeze(...pids: number[]) {
  let frozen = pids.filter((pid) => process.kill(pid, "SIGSTOP"));
  const thaw = () => {
    for (const pid of frozen) process.kill(pid, "SIGCONT");
    frozen = [];
  };
  onTestFinished(thaw);
  return { thaw, [Symbol.dispose]: thaw };
}

async function pausedNotice(inbox: Awaited<ReturnType<typeof startInbox>>) {
  for (let count = 1; ; count++) {
    const notice = JSON.parse((await inbox.until("/hook", count))[count - 1].body);
    if (notice.event === "paused") return notice.text;
  }
}

/** Puts a ref where the loop's branch needs to be a file. Unlike a lock, that is nothing which Loopyard may remove. */
function blockBranch(yard: Yard, loop: string) {
  const branch = join(yard.home, "runs/yard-1/yard.git/refs/heads/loopyard/yard-1", loop);
  rmSync(branch, { force: true });
  mkdirSync(branch, { recursive: true });
  writeFileSync(join(branch, "in-the-way"), readFileSync(join(yard.repo.dir, ".git/refs/heads/main")));
  return () => rmSync(branch, { recursive: true });
}

test("a minute in which every process is frozen counts against no clock, and no pass is paid for twice", async () => {
  await using latch = await startLatch();
  const check = heldCheck("check");
  const network = [latch.host];
  const limits = { passTimeout: "55s", idleTimeout: "55s", duration: "58s" };
  const loops = [
    // Its second pass starts only if the first has left some of its duration.
    fileLoop("working", `[ $LOOPYARD_PASS = 2 ] || { ${latch.wait("pass")}; exit; }`, { network, limits }),
    fileLoop("judged", ":", { checks: [{ run: `test -f judged.txt || exit 1; ${check.run}`, timeout: "55s" }] }),
    fileLoop("preparing", ":", { network, setup: { run: latch.wait("setup"), timeout: "55s" } }),
  ];
  await using yard = await startYard({ manifest: { loops } });
  const running = yard.startRun();
  const [judge] = await Promise.all([check.reached(yard), latch.reached("pass"), latch.reached("setup")]);

  {
    using _ = freeze(running.pid, yard.controller().pid, await redisPid(yard.home));
    // One container sleeps too, and the others run on.
    await docker(`/containers/${judge}/pause`, undefined, "POST");
    await sleep(60_000);
    await docker(`/containers/${judge}/unpause`, undefined, "POST");
  }
  const awake = await yard.status();
  expect(loopOf(awake, "working").elapsedMs).toBeLessThan(55_000);
  expect(loopOf(awake, "preparing").command.elapsedMs).toBeLessThan(55_000);
  await yard.cli("pause", "judged", "preparing");
  await check.answer(yard, 0);
  latch.release("pass");
  latch.release("setup");
  await yard.untilLoop("judged", ({ passes }) => passes.length > 0);
  await yard.cli("kill", "judged");
  await yard.cli("resume", "preparing");

  const { run, stderr } = await running.result();
  expect(outcomes(run)).toEqual({
    working: "landed: unchanged accepted",
    judged: "killed: accepted",
    preparing: "landed: accepted",
  });
  expect(loopOf(run, "judged").checks).toMatchObject([{ status: "green" }]);
  expect(loopOf(run, "working").passes[0].sleptMs).toBeGreaterThan(58_000);
  expect(stderr).not.toMatch(/The controller/);
});

test("stale locks are mended, a report that keeps failing pauses the run, and kill works all the while", async () => {
  await using latch = await startLatch();
  const inbox = await startInbox();
  const names = ["locked", "blocked", "killed"];
  const loops = names.map((name) => fileLoop(name, latch.wait(name), { network: [latch.host] }));
  await using yard = await startYard({ manifest: { loops, notify }, env: { HOOK: `${inbox.url}/hook` } });
  const running = yard.startRun();
  await Promise.all(names.map(latch.reached));

  touch(join(yard.home, "runs/yard-1/yard.git/refs/heads/loopyard/yard-1/locked.lock"));
  touch(join(yard.home, "worker/runs/yard-1/clone.git/refs/yard/heads/loopyard/yard-1/locked.lock"));
  touch(join(yard.home, "worker/runs/yard-1/loops/locked/worktree/index.lock"));
  const unblock = blockBranch(yard, "blocked");
  blockBranch(yard, "killed");
  for (const name of names) latch.release(name);

  expect(await pausedNotice(inbox)).toMatch(/cannot take the report of (blocked|killed).*in-the-way/);
  expect(await yard.status()).toMatchObject({ state: "paused", pause: { cause: "fault" } });
  expect(loopOf(await yard.status(), "blocked").detail).toMatch(/waits for the controller/);
  expect(await yard.cli("kill", "killed")).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Killed killed/) });
  expect(loopOf(await yard.status(), "killed").reason).toBe("killed");
  unblock();
  await yard.cli("resume", "--all");

  const { run } = await running.result();
  expect(outcomes(run)).toEqual({
    locked: "landed: accepted",
    blocked: "landed: accepted",
    killed: "killed: interrupted",
  });
  expect(yard.repo.show("killed.txt", "refs/loopyard/yard-1/killed/pass-1")).toBe("killed");
});

test("with Redis gone a person is told, kill ends the agent and says what is missing, and Ctrl-C ends all", async () => {
  await using latch = await startLatch();
  const inbox = await startInbox();
  const draft = (name: string) => `[ $LOOPYARD_PASS = 2 ] || { echo half > draft; ${latch.wait(name)}; }`;
  const loops = ["a", "b"].map((name) => fileLoop(name, draft(name), { network: [latch.host] }));
  await using yard = await startYard({ manifest: { loops, notify }, env: { HOOK: `${inbox.url}/hook` } });
  const running = yard.startRun();
  await Promise.all([latch.reached("a"), latch.reached("b")]);

  {
    using _ = freeze(await redisPid(yard.home));
    const [killed] = await Promise.all([yard.cli("kill", "a"), latch.left("a")]);
    expect(killed).toMatchObject({ code: 3, stderr: expect.stringMatching(/Redis has not answered.*not stored yet/) });
    expect(await pausedNotice(inbox)).toMatch(/Redis has not answered/);
    expect((await yard.status()).pause.message).toMatch(/Redis has not answered/);
    const [interrupted] = await Promise.all([running.kill("SIGINT"), latch.left("b")]);
    expect(interrupted.code).toBe(130);
    expect(yard.controller()).toBeUndefined();
  }

  expect(outcomes((await yard.run()).run).b).toBe("landed: interrupted accepted");
  expect(yard.repo.show("draft", "refs/loopyard/yard-1/b/pass-1")).toBe("half");
});

test("a killed controller is replaced at its address, or at a new one that is printed", async () => {
  await using yard = await startYard({
    manifest: { loops: [fileLoop("a", ":", { checks: [{ approve: true }], minPasses: 1 })] },
  });
  const running = yard.startRun();
  const waits = (pid?: number) =>
    yard.until((run) => yard.controller().pid !== pid && run.state === "running" && run.loops[0].awaitingApproval);
  await waits();
  const first = yard.controller();

  process.kill(first.pid, "SIGKILL");
  await waits(first.pid);
  const second = yard.controller();
  expect(second.url).toBe(first.url);

  const squatter = createServer((socket) => socket.destroy());
  onTestFinished(() => void squatter.close());
  {
    using _ = freeze(running.pid);
    process.kill(second.pid, "SIGKILL");
    const squat = () => once(squatter.listen(Number(new URL(first.url).port), "127.0.0.1"), "listening");
    await expect.poll(squat, { timeout: 60_000 }).toEqual([]);
  }
  const [, link] = await running.untilOutput(/The dashboard has moved: (\S+)\/login/);
  expect([link === first.url, link]).toEqual([false, yard.controller().url]);
  expect(running.stderr.match(/has moved/g)).toHaveLength(1);
});

test("a worker of another version is refused, and both sides name both versions", async () => {
  await using yard = await startYard();
  const server = yard.start(["serve", "--no-worker", "--port", "0"]);
  await server.untilOutput(/Loopyard is serving/);
  const { url, token } = yard.controller();

  const other = join(yard.root, "other");
  cpSync(dirname(CLI), join(other, "dist"), { recursive: true });
  writeFileSync(join(other, "package.json"), JSON.stringify({ version: "9.9.9", type: "module" }));
  const env = {
    ...yard.env,
    LOOPYARD_HOME: join(other, "home"),
    LOOPYARD_SERVER: url,
    LOOPYARD_TOKEN: token,
    LOOPYARD_REDIS_URL: join(yard.home, "redis/redis.sock"),
  };
  const both = /The worker is Loopyard 9\.9\.9\+\w{12} and the controller is Loopyard \d+\.\d+\.\d+\+\w{12}/;
  const worker = new Process(process.execPath, [join(other, "dist/loopyard.js"), "worker"], { env });
  onTestFinished(async () => void (await worker.kill("SIGKILL")));
  expect(await worker.ended).toMatchObject({ code: 3, stderr: expect.stringMatching(both) });
  await server.untilOutput(both);

  // The first releases begin with this request, name no version, and exit with whatever a refusal says.
  const early = await yard.api("/work/installation");
  const bothEarly = /The worker is Loopyard 0\.1\.0 \(an early build.* and the controller is Loopyard \S+\+\w{12}/;
  expect([early.status, await early.text()]).toEqual([409, expect.stringMatching(bothEarly)]);
  await server.untilOutput(bothEarly);
  expect(await (await yard.api("/workers")).json()).toEqual([]);
});
