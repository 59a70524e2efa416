// What each loop changed: its diffstat, the user's tests that it touched, and its new dependencies.
import { type Api, runPath, UnreachableError } from "@loopyard/client";
import { type FileChange, type LoopChanges, plural, type RunView } from "@loopyard/core";
import type { ReportedLoop } from "./failures.ts";
import { list } from "./markdown.ts";

const FILES_LISTED = 15;
const OTHERS_LISTED = 50;
const NAMED_AT_THE_TOP = 5;

/** Null if the controller cannot tell, as when an earlier release cleaned the run. The rest of the report still holds. */
export async function fetchChanges(api: Api, run: RunView, loop: string): Promise<LoopChanges | null> {
  return api.json<LoopChanges>(`${runPath(run.id, loop)}/changes`).catch((error: unknown) => {
    if (error instanceof UnreachableError) throw error;
    return null;
  });
}

/** Lines for "Worth a look". */
export function changeDoubts({ tests, dependencies, unreadManifests }: LoopChanges): string[] {
  const some = (names: string[]): string => atMost(names, NAMED_AT_THE_TOP).join(", ");
  const touched = tests.map(({ path, from, status }) => `${from ?? path} (${status})`);
  // While the code passes both versions, no run can tell a loosened assertion from a tidied one. So a person has to.
  const rewritten = tests
    .filter(
      ({ status, deletions, binary }) => status !== "removed" && (deletions > 0 || (binary && status === "edited")),
    )
    .map(({ path }) => path);
  const packages = [...new Set(dependencies.map(({ name }) => name))];
  return [
    tests.length > 0 && `It changed ${tests.length} of your test files: ${some(touched)}.`,
    rewritten.length > 0 &&
      `It rewrote or removed lines of ${some(rewritten)}. Check that no test asks less than it did.`,
    packages.length > 0 && `It added ${plural(packages.length, "dependency", "dependencies")}: ${some(packages)}.`,
    unreadManifests.length > 0 && `New dependencies could not be read from ${some(unreadManifests)}.`,
  ].flatMap((line) => line || []);
}

export function changesSection({ changes, base, head }: ReportedLoop): string[] {
  if (changes === null && head !== base)
    return ["### What changed", "The controller could not read the loop's changes from the run's repository."];
  if (!changes) return [];
  const { filesChanged, files, tests, dependencies } = changes;
  if (filesChanged === 0) return [];
  const packages = dependencies.map(({ name, version, file }) => `${`${name} ${version}`.trim()}, in ${file}`);
  const titled = (title: string, items: string[]): string[] =>
    items.length > 0 ? [title, list(atMost(items, OTHERS_LISTED))] : [];
  return [
    "### What changed",
    `${plural(filesChanged, "file")} changed, ${counts(changes)}.`,
    list(atMost(files.map(fileLine), FILES_LISTED, filesChanged)),
    ...titled("Your tests:", tests.map(fileLine)),
    ...titled("New dependencies:", packages),
  ];
}

function fileLine(file: FileChange): string {
  const { path, from, status, binary, insertions, deletions } = file;
  const size = binary ? ", binary" : insertions + deletions > 0 ? `, ${counts(file)}` : "";
  return `${from ?? path}: ${status}${from === null ? "" : ` to ${path}`}${size}`;
}

function counts({ insertions, deletions }: Pick<FileChange, "insertions" | "deletions">): string {
  return `+${insertions} -${deletions}`;
}

function atMost(items: string[], most: number, total = items.length): string[] {
  return total <= most ? items : [...items.slice(0, most), `and ${total - most} more`];
}
