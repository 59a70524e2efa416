import { join } from "node:path";
import { expect, test } from "vitest";
import type { RunReport } from "../../packages/cli/src/report/report.ts";
import { startBrowser, untilShown } from "../dashboard/browser.ts";
import { heldCheck } from "../support/held-check.ts";
import { byPass, fileLoop, loopOf, outcomes, startLatch, startYard, writeFiles } from "../support/index.ts";

/** A check that prints nothing: all that it has to say is in its report. */
const onlyXml = (file: string) => ({
  run: `node --test --test-reporter=junit --test-reporter-destination=junit.xml ${file}`,
  report: "junit.xml",
});

const testFile = (...cases: string[]) =>
  ['const { test } = require("node:test"), assert = require("node:assert");', ...cases, ""].join("\n");

test("a reporter that writes only XML: the briefing, the logs, the report and the dashboard say why tests fail", async () => {
  const sum = {
    name: "sum",
    prompt: "Mend sum.",
    agent: byPass("echo 'module.exports = () => 5;' > sum.js"),
    checks: [onlyXml("test/sum.js")],
    limits: { passes: 2 },
  };
  // Its own checks are green, so only the gate finds what its first pass broke.
  const shout = {
    name: "shout",
    prompt: "Make shout.txt.",
    agent: byPass("touch shout.txt; echo HELLO > word.txt", "echo hello > word.txt"),
    checks: ["test -f shout.txt", { run: "sh hidden/run.sh", hidden: { from: "../held-out", at: "hidden" } }],
  };
  await using yard = await startYard({
    manifest: { loops: [sum, shout], merge: { checks: [onlyXml("test/word.js")] } },
    files: {
      "sum.js": "module.exports = (a, b) => a;\n",
      "word.txt": "hello\n",
      "test/sum.js": testFile(
        'const sum = require("../sum.js");',
        'test("adds two", () => assert(sum(2, 3) === 5, "\\x1b[31m<b>2 & 3</b>\\x1b[0m gave " + sum(2, 3)));',
        'test("adds zero", () => assert(sum(2, 0) === 2, "2 and 0 gave " + sum(2, 0)));',
      ),
      "test/word.js": testFile(
        'const word = require("node:fs").readFileSync("word.txt", "utf8").trim();',
        'test("is quiet", () => assert(word === "hello", "the word is " + word));',
      ),
    },
  });
  writeFiles(join(yard.root, "held-out"), { "run.sh": "echo the-hidden-answer\n" });
  const running = yard.startRun();
  await running.untilOutput(/Started yard-1/);
  const follower = yard.start(["logs", "shout", "--follow"]);
  const { run } = await running.result();
  const followed = await follower.ended;
  expect(outcomes(run)).toEqual({ sum: "pass-limit: regressed unchanged", shout: "landed: accepted accepted" });

  const standing = /FAIL adds two\n.*<b>2 & 3<\/b> gave 2\n +at .*test\/sum\.js:3/;
  const broken = /FAIL adds zero\n.*2 and 0 gave 5\n +at .*test\/sum\.js:4/;
  const atGate = /FAIL is quiet\n.*the word is HELLO\n +at .*test\/word\.js:3/;
  expect(yard.prompt("sum", 1)).toMatch(standing);
  expect(yard.prompt("sum", 2)).toMatch(standing);
  expect(yard.prompt("sum", 2)).toMatch(broken);
  expect(yard.prompt("shout", 2)).toMatch(atGate);

  // A server keeps one controller up for all that follows.
  const [, url] = await yard.start(["serve", "--no-worker", "--port", "0"]).untilOutput(/serving at (\S+)/);
  expect((await yard.cli("logs", "sum", "--pass", "0")).stdout).toMatch(standing);
  expect((await yard.cli("logs", "sum", "--pass", "1")).stdout).toMatch(broken);
  const { stdout: logs } = await yard.cli("logs", "shout");
  const headings = [...logs.matchAll(/^=== (.*) ===$/gm)].map(([, title]) => title);
  expect(headings.slice(0, 4)).toEqual(["preparation", "pass 1", "gate 1", "pass 2"]);
  expect(logs.slice(logs.indexOf("=== gate 1"), logs.indexOf("=== pass 2"))).toMatch(atGate);
  expect(logs).not.toContain("the-hidden-answer");
  // The preparation goes on after the gate, and a follower misses none of it.
  const linesOf = (text: string) => text.match(/^(?!=== ).+$/gm)?.sort();
  expect(linesOf(followed.stdout)).toEqual(linesOf(logs));
  expect((await yard.api("/runs/yard-1/loops/sum/gates/1/log")).status).toBe(404);

  const { stdout: markdown } = await yard.cli("report");
  expect(markdown).toMatch(standing);
  expect(markdown).toMatch(broken);
  const report: RunReport = JSON.parse((await yard.cli("report", "--json")).stdout);
  const stack = expect.stringContaining("test/sum.js");
  expect(report.loops[0]).toMatchObject({
    failures: [{ id: "sum#1", tests: [{ test: "adds two", stack }], leftOut: 0 }],
    passes: [{ failures: [{ tests: [{ test: "adds zero", stack }] }] }, { failures: [] }],
  });
  // Status is made from the events alone.
  expect(JSON.stringify(run)).not.toContain("gave");

  await using browser = await startBrowser({
    extraHTTPHeaders: { authorization: `Bearer ${yard.controller()?.token}` },
  });
  const { page, follow, region } = browser;
  await page.goto(`${url}/runs/yard-1/loops/sum/passes/1/verdict`);
  await untilShown(region("Pass 1"), /adds zero.*2 and 0 gave 5.*test\/sum\.js:4/s);
  await follow("Checks");
  await untilShown(region("Checks"), "<b>2 & 3</b> gave 2");
  await page.goto(`${url}/runs/yard-1/loops/shout`);
  await follow(/^Gate 1/);
  await untilShown(region("Gate 1"), "the word is HELLO");
  expect(browser.faults).toEqual([]);
});

