import { peakMemory } from "../support/memory.mjs";
import { loopAfter } from "../support/project.mjs";
import { openYard } from "../support/yard.mjs";

const LINE = "An agent can print a great deal, and all of it has to go somewhere other than memory.";

async function peakWith(scratch, script) {
  const yard = await openYard(scratch, { loops: [loopAfter("print", script)] });
  const [, peak] = await Promise.all([yard.run(), peakMemory(yard, 100)]);
  return peak;
}

export const output = {
  name: "output",
  targets: { "more memory": { under: 100 } },
  async measure(scratch, size) {
    const value = await peakWith(scratch, `yes '${LINE}' | head -c ${size(2 ** 30, 2 ** 27)}`);
    const baseline = await peakWith(scratch, "sleep 1");
    return { "more memory": { value: value - baseline, unit: "MB" }, "peak memory": { value, baseline, unit: "MB" } };
  },
};
