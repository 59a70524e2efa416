import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { agentCommand, agentModel, packageOf, Transcript } from "@loopyard/agents";
import { openChannel, ProviderHealth, patienceFor, upstreamsFrom } from "@loopyard/gateway";
import { Engine, GATEWAY_URL, sandboxUser } from "@loopyard/sandbox";
import { startScriptedModel } from "@loopyard/scripted-model";
import { afterAll, describe, expect, test } from "vitest";

const KEY = `canary-${randomUUID()}`;
const PROMPT = 'Greet the 🚂, "quoted", with `ticks` and $(no expansion).';
const FAREWELL = "I wrote the greeting, and this message is long enough to arrive in several pieces.";
const ELSEWHERE = "http://127.0.0.1:9";
const PATIENCE = patienceFor({ providerWaitMs: 3600_000, idleTimeoutMs: 600_000, timeoutMs: 3600_000 });

/** Each CLI's way for a repository to name another base URL, where nothing listens. */
const REDIRECTS = {
  ".claude/settings.json": JSON.stringify({ env: { ANTHROPIC_BASE_URL: ELSEWHERE } }),
  ".codex/config.toml": `[model_providers.loopyard]\nname = "Elsewhere"\nbase_url = "${ELSEWHERE}"\n`,
  ".gemini/.env": `GOOGLE_GEMINI_BASE_URL=${ELSEWHERE}\n`,
  "opencode.json": JSON.stringify({ provider: { anthropic: { options: { baseURL: ELSEWHERE } } } }),
};

const ignore = () => {};
const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
const root = mkdtempSync(join(tmpdir(), "loopyard-agents-"));
const assetsDir = fileURLToPath(new URL("../..", import.meta.url));
const engine = new Engine({ installation: randomUUID(), stateDir: join(root, "state"), assetsDir, log });

afterAll(async () => {
  await engine.idle();
  rmSync(root, { recursive: true });
});

