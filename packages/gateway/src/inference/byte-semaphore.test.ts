import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { ByteSemaphore } from "./byte-semaphore.ts";

test("a request that does not fit waits until enough is given back, or its agent hangs up", async () => {
  const semaphore = new ByteSemaphore(10);
  const { signal } = new AbortController();
  const first = await semaphore.take(10, signal);
  let admitted = false;
  const second = semaphore.take(6, signal).then(() => (admitted = true));
  first.shrink(5);
  await turn();
  expect(admitted).toBe(false);
  first[Symbol.dispose]();
  await second;

  const hangUp = new AbortController();
  const third = semaphore.take(6, hangUp.signal);
  hangUp.abort();
  await expect(third).rejects.toThrow("aborted");
});
