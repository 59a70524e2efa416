import { setTimeout } from "node:timers/promises";
import { command } from "./commands.mjs";

/** The most resident memory, in MB, that the yard's processes and their children hold at once while it runs. */
export async function peakMemory(yard, everyMs) {
  let peak = 0;
  for (; yard.isRunning; await setTimeout(everyMs)) peak = Math.max(peak, await residentIn(yard.pids));
  return peak;
}

async function residentIn(roots) {
  const processes = (await command("ps", ["-A", "-o", "pid=,ppid=,rss=,args="])).split("\n").map((line) => {
    const [pid, parent, kilobytes, ...args] = line.trim().split(/\s+/);
    return { pid: Number(pid), parent: Number(parent), kilobytes: Number(kilobytes), args: args.join(" ") };
  });
  const family = new Set(processes.filter(({ pid }) => roots.includes(pid)));
  for (const { pid, args } of family) {
    // Between fork and exec, a child shows its parent's command and its parent's memory.
    for (const child of processes) if (child.parent === pid && child.args !== args) family.add(child);
  }
  return [...family].reduce((sum, { kilobytes }) => sum + kilobytes, 0) / 1024;
}
