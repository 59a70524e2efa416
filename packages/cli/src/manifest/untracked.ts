// The manifest's `files`: files that git does not track, but that every checkout needs.
import { lstat, realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type Attachment, clashOf, InputError, type TreeEntry } from "@loopyard/core";
import { addBlob, type Blob, tarOf, walk } from "./blobs.ts";
import { inside } from "./inside.ts";
import { unreadable } from "./read-text.ts";

interface Context {
  /** Absent when the repository is a URL. */
  local?: { root: string; branch: string; baseFiles: TreeEntry[] };
  hiddenFolders: string[];
  blobs: Map<string, Blob>;
}

export async function packUntracked(
  from: string,
  given: string | undefined,
  { local, hiddenFolders, blobs }: Context,
): Promise<Attachment> {
  const real = await realpath(from).catch((error: NodeJS.ErrnoException) => {
    if (!from.includes("*")) return unreadable(from)(error);
    throw new InputError(`${from} does not exist. \`files\` takes no globs: name each file, or their folder.`);
  });
  const at = given ?? (local && (await placeIn(local.root, from)));
  if (at === "") throw new InputError(`${from} is the repository itself. Name the untracked files in it.`);
  if (at === undefined) {
    const why = local ? `${from} is outside the repository` : "the repository is a URL";
    throw new InputError(`${why}, so say where it goes: { from: …, at: ${basename(from)} }.`);
  }
  if (/(^|\/)\.git(\/|$)/i.test(at)) throw new InputError(`${at} cannot lie in .git.`);
  if (/\p{Cc}/u.test(at))
    throw new InputError(`${JSON.stringify(at)} has a control character. Give it another \`at\`.`);
  const clash = local && clashOf(at, local.branch, local.baseFiles);
  if (clash) throw new InputError(clash);
  const hidden = hiddenFolders.find((folder) => (inside(real, folder) ?? inside(folder, real)) !== undefined);
  if (hidden)
    throw new InputError(
      `${from} overlaps the hidden tests in ${hidden}, and agents can read \`files\`. Name a path that holds no hidden tests.`,
    );
  const paths = await contentsOf(real);
  return { at, blob: await addBlob(blobs, from, () => tarOf(real, paths, at)) };
}

/** A link counts where it lies, not where it leads. The path to the repository may itself pass through a link. */
async function placeIn(root: string, path: string): Promise<string | undefined> {
  return inside(root, path) ?? inside(root, join(await realpath(dirname(path)), basename(path)));
}

async function contentsOf(real: string): Promise<string[]> {
  const info = await stat(real).catch(unreadable(real));
  if (info.isFile()) return [""];
  if (!info.isDirectory()) throw new InputError(`${real} is neither a regular file nor a folder.`);
  const paths = await walk(real, () => false);
  for (const path of paths.map((path) => join(real, path))) {
    if ((await lstat(path).catch(unreadable(path))).isSymbolicLink()) {
      throw new InputError(
        `${path} is a link, and only a link named as \`from\` is followed. Name the folder's entries one by one.`,
      );
    }
  }
  return ["", ...paths];
}
