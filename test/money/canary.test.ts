import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { docker, MODEL_KEY, outcomes, startLatch, startYard } from "../support/index.ts";
import { listen } from "../support/listen.ts";
import { startTls } from "../support/tls.ts";
import { startInbox } from "./inbox.ts";
import { ASK, ask, DIME, finish, loop, PRICES } from "./spender.ts";

function filesIn(dir: string) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

test("keys, tokens, passwords and notification URLs show up nowhere, even when they are echoed or fail", async () => {
  const topic = `canary-${randomUUID()}`;
  await using latch = await startLatch();
  const inbox = await startInbox((_path, tries) => (tries === 1 ? 500 : 200));
  const [token, password] = [`token-${randomUUID()}`, `password-${randomUUID()}`];
  const registry = await startTls(
    `http://${await listen(
      createServer(({ headers: { authorization } }, response) => {
        const echoed = `Registry got ${authorization}, which is ${atob(authorization.slice("Basic ".length))}.`;
        response.setHeader("x-echo", echoed).end(echoed);
      }),
    )}`,
  );
  const look = `env; curl -sSi ${registry.url}; cat "$NODE_EXTRA_CA_CERTS"`;
  const reach = {
    network: [registry.host],
    credentials: [{ host: registry.host, tokenEnv: "LOOPYARD_SECRET_NPM", user: "me" }],
  };
  const agent = `(${look}; ${ask}; ${ask}) | tee seen.txt "$LOOPYARD_NOTES_FILE"; ${finish}`;
  const loops = [
    loop("first", agent, { ...reach, setup: look, checks: ["env; test -f first.done"] }),
    loop("held", `${latch.wait("held")}; ${finish}`, { network: [latch.host] }),
  ];
  const echo = { status: 400, body: { error: { message: `Echo of ${MODEL_KEY}.` } } };
  const yard = await startYard({
    manifest: { prices: PRICES, notify: [{ kind: "ntfy", urlEnv: "PHONE" }], loops },
    files: ASK,
    model: () => (yard.model.requests.length === 1 ? echo : DIME),
    env: {
      PHONE: `${inbox.url}/${topic}`,
      LOOPYARD_SECRET_NPM: token,
      HTTPS_PROXY: inbox.url.replace("//", `//me:${password}@`),
      NODE_EXTRA_CA_CERTS: registry.caFile,
    },
  });
  const running = yard.startRun();
  await Promise.all([latch.reached("held"), inbox.until(`/${topic}`, 1)]);

  const places: Record<string, string> = {};
  const containers = await Promise.all((await yard.containers()).map(({ Id }) => docker(`/containers/${Id}/json`)));
  places.inspect = JSON.stringify(containers);
  const first = "/runs/yard-1/loops/first";
  for (const path of ["/runs", "/runs/yard-1", "/workers", first, `${first}/passes/1`, `${first}/diff`]) {
    const reply = await yard.api(path);
    expect(reply.status, path).toBe(200);
    places[path] = await reply.text();
  }
  latch.release("held");
  const { run, stdout, stderr } = await running.result();
  await inbox.until(`/${topic}`, 3);
  places.terminal = stdout + stderr + (await yard.cli("report")).stdout;
  places.commits = yard.repo.git("log", "--all", "--patch");
  for (const file of filesIn(yard.home)) places[file] = readFileSync(file, "latin1");

  const holding = (text: string) => Object.keys(places).filter((place) => places[place].includes(text));
  expect(outcomes(run)).toEqual({ first: "landed: accepted", held: "landed: accepted" });
  expect([MODEL_KEY, topic, token, btoa(`me:${token}`), password, "PRIVATE KEY"].flatMap(holding)).toEqual([]);
  // The search does reach the places where a secret would have been. Redis's file has every write that it took.
  expect(holding("Echo of")).toEqual(expect.arrayContaining(["commits", expect.stringMatching(/log\.txt$/)]));
  expect(holding("Registry got Basic ***")).toEqual(
    expect.arrayContaining(["commits", expect.stringMatching(/log\.txt$/)]),
  );
  expect(holding("answered 500")).toEqual(
    expect.arrayContaining([expect.stringMatching(/\.aof$/), expect.stringMatching(/controller\.log$/)]),
  );
  expect(places.inspect).toContain('"Env"');
});