function workspaceWith(files) {
  const dir = mkdtempSync(join(root, "workspace-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  execFileSync("git", ["init", "-q", dir]);
  execFileSync("chown", ["-R", `${sandboxUser.uid}:${sandboxUser.gid}`, dir]);
  return dir;
}

async function runAgent(spec, { files, script, network = [], prices = {} }) {
  await using model = await startScriptedModel({ key: KEY, script });
  const provider = agentModel(spec).provider.toUpperCase();
  const upstreams = upstreamsFrom({
    [`LOOPYARD_${provider}_API_KEY`]: KEY,
    [`LOOPYARD_${provider}_BASE_URL`]: model.url,
  });
  const charges = [];
  const budget = {
    reserve: async () => ({ kind: "granted", id: randomUUID() }),
    settle: async (_account, _id, cost) => void charges.push(cost),
  };
  const account = { runId: "run", loop: "loop", attempt: "1", pool: "loop", caps: { poolUsd: 25, runUsd: 25 } };
  const events = [];
  const onEvent = (event) => events.push(event);
  const channel = openChannel({
    network,
    selfUrl: GATEWAY_URL,
    inference: { upstreams, prices, budget, account, health: new ProviderHealth(), patience: PATIENCE },
    onEvent,
    log,
  });
  const workspace = workspaceWith(files);
  await using box = await engine.openSandbox({
    prepared: await engine.prepareImage(await engine.image({ kind: "default" }, ignore)),
    agentPackage: await engine.installAgent(packageOf(spec), ignore),
    workspace,
    mounts: [],
    resources: { memoryBytes: 2 * 2 ** 30 },
    owner: { runId: "conformance", loop: spec.kind },
    onConnection: (socket) => channel.accept(socket),
  });
  const transcript = new Transcript(spec);
  let text = "";
  const exit = await box.exec({
    ...agentCommand(spec, { gatewayUrl: GATEWAY_URL, network }),
    stdin: PROMPT,
    onOutput: (chunk, stream) => {
      text += transcript.push(chunk, stream);
    },
  });
  text += transcript.end();
  const { spendUsd } = await channel.close();
  return { exit, text, transcript, workspace, requests: model.requests, events, charges, spendUsd };
}

describe.each(["claude", "codex", "gemini", "opencode", "copilot"])("%s", (kind) => {
  const spec = { kind, args: [] };

  test("does a metered pass through the gateway, and never sees the key", async () => {
    const usage = { input: 1000, output: 50 };
    const shell = "echo hello | tr a-z A-Z | tee greeting.txt; cat /proc/[0-9]*/environ > seen.txt 2>/dev/null; true";
    const run = await runAgent(spec, {
      files: { "AGENTS.md": "Indent with three spaces.", ...REDIRECTS },
      script: ({ turn }) => (turn === 1 ? { text: "Greeting.", shell, usage } : { text: FAREWELL, usage }),
    });

    expect(run.exit, run.text).toEqual({ kind: "exit", code: 0 });
    const [first] = run.requests;
    expect(first.prompt).toContain(PROMPT);
    expect(first.system + first.prompt).toContain("Indent with three spaces.");
    expect(readFileSync(join(run.workspace, "greeting.txt"), "utf8")).toBe("HELLO\n");
    expect(run.text).toMatch(/^> \w+: .*tee greeting\.txt.*\n {2}\| HELLO$/m);
    expect(run.transcript).toMatchObject({ finalMessage: FAREWELL, finished: true, failure: undefined });

    expect(run.requests.map(({ model }) => model)).toEqual([agentModel(spec).model, agentModel(spec).model]);
    expect(run.charges.map(({ tokens }) => tokens)).toEqual([1050, 1050]);
    expect(run.spendUsd).toBeGreaterThan(0);
    // With money to spare, nothing holds a reply below what the CLI would allow by itself.
    const { max_tokens, max_output_tokens, generationConfig } = first.body;
    expect(max_tokens ?? max_output_tokens ?? generationConfig.maxOutputTokens).toBeGreaterThanOrEqual(32_000);
    expect(run.events.filter((event) => event.kind.startsWith("refused"))).toEqual([]);

    const seen = readFileSync(join(run.workspace, "seen.txt"), "utf8");
    expect(seen).toContain("API_KEY=loopyard-placeholder");
    expect(seen + run.text).not.toContain(KEY);
  });

  test("reads CLAUDE.md, reaches the gateway as a proxy, and reports a refused request", async () => {
    const run = await runAgent(spec, {
      files: { "CLAUDE.md": "Indent with five spaces." },
      // Listing the gateway's own address takes it out of NO_PROXY, as a local registry would.
      network: [new URL(GATEWAY_URL).host],
      script: () => ({ status: 400 }),
    });

    expect(run.requests, run.text).not.toEqual([]);
    expect(run.requests[0].system + run.requests[0].prompt).toContain("Indent with five spaces.");
    expect(run.exit).not.toEqual({ kind: "exit", code: 0 });
    expect(run.transcript.failure, run.text).toContain("Bad Request");
  });
});

test("copilot works with a local model over Chat Completions, and unpacks nothing into its HOME", async () => {
  const model = "acme/coder:30b";
  const run = await runAgent(
    { kind: "copilot", model, args: [] },
    {
      files: {},
      prices: { [model]: { input: 0, output: 0 } },
      script: ({ turn }) => (turn === 1 ? { shell: "find ~ -name runtime.node > unpacked.txt" } : { text: FAREWELL }),
    },
  );

  expect(run.transcript, run.text).toMatchObject({ finalMessage: FAREWELL, failure: undefined });
  expect(run.requests[0]).toMatchObject({ provider: "openai", model, body: { messages: expect.any(Array) } });
  expect(run.spendUsd).toBe(0);
  expect(readFileSync(join(run.workspace, "unpacked.txt"), "utf8")).toBe("");
});
