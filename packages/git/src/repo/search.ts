import { operand } from "../run/arguments.ts";
import type { Place } from "../run/environment.ts";
import { runForRecords } from "../run/run.ts";

export async function filesMatching(place: Place, treeish: string, pattern: string): Promise<string[]> {
  const found = await runForRecords(place, ["grep", "-IlzE", "-e", pattern, operand(treeish)], "utf8", {
    answers: [1],
  });
  return found.map((record) => record.slice(treeish.length + 1));
}

export function pathsChanged(place: Place, from: string, to: string, withoutTrailer: string): Promise<string[]> {
  const others = ["--no-merges", "--invert-grep", `--grep=^${withoutTrailer.replaceAll(".", "\\.")}$`];
  const args = ["log", "--format=", "--name-only", "--no-renames", "-z", ...others, `${operand(from)}..${operand(to)}`];
  return runForRecords(place, args, "utf8");
}
