import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** A random name that lasts as long as its file. The caller holds the lock on the folder. */
export async function keptName(file: string, prefix = ""): Promise<string> {
  await mkdir(dirname(file), { recursive: true });
  if (!existsSync(file)) await writeFileAtomic(file, `${prefix}${randomBytes(6).toString("hex")}\n`);
  return (await readFile(file, "utf8")).trim();
}
