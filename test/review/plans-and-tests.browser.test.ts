import { expect, test } from "vitest";
import { untilShown } from "../dashboard/browser.ts";
import { jsonRows, READ_TASK, tickRow } from "../plans/agents.ts";
import { loopOf, shell, startLatch, startYard } from "../support/index.ts";
import { openDashboard } from "./page.ts";

const TESTS = `
const { test } = require("node:test");
const assert = require("node:assert");
const { readFileSync } = require("node:fs");
for (const name of ["sum", "product", "steady", "quiet"])
  test(name, () => assert.strictEqual(readFileSync(name, "utf8"), "right\\n", \`\${name} is <b>wrong</b>\`));
`;

const planOf = (tasks: { id: string }[]) =>
  jsonRows(tasks.map((task) => ({ title: `Make ${task.id}`, ...task, passes: false })));

test("a plan's tasks, a split plan's parts and a loop's tests are shown as they stand", async () => {
  await using latch = await startLatch();
  const common = { prompt: "Build.", network: [latch.host] };
  const build = {
    ...common,
    name: "build",
    plan: "prd.json",
    limits: { stuckAfter: 1 },
    agent: shell(`${READ_TASK}
      case $id in sum) echo right > sum ;; product) echo wrong > steady ;; docs) touch docs ;; *) ${latch.wait("build")} ;; esac
      ${tickRow("prd.json", '$task\\"')}`),
    checks: [{ run: "node --test --test-reporter=junit --test-reporter-destination=junit.xml", report: "junit.xml" }],
  };
  const split = {
    ...common,
    name: "split",
    plan: { file: "parts.json", split: true },
    agent: shell(`${READ_TASK}
      [ $id = walls ] && ${latch.wait("walls")}; echo $id > $id; ${tickRow("parts.json", "$task")}`),
    checks: ["test -f roof"],
  };
  const chores = Array.from({ length: 9_996 }, (_, at) => ({ id: `chore-${at + 1}` }));
  await using yard = await startYard({
    manifest: { loops: [build, split] },
    files: {
      "prd.json": planOf([
        { id: "sum", check: "grep right sum" },
        { id: "product" },
        { id: "docs" },
        { id: "api" },
        ...chores,
      ]),
      "parts.json": planOf([{ id: "floor" }, { id: "walls" }, { id: "roof", dependsOn: ["floor", "walls"] }]),
      "test/all.test.js": TESTS,
      ...{ sum: "wrong\n", product: "wrong\n", steady: "right\n", quiet: "right\n" },
    },
  });
  yard.startRun();
  await Promise.all([latch.reached("build"), latch.reached("walls")]);
  const run = await yard.untilLoop("split-floor", ({ reason }) => reason === "landed");
  await using browser = await openDashboard(yard, "/runs/yard-1/loops/build");
  const { page, follow, button, region, row, faults, expectSound } = browser;
  const rowsOf = (name: string) => region(name).getByRole("listitem");

  await follow("Tasks");
  await untilShown(region("Tasks"), /All 10000In progress 1Parked 1Done 2Left 9996/);
  expect(loopOf(run, "build").plan).toMatchObject({ total: 10_000, done: 2, parked: [{ id: "product" }] });
  const tasks = await rowsOf("Tasks").allTextContents();
  expect([tasks.length, ...tasks.slice(0, 5)]).toEqual([
    100,
    "In progressMake apiGiven to pass 4.",
    "ParkedMake productGiven to pass 2.",
    "DoneMake sumVerified in pass 1 by grep right sum.",
    "DoneMake docsUnverified: there is only the agent's word, in pass 3.",
    "LeftMake chore-1",
  ]);
  await button("Next").click();
  await row("Make chore-97").waitFor();
  await page.getByLabel("Find a task").pressSequentially("chore-9996");
  await row("Make chore-9996").waitFor();
  await page.getByLabel("Find a task").fill("");
  await button("Done 2").click();
  await row("Make sum").waitFor();
  await page.reload();
  await row("Make sum").waitFor();
  expect(await rowsOf("Tasks").count()).toBe(2);
  await expectSound();

  await follow("Tests");
  await untilShown(region("Tests"), /3 passed, 1 failed.*1 other test has not failed or turned/s);
  expect(await rowsOf("Tests").allTextContents()).toEqual([
    expect.stringMatching(/^red.*productRed on the base\. .*product is <b>wrong<\/b>/s),
    expect.stringMatching(/^green.*steadyGreen on the base\. Red in pass 2, which was not kept\. $/),
    expect.stringMatching(/^green.*sumRed on the base\. Turned green in pass 1\. $/),
  ]);
  await expectSound();

  // A split plan opens on its parts, and follows them.
  await page.goto(page.url().replace("build/tests", "split"));
  await untilShown(row("Make roof"), "LeftMake roofWaits for “Make walls”.split-roof");
  await untilShown(row("Make walls"), /^In progress.*split-walls: /);
  await untilShown(row("Make floor"), /^Done.*split-floor: It landed/);
  await expectSound();
  await follow("All changes");
  const changed = page.getByRole("navigation", { name: "Changed files" });
  await untilShown(changed, /^split-floor \w{10}floor/);
  latch.release("walls");
  await untilShown(changed, /split-floor.*split-walls.*split-roof \w{10}roof/);
  expect(faults).toEqual([]);
});
