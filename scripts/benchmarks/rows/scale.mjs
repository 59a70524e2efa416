// The agent of these rows takes no time, so that nothing but Loopyard's own cost is compared.
import { countingLoop } from "../support/project.mjs";
import { median } from "../support/statistics.mjs";
import { cyclesOf, openYard } from "../support/yard.mjs";

/** The first two passes also make the worktree and start with no spare sandbox. */
const FROM_PASS_3 = 2;

async function cycles(scratch, passes, files) {
  const yard = await openYard(scratch, { loops: [countingLoop("count", { passes: passes + 1 })] }, { files });
  return cyclesOf(await yard.run());
}

function sourceFiles(count) {
  const entry = (_, file) => [`src/${Math.floor(file / 100)}/${file}.js`, `export const value = ${file};\n`];
  return Object.fromEntries(Array.from({ length: count }, entry));
}

export const largeRepo = {
  name: "large-repo",
  targets: { "a pass": { ratio: 3 } },
  async measure(scratch, size) {
    const large = await cycles(scratch, size(7, 4), sourceFiles(size(50_000, 2_500)));
    const small = await cycles(scratch, size(7, 4), sourceFiles(500));
    return {
      "a pass": { value: median(large.slice(FROM_PASS_3)), baseline: median(small.slice(FROM_PASS_3)), unit: "s" },
      "the first pass": { value: large[0], baseline: small[0], unit: "s" },
    };
  },
};

export const longLoop = {
  name: "long-loop",
  targets: { "a late pass": { ratio: 1.2 } },
  async measure(scratch, size) {
    const all = (await cycles(scratch, size(300, 8))).slice(FROM_PASS_3);
    const span = size(15, 3);
    return { "a late pass": { value: median(all.slice(-span)), baseline: median(all.slice(0, span)), unit: "s" } };
  },
};
