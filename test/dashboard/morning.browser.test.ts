// A person's morning with one run. The tests share it and go in order: those that only look come first.
import type { Locator } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { loopOf } from "../support/index.ts";
import { seriousFindings } from "./axe.ts";
import { startBrowser, untilShown } from "./browser.ts";
import { FIRST, SECOND, startNight } from "./night.ts";

const RUN = "/runs/yard-1";
const PHONE = { width: 375, height: 667 };
const DESKTOP = { width: 1280, height: 900 };

let night: Awaited<ReturnType<typeof startNight>>;
let browser: Awaited<ReturnType<typeof startBrowser>>;
let url: string;

const current = () => night.yard.until(() => true);
const post = (path: string, body = {}) => night.yard.api(RUN + path, body);
const dialog = () => browser.page.getByRole("dialog");
const textsOf = (locator: Locator) => locator.allTextContents();

async function open(path: string, viewport = DESKTOP) {
  await browser.page.setViewportSize(viewport);
  await browser.page.goto(url + path);
}

async function submit(name: string) {
  await browser.press(name, dialog());
  await dialog().waitFor({ state: "detached" });
}

/** Clicks, and clicks again at the same spot as soon as another button is there. Says how that one met the click. */
async function doubleTap(name: string) {
  const second = await browser.button(name).evaluateHandle((first) => {
    let spot = { x: 0, y: 0 };
    first.addEventListener("click", (event) => {
      spot = event;
    });
    const does = first.dataset.action;
    const tapped = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        const there = [...document.querySelectorAll("[data-action]")].find((button) => {
          const { left, right, top, bottom } = button.getBoundingClientRect();
          return left <= spot.x && spot.x <= right && top <= spot.y && spot.y <= bottom;
        });
        if (!there || there.dataset.action === does) return;
        observer.disconnect();
        // In the very task that put it there, so that no slow machine can make the tap a late one.
        queueMicrotask(() => {
          const taken = there.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 2 }));
          resolve({
            name: there.ariaLabel,
            taken,
            off: there.ariaDisabled,
            hit: getComputedStyle(there).pointerEvents !== "none",
          });
        });
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    });
    return { tapped };
  });
  await browser.press(name);
  return second.evaluate(({ tapped }) => tapped);
}

beforeAll(async () => {
  night = await startNight();
  const served = await night.untilMorning();
  url = served.url;
  browser = await startBrowser();
  await browser.page.goto(`${url}/login#token=${served.token}`);
  await browser.region("Overview").waitFor();
});
afterEach(() => expect(browser.faults).toEqual([]));
afterAll(async () => {
  await browser?.[Symbol.asyncDispose]();
  await night[Symbol.asyncDispose]();
});

test.each(["/", RUN])(
  "on a phone, the first screen of %s has the approvals, what landed and the cost",
  async (path) => {
    const { button, region } = browser;
    const { loops, attention, spendUsd, budgetUsd } = await night.yard.status();
    const landed = loops.filter(({ reason }) => reason === "landed").map(({ name }) => name);
    expect([loops.length, landed.length, attention.length, spendUsd]).toEqual([20, 5, 5, 0.4]);

    await open(path, PHONE);
    const overview = region("Overview");
    for (const element of [overview, button(`Approve ${FIRST}`), button(`Approve ${SECOND}`)]) {
      const { y, height } = await element.boundingBox();
      expect(y + height).toBeLessThan(PHONE.height);
    }
    expect(await textsOf(overview.getByRole("definition"))).toEqual([
      "5",
      "5 of 20 loops",
      `$0.40 of $${budgetUsd}.00`,
    ]);
    await overview.getByRole("button", { name: /and \d more/ }).click();
    expect(await textsOf(overview.getByRole("link"))).toEqual(landed);
    const subjects = await textsOf(region("Needs you").locator("p > a:not(.where)"));
    expect(subjects).toEqual([FIRST, SECOND, "fix", "slow", "boaster"]);
    expect(await browser.overflows()).toBe(false);
  },
);

test("a phone shows long names whole", async () => {
  await open(`${RUN}?q=migrate`, PHONE);
  for (const name of [FIRST, SECOND]) {
    const isCut = await browser
      .row(name)
      .locator(".name")
      .evaluate((cell) => cell.scrollWidth > cell.clientWidth);
    expect(isCut).toBe(false);
  }
});

test("the charts end at the run's figures, and count once the tests that a split plan's parts share", async () => {
  const { page, region } = browser;
  await open(RUN);
  await untilShown(region("Tests passing"), "3 of 3");
  await page.getByRole("img", { name: "Tests passing over time, from 0 to 3" }).waitFor();
  await page.getByRole("img", { name: "Spend over time, from $0.00 to $0.40" }).waitFor();
});

