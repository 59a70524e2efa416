import { expect, test } from "vitest";
import { nextTry, retryAfterMs } from "./trouble.ts";

test.each([undefined, 0, 7000])("a provider that keeps failing and asks for %s ms is given about 30 s", (asked) => {
  let elapsed = 0;
  for (let retries = 0; nextTry(retries, elapsed, asked).kind === "retry"; retries++) {
    elapsed += nextTry(retries, elapsed, asked).ms;
  }
  expect(elapsed).toBeGreaterThan(25_000);
  expect(elapsed).toBeLessThanOrEqual(30_000);
});

test.each([
  [{ "retry-after": "2" }, 2000],
  [{ "retry-after": "2", "retry-after-ms": "1500.5" }, 1501],
  [{ "retry-after": "Thu, 01 Jan 1970 00:01:00 GMT" }, 60_000],
  [{ "retry-after": "soon" }, undefined],
])("%j asks for %s ms", (headers, ms) => {
  expect(retryAfterMs(headers, 0)).toBe(ms);
});
