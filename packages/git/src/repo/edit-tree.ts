import { InputError, type TreeEntry } from "@loopyard/core";
import { operand } from "../run/arguments.ts";
import type { Place } from "../run/environment.ts";
import { recordsAsInput, runForLine, runForRecords } from "../run/run.ts";
import { EMPTY_TREE, parseEntry, writeBlob } from "./objects.ts";

type Entry = Pick<TreeEntry, "mode" | "oid">;
export type TreeEdit = { path: string; content: string } | { path: string; entry: Entry | null };

const FOLDER = "040000";
const TYPES: Record<string, string> = { [FOLDER]: "tree", "160000": "commit" };

export async function editTree(place: Place, treeish: string, edits: TreeEdit[]): Promise<string> {
  const tidy = edits.map((edit) => {
    const path = edit.path.replace(/^(\.\/)+/, "");
    if (/(^|\/)(\.{0,2}|\.git)(\/|$)|\0/i.test(path)) {
      throw new InputError(`${JSON.stringify(edit.path)} is not a path that a repository can hold.`);
    }
    return { ...edit, path: Buffer.from(path).toString("latin1") };
  });
  return editFolder(place, operand(treeish), tidy);
}

/** Rewrites only the folders on the way to an edit, so the size of the tree does not matter. Names are latin1. */
async function editFolder(place: Place, tree: string, edits: TreeEdit[]): Promise<string> {
  const listed = (await runForRecords(place, ["ls-tree", "-z", tree], "latin1")).map(parseEntry);
  const entries = new Map<string, Entry>(listed.map((entry) => [entry.path, entry]));
  const below = new Map<string, TreeEdit[]>();

  for (const edit of edits) {
    const [name = "", ...rest] = edit.path.split("/");
    if (rest.length > 0) {
      if (!below.has(name)) below.set(name, []);
      below.get(name)?.push({ ...edit, path: rest.join("/") });
    } else if ("content" in edit) {
      const mode = entries.get(name)?.mode === "100755" ? "100755" : "100644";
      entries.set(name, { mode, oid: await writeBlob(place, edit.content) });
    } else if (edit.entry) entries.set(name, edit.entry);
    else entries.delete(name);
  }

  for (const [name, inner] of below) {
    const entry = entries.get(name);
    const oid = await editFolder(place, entry?.mode === FOLDER ? entry.oid : EMPTY_TREE, inner);
    if (oid !== EMPTY_TREE) entries.set(name, { mode: FOLDER, oid });
    else if (entry?.mode === FOLDER) entries.delete(name);
  }

  const records = [...entries].map(([name, { mode, oid }]) => `${mode} ${TYPES[mode] ?? "blob"} ${oid}\t${name}`);
  return runForLine(place, ["mktree", "-z"], { input: recordsAsInput(records) });
}
