// Finding LFS pointers: the small text files that git holds in place of large ones.
import type { TreeEntry } from "@loopyard/core";
import { isFile, isRulesPath, type Rules, readRules, withAttributes } from "../../checkout/attributes.ts";
import { POINTER_BYTES, type Pointer, parsePointer } from "../../repo/lfs.ts";
import { changes, EMPTY_TREE, findObjects, readObjects } from "../../repo/objects.ts";
import type { Repo } from "../../repo/repo.ts";
import type { RawPath } from "../../worktree/files.ts";

/** A pointer, with the blob that holds its text. */
export type PointerBlob = Pointer & { blob: string };

export type LfsFile = PointerBlob & { path: RawPath };

/** Those of the objects that are pointers. */
export async function pointersAmong({ place }: Repo, oids: string[]): Promise<PointerBlob[]> {
  const small = [...(await findObjects(place, oids)).values()].filter(({ size }) => size < POINTER_BYTES);
  const blobs = small.map(({ oid }) => oid);
  const pointers = (await readObjects(place, blobs)).map(parsePointer);
  return blobs.flatMap((blob, at) => (pointers[at] ? [{ ...pointers[at], blob }] : []));
}

/** Those of a commit's files that are pointers and have `filter=lfs`. `whole` says that `files` is all of them. */
export async function lfsFilesAmong(
  repo: Repo,
  commit: string,
  files: TreeEntry[],
  whole: boolean,
): Promise<LfsFile[]> {
  const rulesOf = (all: TreeEntry[]): Promise<Rules> => readRules(repo, all.filter(isRulesPath));
  // The cheaper test comes first: the attributes for a whole tree, and the files for a change.
  const known = whole ? await rulesOf(files) : undefined;
  if (known && !known.usesLfs) return [];
  const regular = files.filter(isFile);
  const found = await pointersAmong(repo, [...new Set(regular.map(({ oid }) => oid))]);
  if (found.length === 0) return [];

  const pointers = new Map(found.map((pointer) => [pointer.blob, pointer]));
  const candidates = regular.flatMap(({ path, oid }) => {
    const pointer = pointers.get(oid);
    return pointer ? [{ ...pointer, path }] : [];
  });
  const rules = known ?? (await rulesOf(await changes(repo.place, EMPTY_TREE, commit, "latin1")));
  return (await withAttributes(repo, rules, candidates)).filter(({ lfs }) => lfs);
}
