import { readFile, stat } from "node:fs/promises";
import { InputError, messageOf } from "@loopyard/core";

/** Turns a failure to read the user's file into a message about it. */
export function unreadable(path: string): (cause: NodeJS.ErrnoException) => never {
  return (cause) => {
    throw new InputError(
      cause.code === "ENOENT" ? `${path} does not exist.` : `Cannot read ${path}: ${messageOf(cause)}`,
      { cause },
    );
  };
}

export async function readBytes(path: string, maxBytes: number, what: string): Promise<Buffer> {
  const info = await stat(path).catch(unreadable(path));
  if (!info.isFile()) throw new InputError(`${path} is not a file.`);
  if (info.size > maxBytes)
    throw new InputError(`${path} is over the limit of ${maxBytes / 1024 ** 2} MB for a ${what}.`);
  return readFile(path).catch(unreadable(path));
}