test("a silent setup, a check that hangs on the base and a slow gate are seen live, with their time", async () => {
  await using latch = await startLatch();
  const [onBase, atGate] = [heldCheck("base"), heldCheck("gate")];
  // What they print is not in their commands, which the logs name too.
  const loop = fileLoop("a", ":", {
    setup: { run: `${latch.wait("silent")}; echo added $((396 + 1)); ${latch.wait("end")}`, network: [latch.host] },
    checks: [`test -f a.txt || { echo test $((6 + 1)) began; ${onBase.run}; }`],
  });
  const merge = { checks: [`echo building $((8 + 1)); ${atGate.run}`] };
  await using yard = await startYard({ manifest: { loops: [loop], merge } });
  const untilDetail = (pattern: RegExp) => yard.untilLoop("a", ({ detail }) => pattern.test(detail));
  const status = async () => (await yard.cli("status")).stdout;

  const running = yard.startRun();
  await latch.reached("silent");
  const logs = yard.start(["logs", "a", "--follow"]);
  const first = loopOf(await untilDetail(/^Running setup for \w+\.$/), "a").command;
  // Nothing is printed, and yet events come and the time moves.
  await yard.untilLoop("a", ({ command }) => command && first && command.elapsedMs > first.elapsedMs + 2_000);
  expect(await status()).toMatch(/Running setup for \w+s\.$/m);

  latch.release("silent");
  await logs.untilOutput(/added 397/);
  await untilDetail(/^Running setup for \w+: added 397$/);
  latch.release("end");

  await logs.untilOutput(/test 7 began/);
  await untilDetail(/test 7 began$/);
  expect(await status()).toMatch(/Running the check `test -f a\.txt.* for \w+s: test 7 began$/m);
  await onBase.answer(yard, 1);

  await logs.untilOutput(/=== pass 1 ===.*=== gate 1 ===.*building 9/s);
  await untilDetail(/^It is at the gate\. Running the check `echo building.* for \w+: building 9$/);
  await atGate.answer(yard, 0);

  const { run, stderr } = await running.result();
  expect(outcomes(run)).toEqual({ a: "landed: accepted" });
  expect(loopOf(run, "a").command).toBeNull();
  expect(stderr).toMatch(/^a: waiting\. Running setup for /m);
  const { code, stdout } = await logs.ended;
  expect([code, stdout.match(/test 7 began|building 9/g)]).toEqual([0, ["test 7 began", "building 9"]]);
});
