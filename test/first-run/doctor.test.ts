import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MODEL_KEY, startYard } from "../support/index.ts";
import { listen } from "../support/listen.ts";
import { startTls } from "../support/tls.ts";

const TOKEN = "registry-token-canary";

test("doctor proves what a run needs at no cost, and each failure names its fix", async () => {
  const registry = createServer(({ headers }, response) => {
    response.writeHead(headers.authorization === `Bearer ${TOKEN}` ? 200 : 401).end();
  });
  const tls = await startTls(`http://${await listen(registry)}`);
  const host = new URL(tls.url).host;
  const plain = await listen(createServer((_, response) => response.end()));
  const loop = {
    name: "fix",
    prompt: "Fix it.",
    checks: ["true"],
    image: process.env.LOOPYARD_BASE_IMAGE ?? "node:20-bookworm",
    setup: { run: "true", network: [host, plain] },
    network: [host],
    credentials: [{ host, tokenEnv: "LOOPYARD_SECRET_NPM" }],
  };
  await using yard = await startYard({ manifest: { loops: [loop] }, model: () => ({ text: "This costs money." }) });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: yard.repo.dir });
  git("remote", "add", "origin", yard.repo.dir);
  const trusting = { NODE_EXTRA_CA_CERTS: tls.caFile, LOOPYARD_SECRET_NPM: TOKEN };

  const well = await yard.start(["doctor"], {
    env: { ...trusting, LOOPYARD_GEMINI_API_KEY: "", LOOPYARD_GEMINI_BASE_URL: "" },
  }).ended;

  expect(well.code, well.stdout + well.stderr).toBe(0);
  const model = new URL(yard.model.url).host;
  expect(well.stdout.split("\n\n")[1].trimEnd().split("\n")).toEqual([
    `ok    provider  anthropic at ${model} answers`,
    `ok    provider  openai at ${model} answers`,
    `ok    registry  ${host} answers a request with LOOPYARD_SECRET_NPM`,
    `ok    registry  ${plain} answers`,
    `ok    forge     git can read ${yard.repo.dir}`,
    "ok    sandbox   started, and wrote and committed a file in a worktree",
    `ok    image     ${loop.image} can be a sandbox`,
  ]);
  expect(existsSync(join(yard.home, "doctor/1/scratch"))).toBe(false);

  git("remote", "set-url", "origin", join(yard.root, "gone.git"));
  const noEngine = { DOCKER_HOST: `unix://${yard.root}/none.sock` };
  const wrongKeys = { LOOPYARD_ANTHROPIC_API_KEY: "wrong-canary", LOOPYARD_OPENAI_API_KEY: "wrong-canary" };
  const [wrong, untrusting] = await Promise.all([
    yard.start(["doctor"], { env: { ...noEngine, ...trusting, ...wrongKeys, LOOPYARD_SECRET_NPM: "wrong-canary" } })
      .ended,
    yard.start(["doctor"], { env: { ...noEngine, LOOPYARD_SECRET_NPM: TOKEN, LOOPYARD_ANTHROPIC_BASE_URL: tls.url } })
      .ended,
  ]);

  expect([wrong.code, untrusting.code]).toEqual([3, 3]);
  expect(wrong.stdout).toMatch(/^FAIL +provider +anthropic .*HTTP 401.*LOOPYARD_ANTHROPIC_API_KEY/m);
  // No run of this manifest needs OpenAI or `origin`.
  expect(wrong.stdout).toMatch(/^note +provider +openai .*HTTP 401.*LOOPYARD_OPENAI_API_KEY/m);
  expect(wrong.stdout).toMatch(/^FAIL +registry .*refused LOOPYARD_SECRET_NPM/m);
  expect(wrong.stdout).toMatch(/^note +forge .*gone\.git.*\n.*git remote set-url/m);
  expect(untrusting.stdout).toMatch(/^FAIL +provider +anthropic .*NODE_EXTRA_CA_CERTS/m);
  expect(untrusting.stdout).toMatch(/^FAIL +registry .*NODE_EXTRA_CA_CERTS/m);
  expect(well.stdout + wrong.stdout + untrusting.stdout).not.toMatch(new RegExp(`canary|${MODEL_KEY}`));
  expect(yard.model.requests).toEqual([]);
});
