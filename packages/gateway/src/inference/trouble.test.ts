import { expect, test } from "vitest";
import { retryAfterMs, retryInMs } from "./trouble.ts";

test.each([undefined, 0, 7000])("a provider that keeps failing and asks for %s ms is given about 30 s", (asked) => {
  let elapsed = 0;
  for (let retries = 0; retryInMs(retries, elapsed, asked) !== undefined; retries++) {
    elapsed += retryInMs(retries, elapsed, asked);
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
