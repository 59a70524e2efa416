/** An image together with the result of its setup: what sandboxes and judges start from. */
export interface Stage {
  key: string;
  /** The topmost paths that setup added to the workspace. */
  outputs: string[];
  /** The image with those paths, and HOME as setup left it. */
  image: string;
  /** The ENV of the user's image. */
  imageEnv: Record<string, string>;
  /** Gives a worktree its copy of the outputs, in place of an older setup's. Near free if it has them. */
  furnish(dir: string): Promise<void>;
}
