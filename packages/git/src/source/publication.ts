export interface Offer {
  commit: string;
  branch: string;
  /** Where the commit waits if `branch` cannot take it. */
  fallbackBranch: string;
}

export type Publication =
  | { kind: "published" }
  | {
      /** "diverged": the branch has commits that the offer lacks. "waiting": something else is in the way. */
      kind: "diverged" | "waiting";
      why: string;
      /** The one command that takes the result, quoted for a shell. */
      command: string;
    };
