import { ForgeError } from "@loopyard/forge";
import { GitFailure } from "@loopyard/git";
import { expect, test } from "vitest";
import { faultOf, responseTo } from "./faults.ts";

const HOUR = 3600_000;
const respond = (fault, streak = {}) =>
  responseTo(
    { kind: "passing", message: "Down.", ...fault },
    { tries: 1, denials: 0, waitedMs: 0, ...streak },
    HOUR,
    0,
  );

test("an outage is tried ever less often, told of after a minute, and given up at the bound", () => {
  expect(respond({})).toEqual({ kind: "wait", ms: 1_000, tell: false });
  expect(respond({}, { tries: 40, waitedMs: 60_000 })).toEqual({ kind: "wait", ms: 60_000, tell: true });
  expect(respond({}, { tries: 90, waitedMs: HOUR - 5 })).toMatchObject({ ms: 5 });
  expect(respond({}, { waitedMs: HOUR })).toEqual({
    kind: "give-up",
    message: "Down. Loopyard waits for the forge no longer than 1h00m.",
  });
});

test("a wait that the forge asks for is kept to, unless it passes the bound", () => {
  expect(respond({ retryAt: HOUR / 2 })).toEqual({ kind: "wait", ms: HOUR / 2, tell: true });
  expect(respond({ retryAt: HOUR + 1 }).kind).toBe("give-up");
});

test("a refused token is believed the third time, and soon, however long an outage came before", () => {
  expect(respond({ kind: "denied" }, { tries: 30, denials: 2 })).toMatchObject({ kind: "wait", ms: 2_000 });
  expect(respond({ kind: "denied" }, { denials: 3 })).toEqual({ kind: "give-up", message: "Down." });
});

test("a failure of this machine's is not blamed on the forge", () => {
  const errors = [
    new ForgeError("rate-limit", "."),
    new GitFailure("push", "credentials", "no"),
    new GitFailure("push", "rejected", "no"),
    new GitFailure("fetch", "disk-full", "no"),
    new Error("A bug."),
  ];
  expect(errors.map((error) => faultOf(error)?.kind)).toEqual(["passing", "denied", "refused", undefined, undefined]);
});
