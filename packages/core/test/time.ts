import { onTestFinished, vi } from "vitest";
import { awakeMs } from "../src/index.ts";

/** Puts the clocks and timeouts in the test's hands. I/O stays real. */
export function fakeTime() {
  vi.useFakeTimers({ toFake: ["Date", "performance", "setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  awakeMs();
  return {
    /** Time in which the process is awake. */
    async pass(seconds: number, eachSecond = (): unknown => {}) {
      for (let second = 0; second < seconds; second++) {
        await vi.advanceTimersByTimeAsync(1_000);
        awakeMs();
        await eachSecond();
      }
    },
    /** As under a closed lid: only the date moves. */
    sleep: (seconds: number) => void vi.setSystemTime(Date.now() + seconds * 1_000),
  };
}
