// Reading trees and files.
import { type Change, InputError, LIMITS, type TreeEntry } from "@loopyard/core";
import { LRUCache } from "lru-cache";
import { fitCommandLine, operand } from "../run/arguments.ts";
import type { Place } from "../run/environment.ts";
import { GitFailure } from "../run/errors.ts";
import { run, runForLine, runForRecords } from "../run/run.ts";

export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export const GITLINK = "160000";
export const FOLDER = "040000";

/** Reads a record of ls-tree: `MODE TYPE OID[ SIZE]\tPATH`. */
export function parseEntry(record: string): TreeEntry {
  const oidAt = record.indexOf(" ", 7) + 1;
  return {
    path: record.slice(record.indexOf("\t") + 1),
    mode: record.slice(0, 6),
    oid: record.slice(oidAt, oidAt + 40),
  };
}

export function treeOf(place: Place, commit: string): Promise<string> {
  return runForLine(place, ["rev-parse", "--verify", `${operand(commit)}^{tree}`]);
}

export async function listFiles(place: Place, treeish: string): Promise<TreeEntry[]> {
  return (await runForRecords(place, ["ls-tree", "-rz", "--full-tree", operand(treeish)], "utf8")).map(parseEntry);
}

export async function readBlob(place: Place, oid: string): Promise<Buffer> {
  return (await run(place, ["cat-file", "blob", oid])).stdout;
}

/** In one process, and in the order of `names`. */
export async function readObjects(place: Place, names: string[]): Promise<Buffer[]> {
  if (names.length === 0) return [];
  const { stdout } = await run(place, ["cat-file", "--batch=%(objectsize)"], { input: `${names.join("\n")}\n` });
  let at = 0;
  return names.map((name) => {
    const start = stdout.indexOf("\n", at) + 1;
    const size = Number(stdout.toString("latin1", at, start));
    if (Number.isNaN(size)) throw new GitFailure("cat-file", "other", `there is no object ${name}`);
    at = start + size + 1;
    return stdout.subarray(start, start + size);
  });
}

/** The objects that exist, by the name that was asked for. */
export async function findObjects(place: Place, names: string[]): Promise<Map<string, { oid: string; size: number }>> {
  if (names.length === 0) return new Map();
  const args = ["cat-file", "--batch-check=%(objectname) %(objectsize)"];
  const lines = (await runForLine(place, args, { input: `${names.join("\n")}\n` })).split("\n");
  return new Map(
    names.flatMap((name, at) => {
      const [, oid, size] = /^(\w+) (\d+)$/.exec(lines[at] ?? "") ?? [];
      return oid ? [[name, { oid, size: Number(size) }]] : [];
    }),
  );
}

export function writeBlob(place: Place, content: string | Buffer): Promise<string> {
  return runForLine(place, ["hash-object", "-w", "--no-filters", "--stdin"], { input: content });
}

export async function readFile(
  place: Place,
  treeish: string,
  path: string,
  maxBytes: number,
): Promise<Buffer | undefined> {
  const oid = await findFile(place, treeish, path, maxBytes);
  return oid === undefined ? undefined : readBlob(place, oid);
}

/** By blob. A pass asks for each version of its plan many times, and each read makes three copies of it. */
const texts = new LRUCache<string, string>({
  max: 8,
  maxSize: 2 * LIMITS.planBytes,
  sizeCalculation: (text) => text.length + 1,
});

/** As `readFile`, decoded as UTF-8. */
export async function readText(
  place: Place,
  treeish: string,
  path: string,
  maxBytes: number,
): Promise<string | undefined> {
  const oid = await findFile(place, treeish, path, maxBytes);
  if (oid === undefined) return undefined;
  const text = texts.get(oid) ?? (await readBlob(place, oid)).toString("utf8");
  texts.set(oid, text);
  return text;
}

/** The records of ls-tree, by repository, id and path. A pass looks its plan up in each tree several times. */
const lookups = new LRUCache<string, string[]>({ max: 256 });

async function findFile(place: Place, treeish: string, path: string, maxBytes: number): Promise<string | undefined> {
  const wanted = path.replace(/^(\.\/)+/, "");
  if (wanted.split("/").some((part) => part === "" || part === "..")) return undefined;
  const scope = fitCommandLine([wanted]) ? [operand(treeish), "--", wanted] : ["-r", operand(treeish)];
  const key = JSON.stringify([place.cwd, treeish, wanted]);
  const isWanted = (record: string): boolean => record.startsWith("100") && parseEntry(record).path === wanted;
  const found =
    lookups.get(key) ??
    (await runForRecords(place, ["ls-tree", "-lz", "--full-tree", ...scope], "utf8")).filter(isWanted);
  // A name can move.
  if (/^[0-9a-f]{40}$/.test(treeish)) lookups.set(key, found);
  const [record] = found;
  if (!record) return undefined;
  const size = Number(/(\d+)\t/.exec(record)?.[1]);
  if (size > maxBytes) throw new InputError(`${path} has ${size} bytes, which is past the limit of ${maxBytes}.`);
  return parseEntry(record).oid;
}

export async function changes(
  place: Place,
  from: string,
  to: string,
  encoding: "utf8" | "latin1" = "utf8",
): Promise<Change[]> {
  const args = ["diff-tree", "-r", "-z", "--no-renames", operand(from), operand(to), "--"];
  const records = await runForRecords(place, args, encoding);
  const found: Change[] = [];
  for (let at = 0; at < records.length; at += 2) {
    const [oldMode = "", mode = "", oldOid = "", oid = "", letter] = (records[at] ?? "").slice(1).split(" ");
    const path = records[at + 1] ?? "";
    if (letter === "D") found.push({ path, status: "deleted", mode: oldMode, oid: oldOid });
    else if (letter === "A") found.push({ path, status: "added", mode, oid });
    else found.push({ path, status: "modified", mode, oid, before: { mode: oldMode, oid: oldOid } });
  }
  return found;
}
