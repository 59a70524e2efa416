import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ensurePostgresImage, ensureRedisServiceImage } from "../../scripts/setup/service-images.mjs";
import { docker } from "../support/docker.ts";
import { byPass, fileLoop, loopOf, outcomes, shell, startLatch, startYard, type Yard } from "../support/index.ts";
import { listen } from "../support/listen.ts";

let postgres: string;
let redis: string;

beforeAll(async () => {
  postgres = await ensurePostgresImage(process.env.DOCKER_HOST);
  redis = await ensureRedisServiceImage(process.env.DOCKER_HOST);
}, 900_000);

const tellRedis = (words: string) => `bash -c 'exec 3<>/dev/tcp/cache/6379; echo ${words} >&3; head -1 <&3'`;

async function servicesOf(yard: Yard) {
  return (await yard.containers()).filter(({ Labels }) => Labels["loopyard.role"] === "service");
}

test("each sandbox and judge has a new PostgreSQL and a new Redis, and their logs are kept", async () => {
  const env = { POSTGRES_PASSWORD: "test", POSTGRES_HOST_AUTH_METHOD: "trust" };
  const app = {
    name: "app",
    prompt: "Write seed.sql.",
    services: { db: { image: postgres, env, port: 5432, ready: "pg_isready" }, cache: { image: redis } },
    // Either half fails on a service that has been used before.
    start: `node sql.cjs 'create table notes (text text)' && ${tellRedis("INCR starts")} | grep :1`,
    agent: shell(`set -e
      node sql.cjs "insert into notes values ('the agent was here')"
      node sql.cjs 'select * from no_such_table' || echo "direct: $NO_PROXY"
      echo "insert into notes values ('seeded')" > seed.sql`),
    checks: [`node sql.cjs "$(cat seed.sql)" && test "$(node sql.cjs 'select * from notes')" = seeded`],
  };
  const files = { "sql.cjs": readFileSync(new URL("sql.cjs", import.meta.url), "utf8") };
  await using yard = await startYard({ manifest: { loops: [app] }, files });

  expect((await yard.cli("validate")).stdout).toContain(`services   db: ${postgres} on localhost:5432\n`);
  expect(outcomes((await yard.run()).run)).toEqual({ app: "landed: accepted" });
  expect(yard.prompt("app", 1)).toContain(`- db: ${postgres} on localhost:5432, started with POSTGRES_PASSWORD=test`);
  const { stdout } = await yard.cli("logs", "app", "--pass", "1");
  expect(stdout).toMatch(/^db \| .*relation "no_such_table" does not exist/m);
  expect(stdout).toMatch(/^cache \| .*Ready to accept connections/m);
  expect(stdout).toMatch(/^direct: .*localhost.*,db,cache$/m);
  await expect.poll(() => yard.containers(), { timeout: 60_000 }).toEqual([]);
});

