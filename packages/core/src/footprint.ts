/** What a setup did with its checkout. */
export interface Footprint {
  /** Whether the file system records reads. If not, the lists of files and listed folders may lack some. */
  traced: boolean;
  /** Whether it asked git about the commit. */
  readHistory: boolean;
  /** The files that it read, wrote or removed. */
  usedFiles: string[];
  listedFolders: string[];
  /** Every folder of the checkout. The root is "". */
  folders: string[];
  /** The files that it wrote or removed, each with git's id for what it holds now. */
  written: { path: string; oid: string | null }[];
  /** The topmost paths that it added. */
  outputs: string[];
}
