// Seeded noise, in the shapes that benchmarks have.

/** Numbers in (0, 1), the same for the same seed. This is the generator SplitMix32. */
export function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (((bits ^ (bits >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
}

const normal = (random) => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

export const NOISES = {
  normal,
  uniform: (random) => random(),
  /** One run in ten is held up, by ten standard deviations on average. */
  spikes: (random) => normal(random) - (random() < 0.1 ? 10 * Math.log(random()) : 0),
  /** A clock too coarse for what it times. */
  twoValues: (random) => Math.round(random()),
};
