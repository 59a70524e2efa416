import { createServer } from "node:http";
import { expect, test } from "vitest";
import { loopOf, MODEL_KEY, outcomes, startYard } from "../support/index.ts";
import { listen } from "../support/listen.ts";
import { startTls } from "../support/tls.ts";
import { startInbox } from "./inbox.ts";
import { ASK, ask, askerOf, DIME, finish, loop, PRICES } from "./spender.ts";

const limited = (seconds: number) => ({ status: 429, headers: { "retry-after": String(seconds) } });

test("a long rate limit delays its provider's loops with no pass used, while the others land", async () => {
  const cli = (kind: string) => ({ ...loop(kind, ""), agent: { kind }, limits: { passes: 1 } });
  let refused = false;
  const yard = await startYard({
    manifest: { loops: [cli("claude"), cli("codex"), cli("gemini")] },
    model({ provider, turn }) {
      if (provider !== "anthropic" || refused) return turn === 1 ? { shell: finish } : { text: "Done." };
      refused = true;
      return limited(31);
    },
  });
  const tls = await startTls(yard.model.url);
  Object.assign(yard.env, { LOOPYARD_ANTHROPIC_BASE_URL: tls.url, NODE_EXTRA_CA_CERTS: tls.caFile });
  const running = yard.startRun();

  const delayed = loopOf(await yard.untilLoop("claude", ({ resumesAt }) => resumesAt), "claude");
  expect(delayed).toMatchObject({ state: "waiting", passesUsed: 0, spendUsd: 0 });
  const { run, stderr } = await running.result();

  expect(stderr).toMatch(/claude: .*anthropic is limiting requests \(HTTP 429\)\. It tries again at \d\d:\d\d/);
  expect(outcomes(run)).toEqual({ claude: "landed: accepted", codex: "landed: accepted", gemini: "landed: accepted" });
  expect(loopOf(run, "claude").passes[0].startedAt >= delayed.resumesAt).toBe(true);
  expect(run.loops.every(({ spendUsd }) => spendUsd > 0)).toBe(true);
  expect((await yard.cli("logs", "codex")).stdout).toMatch(/^> \w+: .*touch.*Done\./ms);
});

test("a short rate limit is waited out in the pass, and words about one change nothing", async () => {
  const words =
    '429 rate_limit_error: usage limit reached. {"error": {"type": "billing_error"}} Your credit balance is too low';
  const loops = [
    loop("short", `${ask} && ${finish}`),
    loop("words", `${ask}; echo '${words}' >&2; exit 1`, { limits: { passes: 1 } }),
  ];
  let tries = 0;
  const yard = await startYard({
    manifest: { prices: PRICES, loops },
    files: ASK,
    model: (request) => (askerOf(request) === "short" && ++tries === 1 ? limited(2) : { ...DIME, text: words }),
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ short: "landed: accepted", words: "pass-limit: unchanged" });
  expect({ tries, spendUsd: loopOf(run, "short").spendUsd }).toEqual({ tries: 2, spendUsd: 0.1 });
});

test("a silent agent lives while its reply streams in, and is idle without one", async () => {
  const provider = createServer((_request, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    let pings = 0;
    const timer = setInterval(() => response[++pings < 35 ? "write" : "end"]('data: {"type":"ping"}\n\n'), 200);
    response.on("close", () => clearInterval(timer));
  });
  const loops = [loop("streaming", `${ask} >/dev/null && ${finish}`), loop("silent", "sleep 600")];
  const yard = await startYard({
    manifest: { prices: PRICES, defaults: { limits: { idleTimeout: "5s", passes: 1 } }, loops },
    files: ASK,
    env: { LOOPYARD_ANTHROPIC_BASE_URL: `http://${await listen(provider)}` },
  });

  const { run } = await yard.run();

  expect(outcomes(run)).toEqual({ streaming: "landed: accepted", silent: "pass-limit: unchanged" });
  expect(loopOf(run, "silent").passes[0].ending.kind).toBe("idle");
});

test("a bad key pauses the run and notifies, and the right key takes it on", async () => {
  const inbox = await startInbox();
  const yard = await startYard({
    manifest: {
      prices: PRICES,
      notify: [{ kind: "webhook", urlEnv: "HOOK" }],
      loops: [loop("a", `${ask} && ${finish}`)],
    },
    files: ASK,
    model: () => DIME,
    env: { HOOK: `${inbox.url}/hook`, LOOPYARD_ANTHROPIC_API_KEY: "a-wrong-key" },
  });

  const running = yard.startRun();

  const paused = await yard.until(({ state }) => state === "paused");

  expect(paused).toMatchObject({ pause: { cause: "provider" }, loops: [{ passes: [] }] });
  expect(JSON.parse((await inbox.until("/hook", 1))[0].body)).toMatchObject({
    event: "paused",
    text: expect.stringContaining("(HTTP 401). Check LOOPYARD_ANTHROPIC_API_KEY"),
  });

  await yard.start(["resume", "--all"], { env: { LOOPYARD_ANTHROPIC_API_KEY: MODEL_KEY } }).ended;
  expect(outcomes((await running.result()).run)).toEqual({ a: "landed: accepted" });
});
