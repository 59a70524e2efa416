import { expect, test } from "vitest";
import { inAnotherProcess, longHome } from "../../test/homes.ts";
import { liveAddress, writeAddress } from "./address.ts";
import { lockHolder, tryLock } from "./lock.ts";

const HOLD = 'import { tryLock } from "./lock.ts"; await tryLock(home, "controller")';

test("a lock keeps others out until it is released, and locks of other names are free", async () => {
  const home = await longHome();
  const lock = await tryLock(home, "controller");
  expect(await tryLock(home, "controller")).toBeUndefined();
  expect(await tryLock(home, "worker")).toBeDefined();
  lock?.release();
  expect(await tryLock(home, "controller")).toBeDefined();
});

test("a frozen holder keeps the lock, and of twenty who race for it after kill -9, one wins", async () => {
  const home = await longHome();
  const holder = await inAnotherProcess(home, HOLD);
  holder.child.kill("SIGSTOP");
  expect(await tryLock(home, "controller")).toBeUndefined();
  await holder.kill();

  for (let round = 0; round < 10; round++) {
    const tries = await Promise.all(Array.from({ length: 20 }, () => tryLock(home, "controller")));
    const winners = tries.filter((lock) => lock !== undefined);
    expect(winners).toHaveLength(1);
    expect(await lockHolder(home, "controller")).toBe(winners[0]?.id);
    winners[0]?.release();
  }
});

test("a dead controller's address is not used, though its pid is alive and another has the lock", async () => {
  const home = await longHome();
  const first = await tryLock(home, "controller");
  await writeAddress(home, { url: "http://127.0.0.1:1", pid: process.pid, whileNeeded: true, lock: first?.id ?? "" });
  expect(await liveAddress(home)).toMatchObject({ pid: process.pid });
  first?.release();
  expect(await liveAddress(home)).toBeUndefined();
  await tryLock(home, "controller");
  expect(await liveAddress(home)).toBeUndefined();
});
