import { randomUUID } from "node:crypto";
import { copyFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startForge } from "../merging/forge.ts";
import { startInbox } from "../money/inbox.ts";
import { ASK, ask, DIME, finish, loop, PRICES } from "../money/spender.ts";
import { fileLoop, loopOf, outcomes, startLatch, startYard, writeFiles } from "../support/index.ts";
import { listen } from "../support/listen.ts";
import { Company } from "./company.ts";

const BASE = process.env.LOOPYARD_BASE_IMAGE ?? "node:20-bookworm";
const PASSWORD = "pr0xy/pass#word";

test("behind a proxy that inspects TLS, the missing CA is named, and once it is set everything gets through", async () => {
  const company = new Company();
  const proxy = await company.startProxy("me", PASSWORD);
  await using latch = await startLatch();
  const inbox = await startInbox();
  const asked = [];
  const plain = await listen(
    createServer(({ url }, response) => {
      asked.push(url);
      response.setHeader("content-type", "application/json").end("{}");
    }),
  );
  const [port, tlsPort] = [plain.split(":")[1], await company.secure(`http://${plain}`)];
  const [web, secureWeb] = [`http://web.example.test:${port}`, `https://web.example.test:${tlsPort}`];
  const fetchAll = (who: string) =>
    [
      `curl -fsS ${secureWeb}/${who}/curl`,
      `curl -fsS ${web}/${who}/plain`,
      `npm ping --update-notifier=false --fetch-retries=0 --registry ${secureWeb}/${who}/npm/`,
    ].join(" && ");
  const probes = [
    "env",
    ...["intranet", "unnamed"].map((name) => `curl -s http://${name}.example.test:${port}/${name}`),
    `curl -s http://forbidden.example.test:${port}/forbidden`,
    'grep -c "BEGIN CERT" "$SSL_CERT_FILE"',
  ].join("; ");
  const network = ["web.example.test", "intranet.example.test", "forbidden.example.test", "*"];
  const loops = [
    loop("model", `${latch.wait("model")} && ${ask} && ${finish}`, { network: [latch.host] }),
    fileLoop("tools", `${fetchAll("agent")} || exit; (${probes}) > seen.txt`, {
      setup: fetchAll("setup"),
      network,
    }),
    fileLoop("built", "cp /build-env build-env.txt", { image: { build: "image/Dockerfile" } }),
  ];
  const yard = await startYard({
    manifest: { prices: PRICES, notify: [{ kind: "ntfy", urlEnv: "LOOPYARD_NOTIFY_PHONE" }], loops },
    files: {
      ...ASK,
      "image/Dockerfile": `FROM ${BASE}\nRUN ${fetchAll("build")} \\\n && env > /build-env # ${randomUUID()}\n`,
    },
    model: () => DIME,
  });
  Object.assign(yard.env, {
    https_proxy: proxy.url(),
    HTTP_PROXY: proxy.url(),
    NODE_OPTIONS: proxy.nodeOptions,
    LOOPYARD_ANTHROPIC_BASE_URL: `https://model.example.test:${await company.secure(yard.model.url)}`,
    LOOPYARD_NOTIFY_PHONE: `https://hooks.example.test:${await company.secure(inbox.url)}/phone`,
  });

  // A command that follows the run keeps its controller up, with the environment that it was started with.
  const following = yard.startRun();
  await yard.until((run) => run.loops.filter(({ state }) => state === "stopped").length === 2);
  latch.release("model");
  const untrusting = await yard.until((run) => run.state === "paused");
  const advice = /set NODE_EXTRA_CA_CERTS to a PEM file/;
  expect(JSON.stringify(untrusting.attention)).toMatch(/anthropic cannot be reached.*NODE_EXTRA_CA_CERTS/);
  expect(loopOf(untrusting, "tools").detail).toMatch(advice);
  expect(loopOf(untrusting, "built").detail).toMatch(advice);

  copyFileSync(proxy.caFile, join(yard.root, "ca.pem"));
  yard.env.NODE_EXTRA_CA_CERTS = "../ca.pem";
  await yard.cli("resume", ...loops.map(({ name }) => name));
  const { run } = await following.result();

  expect(Object.values(outcomes(run))).toEqual(loops.map(() => expect.stringMatching(/^landed/)));
  const paths = ["setup", "agent", "build"].flatMap((who) => ["curl", "plain", "npm"].map((how) => `/${who}/${how}`));
  expect(new Set(asked.map((url) => url.replace(/\/-\/ping.*/, "")))).toEqual(new Set(paths));
  await inbox.until("/phone", 1);
  const warnings = loopOf(run, "tools").warnings.join("\n");
  expect(warnings).toMatch(/intranet.* was refused: its address 127.0.0.1 is not public/);
  expect(warnings).toMatch(/unnamed.* was refused: only the proxy can look it up/);
  expect(warnings).toMatch(/forbidden.* The proxy in HTTP_PROXY forbids this host/);
  const seen = yard.repo.show("seen.txt");
  expect(Number(seen.split("\n").at(-1))).toBeGreaterThan(100);
  expect(yard.repo.show("build-env.txt")).toMatch(/^HTTPS_PROXY=http/m);
  const history = yard.repo.git("log", "--all", "--patch");
  for (const form of [PASSWORD, encodeURIComponent(PASSWORD), btoa(`me:${PASSWORD}`)])
    expect(history).not.toContain(form);

  yard.repo.git("clone", "-q", "--bare", ".", join(yard.root, "app.git"));
  await using forge = await startForge(yard.root, "git-password");
  const repo = `https://git.example.test:${await company.secure(forge.url)}/app.git`;
  writeFiles(yard.root, {
    "remote.yaml": JSON.stringify({ repo, loops: [fileLoop("tools")] }),
    gitconfig: `[http]\nextraHeader = Authorization: Basic ${btoa("bot:git-password")}\n`,
  });
  const onRemote = (command: string, env = {}) =>
    yard.start([command, "../remote.yaml"], { env: { GIT_CONFIG_GLOBAL: join(yard.root, "gitconfig"), ...env } }).ended;
  expect((await onRemote("run", { NODE_EXTRA_CA_CERTS: "" })).stderr).toMatch(advice);
  expect(await onRemote("run")).toMatchObject({ code: 0 });

  const requests = await proxy.stop();
  expect(requests).toContainEqual(expect.stringMatching(/^POST https:\/\/model.example.test:\d+\/v1\/messages/));
  expect(requests.filter((request) => /127\.0\.0\.1|localhost|intranet|unnamed/.test(request))).toEqual([]);
});
