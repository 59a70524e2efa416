import { join } from "node:path";
import { checkout, run } from "../../setup/machine.mjs";
import { command } from "../support/commands.mjs";
import { median, secondsOf } from "../support/statistics.mjs";

export const help = {
  name: "help",
  targets: { "loopyard --help": { ratio: 4 } },
  async measure(scratch, size) {
    const prefix = scratch.folder();
    const packed = run("npm", ["pack", "--ignore-scripts", "--pack-destination", prefix], { cwd: checkout });
    const tarball = join(prefix, packed.split("\n").at(-1));
    run("npm", ["install", "--global", "--prefix", prefix, "--no-audit", "--no-fund", tarball]);

    const ours = [];
    const bare = [];
    for (let turn = 0; turn < size(21, 3); turn++) {
      ours.push(await secondsOf(() => command(join(prefix, "bin/loopyard"), ["--help"])));
      bare.push(await secondsOf(() => command("node", ["-e", "0"])));
    }
    return { "loopyard --help": { value: median(ours) * 1000, baseline: median(bare) * 1000, unit: "ms" } };
  },
};
