import { join } from "node:path";
import { privateFolder } from "./home.ts";
import { tryLock } from "./lock.ts";

/** Commands of one kind may run side by side, and each must find what a killed one left. The lock lasts until exit. */
export async function takeFolder(home: string, kind: string): Promise<string> {
  for (let number = 1; ; number++) {
    const dir = await privateFolder(home, join(kind, String(number)));
    if (await tryLock(dir, "worker")) return dir;
  }
}
