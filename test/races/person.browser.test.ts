import { expect, test } from "vitest";
import { startBrowser, untilShown } from "../dashboard/browser.ts";
import { startInbox } from "../money/inbox.ts";
import { byPass, loopOf, outcomes, startLatch, startYard } from "../support/index.ts";

test("a person picks: after a crash and a kill, in the dashboard, and again by command when that pick cannot land", async () => {
  await using latch = await startLatch();
  const inbox = await startInbox();
  const race = [
    byPass("touch broken; echo one > done", "rm broken"),
    byPass("echo two > done"),
    byPass(`touch unfinished; ${latch.wait("before-crash")}`, latch.wait("after-crash")),
  ].map((agent) => ({ agent }));
  await using yard = await startYard({
    env: { LOOPYARD_NOTIFY_HOOK: `${inbox.url}/hook` },
    manifest: {
      notify: [{ kind: "webhook", urlEnv: "LOOPYARD_NOTIFY_HOOK" }],
      loops: [{ name: "fix", prompt: "Go.", race, pick: "person", network: [latch.host], checks: ["test -f done"] }],
      merge: { checks: ["test ! -f broken"] },
    },
  });
  const running = yard.startRun();
  await latch.reached("before-crash");
  await yard.until(({ loops }) => loops.filter(({ awaitingPick }) => awaitingPick).length === 2);
  process.kill(yard.controller().pid, "SIGKILL");
  await latch.reached("after-crash");
  expect((await yard.cli("pick", "fix-3")).stderr).toContain("fix-3 has no green work to land");
  await yard.cli("kill", "fix-3");

  const [notice] = await inbox.until("/hook", 1);
  expect(JSON.parse(notice.body)).toMatchObject({
    event: "pick",
    loop: "fix",
    text: expect.stringMatching(/Green entries: fix-1 at \w+, fix-2 at \w+\. Stopped: fix-3 \(killed\)\./),
  });
  const firstHead = loopOf(await yard.status(), "fix-1").head;

  await using browser = await startBrowser();
  const { url, token } = yard.controller();
  await browser.page.goto(`${url}/runs/yard-1#token=${token}`);
  await browser.press("Pick fix-1");
  await untilShown(browser.region("Needs you"), /Your pick of fix-1 at \w+ did not land/);

  const stale = await yard.cli("pick", "fix-1", "--commit", firstHead);
  expect([stale.code, stale.stderr]).toEqual([2, expect.stringContaining("Nothing was picked.")]);
  const offered = (await yard.status()).attention[0].commands.at(-1);
  expect((await yard.cli(...offered.split(" ").slice(1))).stdout).toMatch(/^Picked \w+ of fix-2\./);

  const { code, run } = await running.result();
  expect([code, outcomes(run)]).toEqual([
    0,
    {
      "fix-1": "outraced: accepted accepted",
      "fix-2": "landed: accepted",
      "fix-3": "outraced: interrupted interrupted",
    },
  ]);
  expect(yard.repo.show("done")).toBe("two");
  await untilShown(browser.row("fix-1"), /outraced.*fix-2 won the race/);
  expect(await browser.row("fix-1").getByRole("button").count()).toBe(0);
  expect(browser.faults).toEqual([]);

  expect((await yard.cli("resume", "fix-3")).stdout).toContain("lost its race to fix-2");
  expect((await yard.cli("clean")).code).toBe(0);
  expect(yard.repo.show("done", "loopyard/yard-1/fix-1")).toBe("one");
  expect(yard.repo.files("refs/loopyard/yard-1/fix-3/pass-1")).toContain("unfinished");
  expect((await yard.cli("report")).stdout).toMatch(/\| fix-1 \|.*\| outraced \|.*\| 1 file, \+1 -0 \|/);
});
