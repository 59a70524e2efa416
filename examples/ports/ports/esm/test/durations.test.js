import assert from "node:assert/strict";
import { test } from "node:test";

// Each test loads the port itself, so that all of them are reported before it exists.
const load = () => import("../durations.js");

test("parse reads one unit", async () => {
  const { parse } = await load();
  assert.equal(parse("45s"), 45_000);
});

test("parse adds up several units", async () => {
  const { parse } = await load();
  assert.equal(parse("1h 30m"), 5_400_000);
});

test("parse tells minutes from milliseconds", async () => {
  const { parse } = await load();
  assert.equal(parse("2m5ms"), 120_005);
});

test("parse takes fractions and capitals", async () => {
  const { parse } = await load();
  assert.equal(parse("1.5H"), 5_400_000);
});

test("parse refuses what is not a duration", async () => {
  const { parse } = await load();
  assert.throws(() => parse("1h or so"), RangeError);
});

test("format puts the largest unit first", async () => {
  const { format } = await load();
  assert.equal(format(5_400_000), "1h 30m");
});

test("format leaves out empty units", async () => {
  const { format } = await load();
  assert.equal(format(86_401_000), "1d 1s");
});

test("format writes zero as 0s", async () => {
  const { format } = await load();
  assert.equal(format(0), "0s");
});

test("humanize knows singular from plural", async () => {
  const { humanize } = await load();
  assert.equal(humanize(3_720_000), "1 hour and 2 minutes");
});

test("humanize lists three units with a comma", async () => {
  const { humanize } = await load();
  assert.equal(humanize(90_060_000), "1 day, 1 hour and 1 minute");
});

test("humanize has words for zero", async () => {
  const { humanize } = await load();
  assert.equal(humanize(0), "no time");
});
