import { expect, test } from "vitest";
import { NOISES, seeded } from "../../test/noise.ts";
import { compareSamples, formatScore, leastGain, measurementOf, needsSecondRound, samplesCompared } from "./noise.ts";

const lower = { better: "lower", tolerance: 0 };

/** Of so many comparisons with a commit that is really better by `gain`, how many it wins. */
function wins(comparisons: number, { noise = NOISES.normal, samples = 5, gain = 0 }) {
  const random = seeded(1);
  const check = { ...lower, samples };
  const measure = (mean: number) => new Array(samplesCompared(check)).fill(mean).map((each) => each + noise(random));
  const round = () => compareSamples(check, measure(100 - gain), measure(100));
  let won = 0;
  for (let count = 0; count < comparisons; count++) {
    const first = round();
    if (first.finding === "better" && (!needsSecondRound(check, first) || round().finding === "better")) won++;
  }
  return won;
}

// The figures of these two tests are in docs/scores.md.
test.each([
  ["normal", 10, 4],
  ["uniform", 9, 13],
  ["spikes", 1, 1],
  ["twoValues", 181, 8],
])("under %s noise, a change that does nothing wins this often in 50,000 tries", (shape, withOne, withFive) => {
  expect([1, 5].map((samples) => wins(50_000, { noise: NOISES[shape], samples }))).toEqual([withOne, withFive]);
});

test("a real gain wins this often in 1,000 tries, by its size in standard deviations", () => {
  const byGain = (samples: number) => [1, 2, 3, 4].map((gain) => wins(1_000, { samples, gain }));
  expect([5, 10, 30].map(byGain)).toEqual([
    [27, 375, 901, 998],
    [176, 918, 1000, 1000],
    [860, 1000, 1000, 1000],
  ]);
});

test("the margin is that of Student's t, whose tables give 2.896 for 1% and 8 degrees of freedom", () => {
  const samples = [-200, -100, 0, 100, 200];
  expect(compareSamples(lower, samples, samples)).toMatchObject({ margin: 290, finding: "alike" });
  expect(leastGain({ samples: 5 }, 10)).toBe(18);
});

test("without noise any gain counts, and a loss within the tolerance is none", () => {
  const finding = (check, ours: number) => compareSamples(check, [ours, ours], [0.3, 0.3]).finding;
  expect([0.29, 0.1 + 0.2, 0.31].map((ours) => finding(lower, ours))).toEqual(["better", "alike", "worse"]);
  const higher = { better: "higher", tolerance: 0.1 };
  expect([0.31, 0.2, 0.19].map((ours) => finding(higher, ours))).toEqual(["better", "alike", "worse"]);
});

test("a score is shown to the digits that its noise leaves", () => {
  const shown = [
    [0.1, 0.1, 0.1],
    [10.123456, 12.123456],
    [100_000, 123_457],
  ].map((samples) => formatScore(measurementOf(samples)));
  expect(shown).toEqual(["0.1", "11.12 ± 1.41", "111729 ± 16600"]);
});
