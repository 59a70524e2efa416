// An index records each file's size and times, and git reads a file only when those differ. Git has no command that
// copies them to an entry with another blob, so this edits the index itself (gitformat-index, version 2).
import { createHash } from "node:crypto";
import type { RawPath } from "./files.ts";

const HEADER_BYTES = 12;
/** Times, device, inode, mode, owner and size. An entry starts with them. */
const STAT_BYTES = 40;
const PATH_AT = 62;
const CHECKSUM_BYTES = 20;

export type IndexStats = Map<RawPath, Buffer>;

/** Each value is a view of the index's own bytes. */
export function statsIn(index: Buffer): IndexStats {
  const stats: IndexStats = new Map();
  // Git writes a later version only for features that Loopyard does not use.
  if (index.readUInt32BE(4) !== 2) return stats;
  for (let at = HEADER_BYTES, left = index.readUInt32BE(8); left > 0; left--) {
    const end = index.indexOf(0, at + PATH_AT);
    stats.set(index.toString("latin1", at + PATH_AT, end), index.subarray(at, at + STAT_BYTES));
    // One to eight NULs pad an entry to a multiple of eight bytes.
    at += (end - at + 8) & ~7;
  }
  return stats;
}

/** Edits the index of the repository at `folder`, which is "" or ends with a slash. */
export function copyStats(stats: IndexStats, folder: RawPath, index: Buffer): void {
  for (const [path, target] of statsIn(index)) stats.get(folder + path)?.copy(target);
  const end = index.length - CHECKSUM_BYTES;
  createHash("sha1").update(index.subarray(0, end)).digest().copy(index, end);
}
