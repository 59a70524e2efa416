import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startRedis } from "../../packages/store/test/redis.ts";
import { startYard, writeFiles } from "../support/index.ts";

/** What format 1 stored of a finished run, and what it then reported. It is never edited. */
const stored = JSON.parse(readFileSync(new URL("format-1.json", import.meta.url), "utf8"));

test("a run that format 1 stored opens whole, and a newer format is refused untouched", async () => {
  await using redis = await startRedis();
  await using yard = await startYard({ env: { LOOPYARD_REDIS_URL: redis.socket } });
  const client = redis.connect();
  for (const [command, ...args] of stored.redis) await client.call(command, ...args);
  writeFiles(yard.home, stored.home);

  expect(JSON.parse((await yard.cli("report", "--json")).stdout)).toMatchObject(stored.report);

  const refusal = { code: 3, stderr: expect.stringMatching(/format 999.*Nothing was changed/) };
  const formatKey = `loopyard:${stored.home.installation.trim()}:format`;
  await client.set(formatKey, 999);
  expect(await yard.cli("status")).toMatchObject(refusal);
  expect(await client.get(formatKey)).toBe("999");

  await client.set(formatKey, 1);
  writeFiles(yard.home, { format: "999\n" });
  expect(await yard.cli("status")).toMatchObject(refusal);
});
