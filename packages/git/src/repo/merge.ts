import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathMatcher } from "@loopyard/core";
import { fitCommandLine, operand } from "../run/arguments.ts";
import type { Place } from "../run/environment.ts";
import { failureOf } from "../run/errors.ts";
import { run, runForRecords } from "../run/run.ts";
import { editTree, type TreeEdit } from "./edit-tree.ts";
import { parsePointer } from "./lfs.ts";
import { readBlob, writeBlob } from "./objects.ts";

export interface Merged {
  tree: string;
  conflicts: string[];
}

type Side = { mode: string; oid: string };
/** The base, ours and theirs. */
type Sides = [Side?, Side?, Side?];

export async function merge(place: Place, ours: string, theirs: string, union: string[]): Promise<Merged> {
  const args = ["merge-tree", "--write-tree", "-z", "--no-messages", "--allow-unrelated-histories"];
  const { stdout, stderr, code } = await run(place, [...args, operand(ours), operand(theirs)], { answers: [1] });
  const [tree, ...stages] = stdout.toString().split("\0").slice(0, -1);
  // A conflict and an unknown commit both exit with 1.
  if (!tree) throw failureOf("merge-tree", code, stderr);

  const conflicted = new Map<string, Sides>();
  for (const record of stages) {
    const tab = record.indexOf("\t");
    const [mode = "", oid = "", stage] = record.slice(0, tab).split(" ");
    const sides = conflicted.get(record.slice(tab + 1)) ?? [];
    sides[Number(stage) - 1] = { mode, oid };
    conflicted.set(record.slice(tab + 1), sides);
  }

  const isUnion = pathMatcher(union);
  const edits: TreeEdit[] = [];
  const conflicts: string[] = [];
  for (const [path, sides] of conflicted) {
    const entry = isUnion(path) && fitCommandLine([path]) ? await keepBothSides(place, sides) : undefined;
    if (entry) edits.push({ path, entry });
    else conflicts.push(path);
  }
  return { tree: edits.length > 0 ? await editTree(place, tree, edits) : tree, conflicts };
}

/** Gives nothing unless both sides are text files. Two LFS pointers run together would point to nothing. */
async function keepBothSides(place: Place, [base, ours, theirs]: Sides): Promise<Side | undefined> {
  if (!ours?.mode.startsWith("100") || !theirs?.mode.startsWith("100")) return undefined;
  const dir = await mkdtemp(join(tmpdir(), "loopyard-union-"));
  try {
    const files: string[] = [];
    for (const [name, side] of Object.entries({ ours, base, theirs })) {
      const content = side ? await readBlob(place, side.oid) : Buffer.alloc(0);
      if (content.includes(0) || parsePointer(content)) return undefined;
      await writeFile(join(dir, name), content);
      files.push(join(dir, name));
    }
    // By default git folds lines that both sides added alike, which would run two entries of a log together.
    const style = base ? ["--diff3"] : [];
    const { stdout } = await run(place, ["merge-file", "--union", "--stdout", ...style, ...files]);
    return { mode: ours.mode === base?.mode ? theirs.mode : ours.mode, oid: await writeBlob(place, stdout) };
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

export async function filesWithConflictMarkers(place: Place, treeish: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // A line of equals signs alone is no evidence: it also underlines a heading.
  const args = ["grep", "-alzE", "^(<{7,}|>{7,}) ", operand(treeish), "--", ...(fitCommandLine(paths) ? paths : [])];
  const found = new Set(await runForRecords(place, args, "utf8", { answers: [1] }));
  return paths.filter((path) => found.has(`${treeish}:${path}`));
}
