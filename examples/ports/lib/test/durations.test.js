import assert from "node:assert/strict";
import { test } from "node:test";
import durations from "../durations.cjs";

const { parse, format, humanize } = durations;

test("parse reads one unit", () => {
  assert.equal(parse("45s"), 45_000);
});

test("parse adds up several units", () => {
  assert.equal(parse("1h 30m"), 5_400_000);
});

test("parse tells minutes from milliseconds", () => {
  assert.equal(parse("2m5ms"), 120_005);
});

test("parse takes fractions and capitals", () => {
  assert.equal(parse("1.5H"), 5_400_000);
});

test("parse refuses what is not a duration", () => {
  assert.throws(() => parse("1h or so"), RangeError);
});

test("format puts the largest unit first", () => {
  assert.equal(format(5_400_000), "1h 30m");
});

test("format leaves out empty units", () => {
  assert.equal(format(86_401_000), "1d 1s");
});

test("format writes zero as 0s", () => {
  assert.equal(format(0), "0s");
});

test("humanize knows singular from plural", () => {
  assert.equal(humanize(3_720_000), "1 hour and 2 minutes");
});

test("humanize lists three units with a comma", () => {
  assert.equal(humanize(90_060_000), "1 day, 1 hour and 1 minute");
});

test("humanize has words for zero", () => {
  assert.equal(humanize(0), "no time");
});
