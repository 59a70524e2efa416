import { randomUUID } from "node:crypto";
import { afterAll, expect, test } from "vitest";
import { startRedis } from "../../test/redis.ts";
import { Ledger } from "./ledger.ts";

const server = await startRedis();
const redis = server.connect();
const ledger = new Ledger(redis, "test");
afterAll(() => server.stop());

const newAccount = (caps = {}) => ({
  runId: randomUUID(),
  loop: "a",
  pool: "a",
  attempt: "first",
  caps: { poolUsd: 1, runUsd: 10, ...caps },
});
const usd = (amount, tokens = 0) => ({ usd: amount, tokens });

async function spend(account, cost) {
  const { id } = await ledger.reserve(account, cost);
  await ledger.settle(account, id, cost);
}

test("a request waits for an open reservation, and is refused only for money that is gone", async () => {
  const account = newAccount();
  const { id } = await ledger.reserve(account, usd(0.8));
  expect(await ledger.reserve(account, usd(0.5))).toEqual({ kind: "contended" });
  await ledger.settle(account, id, usd(0.3));
  expect(await ledger.reserve(account, usd(0.8))).toEqual({ kind: "exhausted", scope: "loop", leftUsd: 0.7 });
  expect((await ledger.reserve(account, usd(0.7))).kind).toBe("granted");
});

test("the tightest of the pass, the pool and the run is the one named", async () => {
  const account = newAccount({ passUsd: 0.5, runUsd: 1.2 });
  await spend(account, usd(0.5));
  expect(await ledger.reserve(account, usd(0.1))).toMatchObject({ scope: "pass", leftUsd: 0 });
  await spend({ ...account, attempt: "second", loop: "b" }, usd(0.4));
  expect(await ledger.reserve({ ...account, attempt: "third" }, usd(0.2))).toMatchObject({ scope: "loop" });
  const other = { ...account, attempt: "fourth", loop: "c", pool: "c" };
  expect(await ledger.reserve(other, usd(0.4))).toMatchObject({ scope: "run", leftUsd: 0.3 });
  expect(await ledger.spend(account.runId)).toEqual({ totalUsd: 0.9, byLoop: { a: 0.5, b: 0.4 } });
});

test("ten dimes make exactly a dollar, and a free model goes on after that", async () => {
  const account = newAccount();
  for (let i = 0; i < 10; i++) await spend(account, usd(0.1));
  expect((await ledger.spend(account.runId)).totalUsd).toBe(1);
  expect((await ledger.reserve(account, usd(1e-9))).kind).toBe("exhausted");
  expect((await ledger.reserve(account, usd(0))).kind).toBe("granted");
});

test("commands that are sent twice count once", async () => {
  const stutters = { eval: (...args) => redis.eval(...args).then(() => redis.eval(...args)) };
  const twice = new Ledger(stutters, "test");
  const account = newAccount();
  const { id } = await twice.reserve(account, usd(0.6));
  await twice.settle(account, id, usd(0.25));
  expect((await ledger.reserve(account, usd(0.75))).kind).toBe("granted");
  expect(await twice.close(account.runId, account.attempt)).toBe(1);
});

test("after a crash of Redis, closing charges what was open, and a late settle changes nothing", async () => {
  const account = newAccount();
  await spend(account, usd(0.1));
  const { id } = await ledger.reserve(account, usd(0.4));
  await server.restart();
  expect(await ledger.close(account.runId, account.attempt)).toBe(0.5);
  await ledger.settle(account, id, usd(0.9));
  expect(await ledger.close(account.runId, account.attempt)).toBe(0.5);
  expect(await ledger.reserve(account, usd(0.1))).toEqual({ kind: "closed" });

  const records = await redis.xrange(`test:ledger:${account.runId}:charges`, "-", "+");
  const field = (name) => records.map(([, fields]) => fields[fields.indexOf(name) + 1]);
  expect(field("nanoUsd")).toEqual(["100000000", "400000000"]);
  expect(field("how")).toEqual(["settled", "forfeited"]);
});

test("the hour's tokens come back an hour after they were used", async () => {
  const account = newAccount({ tokensPerHour: 1000 });
  const minute = Math.floor(Date.now() / 60_000);
  await redis.hset(`test:ledger:${account.runId}:minutes`, minute - 70, 900, minute - 50, 300, minute - 10, 300);
  await spend(account, usd(0, 200));
  expect(await ledger.reserve(account, usd(0, 400))).toEqual({ kind: "throttled", until: (minute + 11) * 60_000 });
  expect(await ledger.reserve(account, usd(0, 700))).toEqual({ kind: "throttled", until: (minute + 51) * 60_000 });
  expect((await ledger.reserve(account, usd(0, 200))).kind).toBe("granted");
  expect(await ledger.reserve(account, usd(0, 1))).toEqual({ kind: "contended" });
  expect(await ledger.reserve(account, usd(0, 1001))).toMatchObject({ kind: "exhausted", scope: "tokens-per-hour" });
});
