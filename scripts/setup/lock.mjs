import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { say } from "./machine.mjs";

/**
 * Runs `work` while no other process holds the lock of this name. The lock is a listening socket:
 * the kernel frees it when its holder dies, and no daemon that the holder starts inherits it.
 */
export async function withLock(name, work) {
  const server = await acquire(name);
  try {
    return await work();
  } finally {
    server.close();
  }
}

/** Does `work` unless `isDone`, once, however many processes ask at the same time. */
export async function ensure(name, isDone, work) {
  if (await isDone()) return;
  await withLock(name, async () => {
    if (!(await isDone())) await work();
  });
}

/** Takes the lock. Closing the result frees it. */
export async function acquire(name) {
  for (let tries = 1; ; tries++) {
    const server = createServer().listen(addressOf(name));
    try {
      await once(server, "listening");
      return server;
    } catch (error) {
      if (error.code !== "EADDRINUSE") throw error;
    }
    if (tries === 20) say(`waiting for another process, which is busy with ${name}`);
    await sleep(100);
  }
}

function addressOf(name) {
  const digest = createHash("sha256").update(name).digest();
  if (process.platform === "linux") return { path: `\0loopyard-setup-${digest.toString("hex")}` };
  // Only Linux has sockets without a file, which could go stale. These ports lie below the ephemeral range.
  return { host: "127.0.0.1", port: 20_000 + (digest.readUInt16BE() % 10_000) };
}
