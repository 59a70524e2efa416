export interface User {
  uid: number;
  gid: number;
}

const UNPRIVILEGED: User = { uid: 65_532, gid: 65_532 };
const uid = process.getuid?.();

/** Our own user, so that both sides can write a worktree; but never root. */
export const sandboxUser: User = uid ? { uid, gid: process.getgid?.() ?? uid } : UNPRIVILEGED;

/** Who must be given the files that this process makes for a sandbox, if they are not theirs already. */
export const newOwner: User | undefined = uid === 0 ? sandboxUser : undefined;
