import type { Footprint } from "@loopyard/core";
import type { KeptVolume } from "./kept-volume.ts";

/** The commit that a setup ran on, and what it did there. */
export interface SetupRecord extends Footprint {
  commit: string;
  /** The hosts that it was refused, and passed without. */
  refusedHosts?: string[];
}

/** An image together with the result of its setup: what sandboxes and judges start from. */
export interface PreparedImage {
  key: string;
  /** The image's workspace is empty, or else is the whole checkout as setup left it. The same goes for HOME. */
  image: string;
  /** The ENV of the user's image. */
  imageEnv: Record<string, string>;
  setup?: SetupRecord;
  /** Set if setup's checkout is kept in a volume, in which case the image's workspace is empty. */
  volume?: KeptVolume;
  /**
   * Gives a worktree a copy of setup's outputs, in place of an older setup's. Nearly free if the copy is there already.
   * A shared folder is left empty, since the sandbox's overlay fills it.
   */
  restoreSetup(dir: string): Promise<void>;
}
