import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

/**
 * Linux counts the CPU time of a process, and of the children that it has waited for, in hundredths of a second. The
 * CLI's children are left out, since the controller is one of them and reports for itself.
 */
const AT_EXIT = `const fs = require("node:fs");
process.on("exit", () => {
  const fields = fs.readFileSync("/proc/self/stat", "utf8").split(") ").at(-1).split(" ");
  const ticks = fields.slice(11, process.argv.includes("serve") ? 15 : 13);
  const seconds = ticks.reduce((sum, each) => sum + each / 100, 0);
  const usage = { seconds, megabytes: process.resourceUsage().maxRSS / 1024 };
  fs.appendFileSync(__dirname + "/usage.jsonl", JSON.stringify(usage) + "\\n");
});`;

/** Has the CLI and its controller each say, as they exit, what they used. Give the yard its `env`. */
export function usageMeter(scratch) {
  const dir = scratch.folder();
  const file = join(dir, "usage.jsonl");
  writeFileSync(join(dir, "hook.cjs"), AT_EXIT);
  const read = () => readFileSync(file, "utf8").split("\n").filter(Boolean).map(JSON.parse);
  return {
    env: { NODE_OPTIONS: `--require ${join(dir, "hook.cjs")}` },
    /** The sum of their CPU seconds, and the peak resident MB of the larger. `processes` is how many to wait for. */
    async of(work, processes = 2) {
      writeFileSync(file, "");
      await work();
      for (let waits = 0; read().length < processes; waits++) {
        if (waits === 600) throw new Error("The controller did not exit.");
        await setTimeout(100);
      }
      const seconds = read().reduce((sum, each) => sum + each.seconds, 0);
      return { seconds, megabytes: Math.max(...read().map(({ megabytes }) => megabytes)) };
    },
  };
}

/** The CPU seconds that the whole machine spends during some work, the engine and its containers included. */
export async function machineSecondsOf(work) {
  const busy = () => cpus().reduce((sum, { times: { user, nice, sys, irq } }) => sum + user + nice + sys + irq, 0);
  const before = busy();
  await work();
  return (busy() - before) / 1000;
}
