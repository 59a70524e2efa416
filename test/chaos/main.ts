import { parseArgs } from "node:util";
import { chaos } from "./chaos.ts";
import { FAULTS } from "./faults.ts";

function readArguments() {
  const options = {
    faults: { type: "string", default: "200" },
    seed: { type: "string", default: "1" },
    only: { type: "string" },
  } as const;
  try {
    const { faults, seed, only } = parseArgs({ options }).values;
    if (![faults, seed].every((text) => /^[1-9]\d*$/.test(text))) throw new Error("Give whole numbers from 1.");
    const [names, known] = [only?.split(","), Object.keys(FAULTS)];
    if (names?.some((name) => !known.includes(name))) throw new Error(`The faults are ${known.join(", ")}.`);
    return { faults: Number(faults), seed: Number(seed), only: names };
  } catch (error) {
    console.error(`${error.message}\nusage: chaos [--faults N] [--seed N] [--only FAULT,…]`);
    process.exit(2);
  }
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
const tally = await chaos({ ...readArguments(), steps: 3, say: console.error });
console.log(JSON.stringify(tally, null, 2));
process.exitCode = tally.broken.length > 0 ? 1 : 0;