test("a race's entries stand side by side, each with its figures and Pick", async () => {
  const { page, follow } = browser;
  await open("/", PHONE);
  await follow("Compare the entries of fix");
  const [one, two] = ["fix-1", "fix-2"].map((name) => page.getByRole("article", { name }));
  await untilShown(one, /1 file, \+1 −0.*\$0\.10.*Pick/);
  await untilShown(two, /1 file, \+5 −0.*\$0\.20.*Pick/);
  expect((await one.boundingBox()).y).toBe((await two.boundingBox()).y);
});

test("a search's chart has the passes that were kept and dropped, and leads to them", async () => {
  const chart = browser.region("Score");
  await open(`${RUN}/loops/faster`);
  await untilShown(chart, /From 100 to 70; lower is better.*2 kept.*1 dropped/);
  expect(await chart.getByRole("link").evaluateAll((dots) => dots.map(({ title }) => title))).toEqual([
    "Pass 1 scored 80: kept",
    "Pass 2 scored 90: dropped",
    "Pass 3 scored 70: kept",
  ]);
  await browser.follow("Pass 2 scored 90: dropped");
  await untilShown(browser.region("Pass 2"), "Dropped.");
});

test.each([
  ["slow", "timed out"],
  ["boaster", "tick refused"],
])("the timeline of %s says: %s", async (loop, mark) => {
  await open(`${RUN}/loops/${loop}`);
  await untilShown(browser.region("Passes"), mark);
  expect(await browser.region("Passes").textContent()).not.toContain("accepted");
});

test("a part shows its parent's steer", async () => {
  await post("/loops/colours/steer", { text: "Use few words." });
  await open(`${RUN}/loops/colours-red`);
  await untilShown(browser.region("Summary"), "Steer of colours Use few words.");
});

test("a pull request shows its state, and is a link only to a web page", async () => {
  const { page, region, row } = browser;
  const pullRequests = {
    faster: { number: 7, url: "https://git.example.com/acme/app/pulls/7", state: "merged" },
    talker: { number: 8, url: "javascript:alert(1)", state: "open", draft: true },
  };
  const run = await current();
  const detail = await (await night.yard.api(`${RUN}/loops/faster`)).json();
  const withPullRequest = (loop) => ({ ...loop, pullRequest: pullRequests[loop.name] });
  await page.route(/runs\/yard-1\?passes=0$/, (route) =>
    route.fulfill({ json: { ...run, forge: { kind: "gitea" }, loops: run.loops.map(withPullRequest) } }),
  );
  await page.route(/v1\/.*\/loops\/faster$/, (route) => route.fulfill({ json: withPullRequest(detail) }));
  const linkIn = (where: Locator) => where.getByRole("link", { name: "PR #7 merged" }).getAttribute("href");

  await open("/");
  expect(await linkIn(region("Overview"))).toBe(pullRequests.faster.url);
  await open(RUN);
  expect(await linkIn(row("faster"))).toBe(pullRequests.faster.url);
  await untilShown(row("talker"), "PR #8 draft");
  expect(await page.locator(".heading").textContent()).toContain("Opens pull requests to main");
  expect(await textsOf(row("talker").getByRole("link"))).toEqual(["talker"]);
  await browser.follow("faster");
  expect(await linkIn(page.locator(".heading", { hasText: "faster" }))).toBe(pullRequests.faster.url);
  await page.unrouteAll();
});

test.each([
  ["/nothing", "There is no such page."],
  ["/runs/%zz", "There is no such page."],
  ["/runs/no such run", "There is no such page."],
  [`${RUN}/races/nothing`, 'yard-1 has no race "nothing".'],
  [`${RUN}/loops/nothing`, 'yard-1 has no loop "nothing".'],
  [`${RUN}/loops/slow/passes/abc`, "There is no such page."],
  [`${RUN}/loops/slow/passes/9/diff`, "slow has no pass 9."],
  [`${RUN}/loops/slow/gates/9`, "slow was not in gate 9."],
])("%s is a plain page that says it is not found", async (path, why) => {
  await open(path);
  await untilShown(browser.page.getByRole("main"), `Page not found${why}`);
});