test("a service that fails costs no pass and no work, and only a commit that stops one is blamed for it", async () => {
  await using latch = await startLatch();
  const emptyRegistry = await listen(createServer((_request, response) => response.writeHead(404).end()));
  const vanishing = `${emptyRegistry}/vanishing`;
  const tag = () => docker(`/images/${redis}/tag?repo=${vanishing}&tag=latest`, undefined, "POST");
  const untag = () => docker(`/images/${vanishing}`, undefined, "DELETE");
  await tag();
  onTestFinished(untag);
  const cache = { image: redis, port: 6379 };
  const loops = [
    fileLoop("unset", ":", { services: { db: { image: postgres, port: 5432 } } }),
    fileLoop("vanish", `[ $LOOPYARD_PASS = 2 ] || ${latch.wait("vanish")}`, {
      services: { cache: { ...cache, image: vanishing } },
      network: [latch.host],
      limits: { passes: 1 },
    }),
    fileLoop("killer", ":", {
      services: { cache },
      agent: byPass("touch killer.txt stop", "rm stop"),
      checks: [`if [ -e stop ]; then ${tellRedis("SHUTDOWN NOSAVE")}; fi; test -f killer.txt`],
    }),
  ];
  await using yard = await startYard({ manifest: { loops } });
  const running = yard.startRun();
  await latch.reached("vanish");
  await untag();
  latch.release("vanish");
  const { run } = await running.result();

  expect(outcomes(run)).toEqual({
    unset: "setup-failed:",
    vanish: "setup-failed: interrupted",
    killer: "landed: accepted accepted",
  });
  const unset = run.attention.find(({ loop }) => loop === "unset");
  expect(unset?.message).toMatch(/The service db .* exited with code \d before it was ready.*uninitialized/s);
  expect(unset?.commands).toEqual(["loopyard logs unset", "loopyard run --continue", "loopyard resume unset"]);
  expect((await yard.cli("logs", "unset")).stdout).toMatch(/^db \| .*POSTGRES_PASSWORD/m);
  expect(run.attention.find(({ loop }) => loop === "vanish")?.message).toContain(`cache (${vanishing}) has no image`);
  expect(yard.prompt("killer", 2)).toMatch(/the service cache .* while the checks ran, twice/);

  await tag();
  const gone = fileLoop("unset", ":", { services: { db: `${emptyRegistry}/gone` } });
  yard.repo.write({ "loopyard.yaml": JSON.stringify({ loops: [gone, ...loops.slice(1)] }) });
  const { run: again, stderr } = await yard.run("--continue");
  expect(stderr).toContain(`warning: Whatever needs the service db will stop. The image ${emptyRegistry}/gone`);
  expect(outcomes(again).vanish).toBe("landed: interrupted accepted");
  const [interrupted] = loopOf(again, "vanish").passes;
  expect(interrupted?.ending).toEqual({ kind: "exit", code: 0 });
  expect(yard.prompt("vanish", 2)).toContain(`git cherry-pick -n ${interrupted?.commit}`);
});

test("a service ends with a killed loop, and with a killed worker; one that the gate lacks pauses the run", async () => {
  await using latch = await startLatch();
  const more = { services: { cache: { image: redis, port: 6379 } }, network: [latch.host] };
  const loops = ["a", "b"].map((name) => fileLoop(name, `[ $LOOPYARD_PASS = 2 ] || ${latch.wait(name)}`, more));
  const defaults = { services: { cache: { image: redis, port: 6379, command: ["redis-server", "--no-such", "x"] } } };
  await using yard = await startYard({ manifest: { defaults, loops, merge: { checks: ["true"] } } });
  const first = yard.startRun();
  await Promise.all([latch.reached("a"), latch.reached("b")]);

  const running = async () =>
    (await servicesOf(yard)).filter(({ State }) => State === "running").map(({ Labels }) => Labels["loopyard.loop"]);
  await yard.cli("kill", "a");
  await expect.poll(running, { timeout: 60_000 }).toEqual(["b"]);
  process.kill(first.pid, "SIGSTOP");
  process.kill(yard.controller().pid, "SIGKILL");
  await first.kill("SIGKILL");
  await expect.poll(running, { timeout: 60_000 }).toEqual([]);

  const second = yard.startRun();
  const run = await yard.until(({ pause }) => pause?.cause === "fault");
  expect(run.pause?.message).toMatch(/^The service cache .* exited with code 1 before it was ready.*no-such/s);
  expect(run.attention[0]?.commands).toEqual(["loopyard run --continue", "loopyard resume --all"]);
  await expect.poll(() => yard.containers(), { timeout: 60_000 }).toEqual([]);

  yard.repo.write({ "loopyard.yaml": JSON.stringify({ loops, merge: { checks: ["true"] } }) });
  expect(outcomes((await yard.run("--continue")).run).b).toBe("landed: interrupted accepted");
  await second.ended;
});
