// Git LFS without its program: an object's content is a blob under refs/lfs, named by its SHA-256.
import { createHash } from "node:crypto";
import type { Place } from "../run/environment.ts";
import { output } from "../run/run.ts";
import { findObjects, readObjects } from "./objects.ts";

export const LFS_REFS = "refs/lfs/";

/** The specification keeps a pointer below this size. */
export const POINTER_BYTES = 1024;
const POINTER =
  /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\s+oid sha256:([0-9a-f]{64})\s+size (\d+)$/;

export interface Pointer {
  sha256: string;
  size: number;
}

export function parsePointer(content: Buffer): Pointer | undefined {
  const [, sha256, size] = (content.length < POINTER_BYTES && POINTER.exec(content.toString().trim())) || [];
  return sha256 ? { sha256, size: Number(size) } : undefined;
}

export function formatPointer({ sha256, size }: Pointer): string {
  return `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256}\nsize ${size}\n`;
}

/** For each of the blobs that is a pointer, the ref that has its content if anything does. */
export async function contentRefs(place: Place, blobs: string[]): Promise<Map<string, string>> {
  const small = [...(await findObjects(place, blobs))].flatMap(([blob, { size }]) =>
    size < POINTER_BYTES ? [blob] : [],
  );
  const pointers = (await readObjects(place, small)).map(parsePointer);
  return new Map(small.flatMap((blob, at) => (pointers[at] ? [[blob, LFS_REFS + pointers[at].sha256]] : [])));
}

export async function pointerTo(place: Place, blob: string): Promise<Pointer> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of output(place, ["cat-file", "blob", blob])) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { sha256: hash.digest("hex"), size };
}
