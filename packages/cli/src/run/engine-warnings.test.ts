import { expect, test } from "vitest";
import { memoryWarnings } from "./engine-warnings.ts";

const GB = 1024 ** 3;
const specWith = (gb: number) => ({
  loops: [{ environment: { memoryBytes: gb * GB } }],
  merge: { checks: [], environment: { memoryBytes: 4 * GB } },
});

test("an engine with less memory than one container may take gets a warning", () => {
  expect(memoryWarnings(1.94 * GB)).toEqual([expect.stringMatching(/has 1.9 GB .* may take 4 GB.*limits\.memory/)]);
  expect(memoryWarnings(8 * GB, specWith(16))).toEqual([expect.stringContaining("may take 16 GB")]);
  expect(memoryWarnings(2 * GB, specWith(1))).toEqual([]);
  expect(memoryWarnings(8 * GB)).toEqual([]);
  expect(memoryWarnings(undefined)).toEqual([]);
});
