import { lchown, mkdir } from "node:fs/promises";

export interface User {
  uid: number;
  gid: number;
}

const UNPRIVILEGED: User = { uid: 65_532, gid: 65_532 };
const uid = process.getuid?.();

/** Our own user, so that both sides can write a worktree; but never root. */
export const sandboxUser: User = uid ? { uid, gid: process.getgid?.() ?? uid } : UNPRIVILEGED;

/** The owner to give the files that this process makes for a sandbox. Set only if this process runs as root. */
export const newOwner: User | undefined = uid === 0 ? sandboxUser : undefined;

/** Makes a folder that belongs to the sandbox's user. */
export async function makeOwnedFolder(folder: string): Promise<string> {
  await mkdir(folder);
  if (newOwner) await lchown(folder, newOwner.uid, newOwner.gid);
  return folder;
}
