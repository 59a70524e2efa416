export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** By nearest rank. */
export function percentile(values, rank) {
  return values.toSorted((a, b) => a - b)[Math.ceil((rank / 100) * values.length) - 1];
}

export async function secondsOf(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}