test("axe finds nothing serious in any view, on a light desktop or a dark phone", async () => {
  const { page, press } = browser;
  const [gate] = (await (await night.yard.api(`${RUN}/loops/faster`)).json()).gates;
  const views = [
    "/",
    "/nothing",
    ...["", "/races/fix", "/loops/faster", `/loops/faster/gates/${gate.number}`, "/loops/talker"].map(
      (end) => RUN + end,
    ),
    ...["changes", "notes", "passes/1/diff"].map((view) => `${RUN}/loops/${FIRST}/${view}`),
    ...["tests", "checks", "passes/1/verdict", "passes/1/prompt"].map((view) => `${RUN}/loops/colours-red/${view}`),
    `${RUN}/loops/colours/tasks`,
    `${RUN}/loops/boaster`,
  ];
  const findings = [];
  const scan = async () => {
    await page.getByRole("heading", { level: 1 }).waitFor();
    await page.waitForFunction(() => !document.querySelector(".loading"));
    for (const [colorScheme, viewport] of [
      ["light", DESKTOP],
      ["dark", PHONE],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(viewport);
      findings.push(...(await seriousFindings(page)));
      if (await browser.overflows()) findings.push(`${page.url()} is wider than ${viewport.width} pixels`);
    }
  };
  await open("/");
  for (const view of views) {
    await page.evaluate((path) => history.pushState(null, "", path), view);
    await scan();
  }
  await press("Raise caps");
  await scan();
  expect(findings).toEqual([]);
});

test("a transcript shows a progress line's last state, and moves on again once the reader is back at its end", async () => {
  const { page, region } = browser;
  const log = page.getByRole("log");
  await open(`${RUN}/loops/talker/passes/0`);
  await untilShown(log, "exited with");
  expect(await log.textContent()).toContain("talker.txt`\nchecked all\n");
  expect(night.yard.prompt("talker", 1)).toContain("\nchecked all");

  await open(`${RUN}/loops/talker`);
  await untilShown(log, "fetched 100%");
  expect(await log.textContent()).toContain("\n200\nfetched 100%\n");
  expect((await night.yard.cli("logs", "talker")).stdout).toContain("\n200\nfetched 100%\n");

  await log.evaluate((pane) => pane.scrollTo(0, 0));
  await page.waitForURL(/passes\/1\?at=0$/);
  expect(await region("Pass 1").textContent()).not.toContain("following");
  await log.evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
  await untilShown(region("Pass 1"), "following");
  night.latch.release("talk");
  await untilShown(region("Pass 2"), "second thoughts");
});

test("an answer holds for the commit that was on the page, and a person's words reach the agent whole", async () => {
  const { page, press, button, region } = browser;
  const long = (word: string) => `${word} begins. ${"é".repeat(2_500)} ${word} ends.`;
  await open(`${RUN}/loops/${SECOND}/passes/1/diff`);
  await press("Steer");
  for (const [text, problem] of [
    ["  \n ", "The instruction is blank."],
    ["x".repeat(4_001), "has 4001 characters"],
  ]) {
    await page.getByLabel("Instruction").fill(text);
    await press("Steer", dialog());
    await untilShown(dialog().getByRole("alert"), problem);
  }
  await page.getByLabel("Instruction").fill(long("Steer"));
  await submit("Steer");

  // While the dialog is open, somebody else rejects the commit, and the next one comes.
  await press("Reject");
  await page.getByLabel("Reason").fill("Too late.");
  await post(`/loops/${SECOND}/reject`, { text: long("Reason") });
  await night.yard.untilLoop(SECOND, ({ passes, awaitingApproval }) => passes.length === 2 && awaitingApproval);
  await press("Reject", dialog());
  await untilShown(dialog().getByRole("alert"), "Nothing was rejected.");
  expect(await page.getByLabel("Reason").inputValue()).toBe("Too late.");
  await button("Cancel").click();
  for (const word of ["Steer", "Reason"]) expect(night.yard.prompt(SECOND, 2)).toContain(long(word));

  await untilShown(page.getByRole("main"), "this page does not show that commit");
  expect(await button("Approve").count()).toBe(0);
  await untilShown(region("Passes").getByRole("link", { name: /^Pass 1/ }), "rejected");
});

test("a rejection on any page carries the comments, and can be taken back, which ends the pass that it began", async () => {
  const { page, press, region } = browser;
  const { awaitingApproval } = loopOf(await current(), SECOND);
  await open(`${RUN}/loops/${SECOND}/changes`);
  await press("Comment on line 1");
  await page.keyboard.insertText("Not this line.");
  await browser.follow("yard-1");
  await press(`Approve ${SECOND}`);
  await untilShown(dialog(), "your 1 comment will be discarded");
  await press("Cancel");
  await browser.follow(SECOND);
  await press("Reject");
  await page.getByLabel("Reason").fill("A slip of the thumb.");
  await submit("Reject");
  await night.latch.reached("third-draft");
  expect(await night.yard.untilPrompt(SECOND, 3)).toContain(`${SECOND}.txt:1\n> draft 2\nNot this line.`);
  const stale = await night.yard.cli("reject", SECOND, "--take-back", "--commit", "00000000");
  expect([stale.code, stale.stderr]).toEqual([2, expect.stringContaining("Nothing was taken back.")]);

  await press("Take back");
  await submit("Take back");
  await night.latch.left("third-draft");
  const run = await night.yard.untilLoop(SECOND, (loop) => loop.awaitingApproval);
  expect(loopOf(run, SECOND).awaitingApproval).toBe(awaitingApproval);
  await untilShown(region("Passes").getByRole("link", { name: /^Pass 2/ }), "accepted");
});

test("Raise caps speaks of its own fields and of the shared spend, and lowers nothing", async () => {
  const { page, press } = browser;
  const refused = async (label: string, value: string) => {
    await page.getByLabel(label).fill(value);
    await press("Raise caps", dialog());
    return dialog().getByRole("alert").textContent();
  };
  await open(`${RUN}/loops/slow`);
  await press("Raise caps");
  expect(await refused("More passes", "")).toBe(
    "slow has used its 1 pass. Under Raise caps, give a higher figure for “More passes”.",
  );
  // A second try is sent, though the page has yet to hear how things stand after the first.
  await page.route(/\/api\/v1\/runs$/, () => {});
  for (const _ of [1, 2]) {
    await Promise.all([page.waitForResponse(/slow\/resume$/), press("Raise caps", dialog())]);
    await dialog().getByRole("alert").waitFor();
  }
  await page.unrouteAll();

  await open(`${RUN}/loops/fix-1`);
  await press("Raise caps");
  await untilShown(dialog(), "$0.30 of $25.00 is spent by the loops that share it.");
  expect(await refused("Loop budget", "5")).toContain("budget is $25.00 already.");
  expect(loopOf(await current(), "fix-1").budgetUsd).toBe(25);
});

test("a double tap is one action, and Pause all leaves the approvals and the pick in view", async () => {
  const { page, press, button } = browser;
  const ignored = { taken: false, off: "true", hit: false };
  const sent = [];
  page.on("request", (request) => request.method() === "POST" && sent.push(request.url().split(RUN)[1]));
  await open(`${RUN}?q=talker`);
  expect(await doubleTap("Pause talker")).toEqual({ name: "Resume talker", ...ignored });

  await press("Pause all");
  await untilShown(browser.region("Loops"), /paused 4/);
  await button("Pick fix-1").waitFor();
  expect(await doubleTap(`Approve ${FIRST}`)).toEqual({ name: `Approve ${SECOND}`, ...ignored });

  expect(sent).toEqual(["/loops/talker/pause", "/pause", `/loops/${FIRST}/approve`]);
  const run = await current();
  expect(["talker", FIRST, SECOND].map((name) => loopOf(run, name))).toMatchObject([
    { pausing: true },
    { state: "paused", awaitingApproval: null },
    { state: "paused", awaitingApproval: expect.any(String) },
  ]);
});

test("the merge queue has the loop at the gate, and the one behind it", async () => {
  const { press, region } = browser;
  await open(RUN);
  await press("Resume all");
  await night.gate.reached(night.yard);
  await press(`Approve ${SECOND}`);
  await untilShown(region("Merge queue"), `${FIRST}At the gate${SECOND}Waiting`);
  expect((await current()).mergeQueue).toMatchObject({ gating: [FIRST], waiting: [SECOND] });
});

test("after Kill all, Resume all brings back what it killed, and nothing that had stopped before", async () => {
  const { press, row } = browser;
  await open(`${RUN}?q=talker`);
  await press("Kill all");
  await submit("Kill all");
  await untilShown(row("talker"), "It was killed.");
  expect((await row("talker").textContent()).match(/killed/g)).toHaveLength(1);
  const killed = (await current()).loops.filter(({ reason }) => reason === "killed").map(({ name }) => name);
  expect(killed).toEqual(["fix-1", "fix-2", "talker", FIRST, SECOND]);

  await press("Resume all");
  const run = await night.yard.untilLoop("talker", ({ state }) => state !== "stopped");
  const reasons = Object.fromEntries(run.loops.map(({ name, reason }) => [name, reason]));
  expect([reasons.slow, ...killed.map((name) => reasons[name])]).toEqual(["pass-limit", null, null, null, null, null]);
});
