// Finds the processes that a run of the suite has left. Each run has a temporary folder of its own, which is its mark.
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Ends the marked processes that have not gone within `graceMs`, and returns them. */
export async function endLeftovers(folder, graceMs) {
  const deadline = Date.now() + graceMs;
  while (markedProcesses(folder).length > 0 && Date.now() < deadline) await sleep(100);
  const left = markedProcesses(folder);
  for (const { pid } of left) {
    try {
      process.kill(pid, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
  return left;
}

/** Only Linux shows a process's variables and folder, so elsewhere this finds nothing. */
function markedProcesses(folder) {
  const isInside = (path = "") => `${path}/`.startsWith(`${folder}/`);
  const pids = existsSync("/proc/self/environ") ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  return pids.flatMap((pid) => {
    const found = inspect(pid);
    if (!found) return [];
    // Redis wipes its variables, so it is known by its folder. A person's shell in that folder still has a PATH.
    return isInside(found.env.TMPDIR) || (!found.env.PATH && isInside(found.cwd)) ? [found] : [];
  });
}

/** Undefined for a process that has ended or is another user's. */
function inspect(pid) {
  const words = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8").split("\0").filter(Boolean);
  try {
    const env = Object.fromEntries(words("environ").map((pair) => pair.split("=")));
    return { pid: Number(pid), env, cwd: readlinkSync(`/proc/${pid}/cwd`), command: words("cmdline").join(" ") };
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(error.code)) return undefined;
    throw error;
  }
}
