import picomatch from "picomatch";

export interface TreeEntry {
  path: string;
  /** "100644", "100755", "120000" (a link) or "160000" (a submodule). */
  mode: string;
  oid: string;
}

/** `mode` and `oid` are those of the new side, or of the old side for a deletion. */
export interface Change extends TreeEntry {
  status: "added" | "modified" | "deleted";
  /** The old side of a modified file. */
  before?: { mode: string; oid: string };
}

export const isRegular = (entry: TreeEntry): boolean => entry.mode.startsWith("100");
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const tidyPath = (path: string): string => path.replace(/^(\.?\/)+|\/+$/g, "").replace(/^\.?$/, "**");

/** The folders above a path, nearest first, ending with the root, "". */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  while (folders.at(-1)) folders.push(folderOf(folders.at(-1) ?? ""));
  return folders;
}

/** Each entry is a glob, a file, or a folder with all below it. Dot files match. */
export function pathMatcher(globs: string[]): (path: string) => boolean {
  const literal = new Set(globs.map(tidyPath));
  const patterns = [...literal]
    .filter((glob) => picomatch.scan(glob).isGlob)
    .map((glob) => picomatch(glob, { dot: true, nonegate: true, windows: false }));
  return (path) =>
    [path, ...foldersAbove(path)].some((each) => literal.has(each) || patterns.some((matches) => matches(each)));
}
