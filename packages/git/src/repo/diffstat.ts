// How many lines each file gained and lost between two commits.
import type { FileChange } from "@loopyard/core";
import { operand } from "../run/arguments.ts";
import { runForRecords } from "../run/run.ts";
import type { Repo } from "./repo.ts";

const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "removed", R: "moved" };

/** A file that is at least half the same under a new name counts as moved. */
export async function diffstat({ place }: Repo, from: string, to: string): Promise<FileChange[]> {
  const args = ["diff-tree", "-r", "-z", "-M", "--raw", "--numstat", operand(from), operand(to), "--"];
  const records = await runForRecords(place, args, "utf8");
  let at = 0;
  const next = (): string => records[at++] ?? "";

  // Git lists the files twice, in one order: first with what became of each, then with its counts.
  const files: Pick<FileChange, "path" | "from" | "status">[] = [];
  while (records[at]?.startsWith(":")) {
    const status = STATUSES[next().split(" ")[4]?.[0] ?? ""] ?? "edited";
    const oldPath = status === "moved" ? next() : null;
    files.push({ path: next(), from: oldPath, status });
  }
  return files.map((file) => {
    const [insertions, deletions] = next().split("\t");
    if (file.status === "moved") at += 2;
    const binary = insertions === "-";
    return { ...file, insertions: binary ? 0 : Number(insertions), deletions: binary ? 0 : Number(deletions), binary };
  });
}
