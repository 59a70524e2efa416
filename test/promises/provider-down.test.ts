import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { startInbox } from "../money/inbox.ts";
import { ASK, ask, finish, loop, PRICES, work } from "../money/spender.ts";
import { loopOf, outcomes, startYard } from "../support/index.ts";

test("a provider whose port is closed is told of, stops only its own loop, and is taken up by resume", async () => {
  const provider = createServer((_request, response) => {
    response.end(JSON.stringify({ usage: { input_tokens: 1, output_tokens: 1 } }));
  });
  await once(provider.listen(0, "127.0.0.1"), "listening");
  const { port } = provider.address();
  await once(provider.close(), "close");
  const inbox = await startInbox();
  const yard = await startYard({
    manifest: {
      prices: PRICES,
      providerWait: "8s",
      notify: [{ kind: "webhook", urlEnv: "LOOPYARD_NOTIFY_HOOK" }],
      loops: [
        loop("needy", `${work}; ${ask} && ${finish}`, { limits: { duration: "20s", passes: 1 } }),
        loop("other", finish),
      ],
    },
    files: ASK,
    env: { LOOPYARD_NOTIFY_HOOK: `${inbox.url}/hook`, LOOPYARD_ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}` },
  });
  const running = yard.startRun();

  const warned = await yard.until(({ attention }) => attention.length > 0);
  const warning =
    /^anthropic cannot be reached \(ECONNREFUSED\)\. Loops that wait for anthropic: needy\. Unless .* by about .*UTC/;
  expect(warned.attention).toMatchObject([{ kind: "outage", message: expect.stringMatching(warning) }]);
  const { run } = await running.result();

  expect(outcomes(run)).toEqual({ needy: "provider-down: accepted", other: "landed: accepted" });
  expect(loopOf(run, "needy")).toMatchObject({ passesUsed: 0, detail: expect.stringContaining("ECONNREFUSED") });
  expect(run.attention).toMatchObject([{ kind: "stopped", commands: ["loopyard resume needy"] }]);
  const notices = (await inbox.until("/hook", 4)).map(({ body }) => JSON.parse(body));
  expect(notices.map(({ event }) => event).sort()).toEqual(["finished", "landed", "outage", "stopped"]);

  await once(provider.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => void provider.close());
  await yard.cli("resume", "needy");
  const resumed = await yard.until(({ counts, state }) => counts.done === 2 && state === "finished");
  expect(outcomes(resumed).needy).toBe("landed: accepted accepted");
});
