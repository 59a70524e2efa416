/** Why a change to a file is refused. */
export interface Refusal {
  why: string;
  /** The entries of `unprotect` that would allow it. */
  unprotect: string[];
  /** Set if it only changes a file that was there. */
  edit?: boolean;
}
