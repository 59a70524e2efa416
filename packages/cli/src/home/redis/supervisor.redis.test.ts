import { once } from "node:events";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { inAnotherProcess, longHome } from "../../../test/homes.ts";
import { silent } from "../../engine.ts";
import { privateFolder } from "../home.ts";
import { lockHolder } from "../lock.ts";
import { dial } from "./server.ts";
import { superviseRedis } from "./supervisor.ts";

async function ask(path: string, command: string) {
  const line = await dial({ path });
  if (!line) return "";
  line.write(`${command}\r\n`);
  const [reply] = await once(line, "data");
  line.destroy();
  return String(reply);
}

const pidOf = async (path: string) => Number(/process_id:(\d+)/.exec(await ask(path, "INFO server"))?.[1]);

async function supervised(home: string) {
  const redis = await superviseRedis(home, silent);
  onTestFinished(() => redis.stop());
  return redis;
}

test("a Redis that is killed comes back at the same address with its data, and ends when it is stopped", async () => {
  const home = await longHome();
  const redis = await supervised(home);
  expect(await ask(redis.url, "INFO server")).toContain("tcp_port:0");
  await ask(redis.url, "SET fact kept");
  const first = await pidOf(redis.url);
  process.kill(first, "SIGKILL");
  await expect.poll(() => pidOf(redis.url), { timeout: 60_000 }).toSatisfy((pid: number) => pid > 0 && pid !== first);
  expect(await ask(redis.url, "GET fact")).toContain("kept");

  await redis.stop();
  expect(await lockHolder(home, "redis")).toBeUndefined();
});

test("a Redis that kill -9 orphaned is adopted, not started twice", async () => {
  const home = await longHome();
  const code = `import { superviseRedis } from "./redis/supervisor.ts"; await superviseRedis(home, console)`;
  await (await inAnotherProcess(home, code)).kill();
  const orphan = await lockHolder(home, "redis");
  expect(orphan).toBeDefined();

  const redis = await supervised(home);
  expect(await ask(redis.url, "SET fact kept")).toContain("OK");
  expect(await lockHolder(home, "redis")).toBe(orphan);
  await redis.stop();
  expect(await lockHolder(home, "redis")).toBeUndefined();
});

test("a Redis is stopped even if its home has been deleted", async () => {
  const home = await longHome();
  const redis = await supervised(home);
  const line = await dial({ path: redis.url });
  await rm(home, { recursive: true });

  await redis.stop();
  await expect.poll(() => line.closed, { timeout: 60_000 }).toBe(true);
});

test("a Redis that cannot read its data says why", async () => {
  const home = await longHome();
  await writeFile(join(await privateFolder(home, "redis"), "appendonly.aof"), "not a log\n");
  await expect(superviseRedis(home, silent)).rejects.toThrow(/did not start[\s\S]*append only file/i);
});
