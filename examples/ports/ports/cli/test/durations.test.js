import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const program = fileURLToPath(new URL("../durations.js", import.meta.url));
const durations = (...args) => spawnSync(process.execPath, [program, ...args], { encoding: "utf8" });

test("parse reads one unit", () => {
  assert.equal(durations("parse", "45s").stdout, "45000\n");
});

test("parse adds up several units", () => {
  assert.equal(durations("parse", "1h 30m").stdout, "5400000\n");
});

test("parse tells minutes from milliseconds", () => {
  assert.equal(durations("parse", "2m5ms").stdout, "120005\n");
});

test("parse takes fractions and capitals", () => {
  assert.equal(durations("parse", "1.5H").stdout, "5400000\n");
});

test("parse refuses what is not a duration", () => {
  const { status, stderr } = durations("parse", "1h or so");
  assert.equal(stderr, "not a duration: 1h or so\n");
  assert.equal(status, 2);
});

test("format puts the largest unit first", () => {
  assert.equal(durations("format", "5400000").stdout, "1h 30m\n");
});

test("format leaves out empty units", () => {
  assert.equal(durations("format", "86401000").stdout, "1d 1s\n");
});

test("format writes zero as 0s", () => {
  assert.equal(durations("format", "0").stdout, "0s\n");
});

test("humanize knows singular from plural", () => {
  assert.equal(durations("humanize", "3720000").stdout, "1 hour and 2 minutes\n");
});

test("humanize lists three units with a comma", () => {
  assert.equal(durations("humanize", "90060000").stdout, "1 day, 1 hour and 1 minute\n");
});

test("humanize has words for zero", () => {
  assert.equal(durations("humanize", "0").stdout, "no time\n");
});
