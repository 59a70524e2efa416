import assert from "node:assert/strict";
import { test } from "node:test";

// Each test loads the port itself, so that all of them are reported before it exists.
const load = () => import("../duration.js");

test("Duration.parse reads one unit", async () => {
  const { Duration } = await load();
  assert.equal(Duration.parse("45s").ms, 45_000);
});

test("Duration.parse adds up several units", async () => {
  const { Duration } = await load();
  assert.equal(Duration.parse("1h 30m").ms, 5_400_000);
});

test("Duration.parse tells minutes from milliseconds", async () => {
  const { Duration } = await load();
  assert.equal(Duration.parse("2m5ms").ms, 120_005);
});

test("Duration.parse takes fractions and capitals", async () => {
  const { Duration } = await load();
  assert.equal(Duration.parse("1.5H").ms, 5_400_000);
});

test("Duration.parse refuses what is not a duration", async () => {
  const { Duration } = await load();
  assert.throws(() => Duration.parse("1h or so"), RangeError);
});

test("toString puts the largest unit first", async () => {
  const { Duration } = await load();
  assert.equal(new Duration(5_400_000).toString(), "1h 30m");
});

test("toString leaves out empty units", async () => {
  const { Duration } = await load();
  assert.equal(new Duration(86_401_000).toString(), "1d 1s");
});

test("toString writes zero as 0s", async () => {
  const { Duration } = await load();
  assert.equal(new Duration(0).toString(), "0s");
});

test("toWords knows singular from plural", async () => {
  const { Duration } = await load();
  assert.equal(new Duration(3_720_000).toWords(), "1 hour and 2 minutes");
});

test("toWords lists three units with a comma", async () => {
  const { Duration } = await load();
  assert.equal(new Duration(90_060_000).toWords(), "1 day, 1 hour and 1 minute");
});

test("toWords has words for zero", async () => {
  const { Duration } = await load();
  assert.equal(new Duration(0).toWords(), "no time");
});

test("a duration cannot be changed", async () => {
  const { Duration } = await load();
  assert.ok(Object.isFrozen(new Duration(1_000)));
});
