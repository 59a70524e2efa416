import { expect, test } from "vitest";
import { outcomes, startYard } from "../support/index.ts";
import { startInbox } from "./inbox.ts";
import { ASK, ask, DIME, finish, loop, PRICES } from "./spender.ts";

const KINDS = ["ntfy", "slack", "discord", "webhook"];

test("every kind of target hears of every event once, though it fails at first, and holds up no loop", async () => {
  const loops = [
    loop("dear", `${ask} && ${finish}`, { limits: { budgetUsd: 0.12 } }),
    loop("stuck", `echo 'Ask <!channel> or @everyone, *now*.' > "$LOOPYARD_BLOCKED_FILE"`),
    loop("vetted", finish, { checks: [{ approve: true }], minPasses: 1 }),
  ];
  // Every target hangs on the first try of each notification until a loop has landed, and then turns it down.
  const inbox = await startInbox((_path, tries) => (tries === 1 ? landed.then(() => 503) : 200));
  const yard = await startYard({
    manifest: { prices: PRICES, notify: KINDS.map((kind) => ({ kind, urlEnv: kind.toUpperCase() })), loops },
    files: ASK,
    model: () => DIME,
    env: Object.fromEntries(KINDS.map((kind) => [kind.toUpperCase(), `${inbox.url}/${kind}`])),
  });
  const running = yard.startRun();
  const landed = yard.untilLoop("dear", ({ state }) => state === "done");
  await yard.untilLoop("vetted", ({ awaitingApproval }) => awaitingApproval);
  await inbox.until("/webhook", 4);
  await yard.cli("approve", "vetted");

  const [ntfy, slack, discord, webhook] = await Promise.all(KINDS.map((kind) => inbox.until(`/${kind}`, 6)));

  await running.result();
  expect(outcomes(await yard.status())).toMatchObject({ dear: "landed: accepted", vetted: "landed: accepted" });
  const parsed = (list) => list.map(({ body }) => JSON.parse(body));
  expect(
    parsed(webhook)
      .map(({ event, loop }) => `${event} ${loop}`)
      .sort(),
  ).toEqual(["approval vetted", "budget dear", "finished null", "landed dear", "landed vetted", "stopped stuck"]);
  expect(ntfy.find(({ headers }) => headers.title === "Loopyard yard-1: budget")).toMatchObject({
    headers: { priority: "high" },
    body: "dear is past 80% of its budget: $0.10 of $0.12.",
  });
  expect(parsed(slack).find(({ text }) => text.includes("blocked")).text).toContain("Ask &lt;!channel&gt; or");
  expect(parsed(discord).find(({ content }) => content.includes("blocked"))).toMatchObject({
    content: expect.stringContaining("\\*now\\*"),
    allowed_mentions: { parse: [] },
  });
});
