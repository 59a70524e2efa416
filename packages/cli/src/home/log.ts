import { rename, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "@loopyard/core";
import pino from "pino";
import { privateFolder } from "./home.ts";

const ROTATE_BYTES = 20 * 1024 * 1024;

/** Logs to HOME/logs/ROLE.log. The caller holds that role's lock. */
export async function openLog(home: string, role: string, { stdout }: { stdout: boolean }): Promise<Logger> {
  const dest = join(await privateFolder(home, "logs"), `${role}.log`);
  const size = (await stat(dest).catch(() => undefined))?.size ?? 0;
  if (size > ROTATE_BYTES) await rename(dest, `${dest}.1`);
  const file = pino.destination({ dest, sync: true, mode: 0o600, maxLength: 1024 * 1024 });
  // A full disk must not take the process down with its log.
  file.on("error", () => {});
  const streams = stdout ? [file, process.stdout] : [file];
  const log: Logger = pino({ timestamp: pino.stdTimeFunctions.isoTime }, pino.multistream(streams));
  return log;
}
