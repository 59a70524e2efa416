import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";

// A copy of the module, so that other tests in this process keep a clock that runs on real timers.
const { AwakeTimer, asleepMs, awakeMs, awakeTimeout, deadline, within } = await import("./clock.ts?faked");

beforeAll(
  () => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "Date", "performance"] }),
);
afterAll(() => void vi.useRealTimers());

let skew = 0;
function skipMonotonic(ms: number): void {
  vi.restoreAllMocks();
  const read = performance.now.bind(performance);
  skew += ms;
  vi.spyOn(performance, "now").mockImplementation(() => read() + skew);
}

describe.each([
  ["SIGSTOP, where the monotonic clock runs on", true],
  ["a closed lid, where the monotonic clock stops", false],
])("under %s", (_, monotonicRuns) => {
  function sleepFor(ms: number): void {
    vi.setSystemTime(Date.now() + ms);
    if (monotonicRuns) skipMonotonic(ms);
  }

  test("a minute's sleep counts as asleep, and not as awake", () => {
    const [awake, asleep] = [awakeMs(), asleepMs()];
    vi.advanceTimersByTime(5_000);
    sleepFor(60_000);
    vi.advanceTimersByTime(5_000);
    expect(Math.abs(awakeMs() - awake - 10_000)).toBeLessThanOrEqual(1_000);
    expect(Math.abs(asleepMs() - asleep - 60_000)).toBeLessThanOrEqual(1_000);
  });

  test("timeouts and deadlines wait out what was left of them", () => {
    const [signal, isPast] = [awakeTimeout(10_000), deadline(10_000)];
    vi.advanceTimersByTime(2_000);
    sleepFor(60_000);
    vi.advanceTimersByTime(6_000);
    expect([signal.aborted, isPast()]).toEqual([false, false]);
    vi.advanceTimersByTime(2_000);
    expect([signal.aborted, isPast()]).toEqual([true, true]);
  });
});

test("a timer that is refreshed fires once, after the last refresh", () => {
  const onDue = vi.fn();
  const timer = new AwakeTimer(onDue, 3_000);
  vi.advanceTimersByTime(2_000);
  timer.refresh();
  vi.advanceTimersByTime(2_900);
  expect(onDue).not.toHaveBeenCalled();
  vi.advanceTimersByTime(10_000);
  expect(onDue).toHaveBeenCalledOnce();
});

test("a timer that is cleared never fires", () => {
  const onDue = vi.fn();
  new AwakeTimer(onDue, 1_000).clear();
  vi.advanceTimersByTime(2_000);
  expect(onDue).not.toHaveBeenCalled();
});

test("within gives the work's result, or the error once it is late", async () => {
  const late = (): Error => new Error("late");
  expect(await within(1_000, Promise.resolve(7), late)).toBe(7);
  const hanging = within(1_000, new Promise(() => {}), late);
  vi.advanceTimersByTime(1_000);
  await expect(hanging).rejects.toThrow("late");
});
