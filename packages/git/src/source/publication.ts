export interface Offer {
  commit: string;
  branch: string;
  /** Where the commit waits if `branch` cannot take it. */
  fallbackBranch: string;
  /** The commit at which `branch` was last seen or put. Absent if it has never existed, and may be created. */
  lastSeen?: string;
}

export type Publication =
  | { kind: "published" }
  | {
      /** "diverged": the branch has commits that the offer lacks. "waiting": something else is in the way. */
      kind: "diverged" | "waiting";
      why: string;
      /** The one command that takes the result, quoted for a shell. */
      command: string;
    }
  /** A person has dropped `lastSeen` from the branch, or deleted the branch. No ref was written. */
  | { kind: "rewritten" }
  | { kind: "deleted" };
