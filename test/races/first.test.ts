import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serve } from "../dashboard/server.ts";
import { ASK, ask, DIME, PRICES } from "../money/spender.ts";
import { byPass, loopOf, outcomes, shell, startLatch, startYard } from "../support/index.ts";

/** Prints each entry's mark that is in any git object or file within reach. */
const LOOK = `marks=$({
  git cat-file --batch-all-objects --batch
  find /workspace /loopyard /home /tmp -type f -exec cat {} +
} 2>/dev/null | grep -aoE 'mark-of-race-[0-9]' | sort -u)
echo "$1 sees: [$(echo $marks | sed 's/mark-of-//g')]"
`;
const mark = 'echo "mark-of-$LOOPYARD_LOOP" | tee mark.txt "$LOOPYARD_NOTES_FILE" > ~/mark.txt';
const sightings = (log: string) => [...new Set(log.match(/\w+ sees: \[.*\]/g))].sort();

test("first, on a server: the leader cannot land, its rival wins unseen and unseeing, and the leader stops at once", async () => {
  await using latch = await startLatch();
  const leader = byPass(
    `${mark}; touch done broken`,
    latch.wait("sent-back"),
    `sh look.sh agent; ${ask}; touch half-mended; ${latch.wait("mending")}; ${ask}`,
  );
  const rival = byPass(latch.wait("waiting"), `${latch.wait("go")}; sh look.sh agent; ${mark}; touch done`);
  await using yard = await startYard({
    model: () => DIME,
    files: { ...ASK, "look.sh": LOOK },
    manifest: {
      prices: PRICES,
      loops: [
        {
          name: "race",
          prompt: "Go.",
          network: [latch.host],
          setup: "sh look.sh setup",
          checks: ["sh look.sh judge; test -f done"],
          race: [{ agent: leader }, { agent: rival }],
        },
        {
          name: "later",
          after: ["race"],
          prompt: "Go.",
          agent: shell("sh look.sh agent; touch later"),
          checks: ["test -f later"],
        },
      ],
      merge: { checks: ["sh look.sh gate; test ! -f broken"] },
    },
  });
  const { url, token } = await serve(yard);
  const env = { LOOPYARD_SERVER: url, LOOPYARD_TOKEN: token, LOOPYARD_REDIS_URL: join(yard.home, "redis/redis.sock") };
  const firstWorker = yard.start(["worker"], { env });
  const running = yard.startRun();
  await Promise.all([latch.reached("sent-back"), latch.reached("waiting")]);

  // The next worker has to fetch everything, from a repository that holds the leader's work.
  await firstWorker.kill("SIGINT");
  rmSync(join(yard.home, "worker/runs"), { recursive: true });
  yard.start(["worker"], { env });
  await latch.reached("mending");
  latch.release("go");
  await latch.left("mending");

  const { code, run } = await running.result();
  expect([code, outcomes(run)]).toEqual([
    0,
    {
      "race-1": "outraced: accepted interrupted interrupted",
      "race-2": "landed: interrupted accepted",
      later: "landed: accepted",
    },
  ]);
  expect(loopOf(run, "race-1").passes[2].ending.kind).toBe("outraced");
  expect(yard.model.requests).toHaveLength(1);
  expect(run.attention).toEqual([]);
  expect(yard.repo.show("mark.txt")).toBe("mark-of-race-2");
  expect(yard.repo.files()).not.toContain("broken");
  expect(yard.repo.files("refs/loopyard/yard-1/race-1/pass-3")).toContain("half-mended");

  const seenBy = async (loop: string) => sightings((await yard.cli("logs", loop)).stdout);
  const byWinner = await seenBy("race-2");
  expect(byWinner).toEqual(
    expect.arrayContaining(["agent sees: []", "setup sees: [race-2]", "judge sees: [race-2]", "gate sees: [race-2]"]),
  );
  expect(byWinner.join()).not.toContain("race-1");
  expect((await seenBy("race-1")).join()).not.toContain("race-2");
  expect(yard.prompt("race-2", 2)).not.toContain("race-1");
  // The search can find a loser's commit where there is one: a loop outside the race has the whole repository.
  expect(await seenBy("later")).toContain("agent sees: [race-1 race-2]");
});
