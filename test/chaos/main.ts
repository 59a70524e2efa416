import { parseArgs } from "node:util";
import { chaos } from "./chaos.ts";

function readArguments() {
  const options = { faults: { type: "string", default: "200" }, seed: { type: "string", default: "1" } } as const;
  try {
    const { faults, seed } = parseArgs({ options }).values;
    if (![faults, seed].every((text) => /^[1-9]\d*$/.test(text))) throw new Error("Give whole numbers from 1.");
    return { faults: Number(faults), seed: Number(seed) };
  } catch (error) {
    console.error(`${error.message}\nusage: chaos [--faults N] [--seed N]`);
    process.exit(2);
  }
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
const tally = await chaos({ ...readArguments(), steps: 3, say: console.error });
console.log(JSON.stringify(tally, null, 2));
process.exitCode = tally.broken.length > 0 ? 1 : 0;
