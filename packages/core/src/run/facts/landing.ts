// What is known of the landings of a loop with `land: each-task`.
import type { TaskRef } from "./terms.ts";

/** The changes from one commit to another. */
export interface Span {
  base: string;
  head: string;
}

export interface Landing {
  /** Its merge commit, and the commit that it was merged onto. */
  commit: string;
  onto: string;
  /** The run's result that it was first part of. */
  tip: string;
  tasks: TaskRef[];
  /** How many passes the loop had had. */
  afterPass: number;
  /** A person took it off the branch. */
  removed?: true;
}

export interface LandingFacts {
  /** Oldest first. */
  landings?: Landing[];
  /** Landings that had not reached the branch when a person rewrote it. The next baseline makes them the loop's work again. */
  returned?: Span[];
  /** Commits of passes whose changes the next baseline takes back. */
  undo?: string[];
  /** The commit that could not land because this state of the branch was red by itself. The loop went on. */
  heldBack?: { commit: string; state: string; message: string };
  /** The state of the branch from which the loop last took in an edited plan. */
  takenInAt?: string;
}

/** Why a loop needs a new baseline before it goes on with its plan. */
export interface Rejoin {
  /** The plan has been edited on the branch, which is in this state. */
  state?: string;
  undo?: string[];
}

/** The merge commits of landings that the user's branch has lost, and of those that had yet to reach it. */
export interface LostLandings {
  removed: string[];
  returned: string[];
}
