import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Roster } from "./roster.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date", "performance"] }));
afterEach(() => void vi.useRealTimers());

function rosterWithAttempt({ alone = false, claimed = true } = {}) {
  const roster = new Roster(alone);
  const attempt = { token: "token", worker: "w", boot: "first", startedAt: Date.now() };
  if (claimed) roster.renew(attempt.token);
  const beat = (tokens: string[], boot = "first") =>
    roster.beat("w", { boot, runs: [], attempts: tokens.map((token) => ({ token })) });
  /** Looks once a second, as the reconciler does, and says whether the attempt was lost at the last look. */
  const lostAfter = (seconds: number, eachSecond = () => {}) => {
    let lost = roster.hasLost(attempt);
    for (let second = 0; second < seconds; second++) {
      vi.advanceTimersByTime(1_000);
      eachSecond();
      lost = roster.hasLost(attempt);
    }
    return lost;
  };
  return { roster, attempt, beat, lostAfter };
}

test("an attempt lasts as long as its worker names it, and 15 seconds more", () => {
  const { beat, lostAfter } = rosterWithAttempt();
  expect(lostAfter(60, () => beat(["token"]))).toBe(false);
  expect(lostAfter(14)).toBe(false);
  expect(lostAfter(2)).toBe(true);
});

test("a worker that beats without naming its attempt loses the attempt", () => {
  const { beat, lostAfter } = rosterWithAttempt();
  expect(lostAfter(16, () => beat([]))).toBe(true);
});

test("a worker that has restarted loses its attempt at its first beat", () => {
  const { beat, lostAfter } = rosterWithAttempt();
  expect(lostAfter(1, () => beat([], "second"))).toBe(true);
});

test("an attempt from before the controller's restart gets a new lease, unless its worker died with the controller", () => {
  const { lostAfter } = rosterWithAttempt({ claimed: false });
  expect([lostAfter(14), lostAfter(2)]).toEqual([false, true]);
  expect(rosterWithAttempt({ claimed: false, alone: true }).lostAfter(0)).toBe(true);
});

test("an hour that the controller slept through costs no attempt", () => {
  const { lostAfter } = rosterWithAttempt();
  vi.advanceTimersByTime(3_600_000);
  expect(lostAfter(10)).toBe(false);
});

test("a silent worker is no longer live, well before its attempt is lost", () => {
  const { roster, beat, lostAfter } = rosterWithAttempt();
  beat(["token"]);
  expect(roster.live()).toMatchObject([{ id: "w" }]);
  expect([lostAfter(5), roster.live()]).toEqual([false, []]);
});

test("a cancelled attempt is given up in 20 seconds, though its worker goes on naming it", () => {
  const { attempt, beat, lostAfter } = rosterWithAttempt();
  attempt.cancel = "killed";
  expect([lostAfter(19, () => beat(["token"])), lostAfter(2, () => beat(["token"]))]).toEqual([false, true]);
});
