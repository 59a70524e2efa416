import type { Observation, ScoreCheck } from "@loopyard/core";

/** Runs a score's command once for each sample, and stops at the first run that fails. */
export async function takeSamples(
  { samples = 1 }: ScoreCheck,
  runOnce: (sample: number) => Promise<Observation>,
  beforeSample?: () => Promise<void>,
): Promise<Observation> {
  const earlierSamples: string[] = [];
  for (;;) {
    await beforeSample?.();
    const run = await runOnce(earlierSamples.length + 1);
    if (earlierSamples.length + 1 >= samples || run.exit.kind !== "exit" || run.exit.code !== 0)
      return { ...run, earlierSamples };
    earlierSamples.push(run.stdout);
  }
}
