import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { MissingError, messageOf } from "@loopyard/core";
import writeFileAtomic from "write-file-atomic";

/** The version of the home's layout. A change to it needs a migration. */
const FORMAT = 1;

export function homePath(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.LOOPYARD_HOME || join(env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "loopyard"));
}

/** Makes the home if it is new, and refuses one that a later release has written. */
export async function openHome(home: string = homePath()): Promise<string> {
  const file = join(home, "format");
  const unusable = (error: unknown): never => {
    throw new MissingError(`Cannot keep state in ${home}: ${messageOf(error)}. Set LOOPYARD_HOME to another folder.`);
  };
  const format = (await readIfThere(file).catch(unusable))?.trim();
  if (format === undefined) {
    await mkdir(home, { recursive: true, mode: 0o700 }).catch(unusable);
    await writeFileAtomic(file, `${FORMAT}\n`).catch(unusable);
  } else if (format !== String(FORMAT)) {
    throw new MissingError(
      `The state in ${home} has format ${format.slice(0, 20)}, and this Loopyard reads format ${FORMAT}. ` +
        "Nothing was changed. Upgrade Loopyard, or set LOOPYARD_HOME to another folder.",
    );
  }
  return home;
}

/** Where `loopyard goal` keeps its manifests. */
export function goalsFolder(home: string = homePath()): string {
  return join(home, "goals");
}

/** A folder of the home. It is private even where the user made the home itself with a wider mode. */
export async function privateFolder(home: string, name: string): Promise<string> {
  const dir = join(home, name);
  await mkdir(dir, { recursive: true, mode: 0o700 });
  return dir;
}

export function readIfThere(file: string): Promise<string | undefined> {
  return readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw error;
  });
}
